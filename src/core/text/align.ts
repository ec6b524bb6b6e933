import type { Document, Span } from "../document.ts";
import { tokenize } from "./tokenize.ts";

/** A run of tokens, `first` to `last` inclusive. */
export interface TokenSpan {
  first: number;
  last: number;
  label: string;
}

/** Splits every token that a span's edge cuts. */
export function splitTokens(tokens: Span[], spans: readonly Span[]): Span[] {
  if (spans.length === 0) return tokens;
  const edges: number[] = [];
  for (const { start, end } of spans) edges.push(start, end);
  edges.sort((a, b) => a - b);
  const pieces: Span[] = [];
  let next = 0;
  for (let { start, end } of tokens) {
    for (; next < edges.length && edges[next] < end; next++) {
      if (edges[next] <= start) continue;
      pieces.push({ start, end: edges[next] });
      start = edges[next];
    }
    pieces.push({ start, end });
  }
  return pieces;
}

/** A post's tokens, split so that no entity cuts one, and its entities as runs of those tokens. */
export function alignEntities(document: Document): { tokens: Span[]; spans: TokenSpan[] } {
  const { text, entities = [] } = document;
  const tokens = splitTokens(document.tokens ?? tokenize(text), entities);
  const spans: TokenSpan[] = [];
  let first = 0;
  for (const { start, end, label } of entities) {
    while (first < tokens.length && tokens[first].start < start) first++;
    let last = first - 1;
    while (last + 1 < tokens.length && tokens[last + 1].end <= end) last++;
    if (last >= first) spans.push({ first, last, label });
  }
  return { tokens, spans };
}
