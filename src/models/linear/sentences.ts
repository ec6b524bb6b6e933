import type { Span, TokenizedDocument } from "../../core/document.ts";
import { kindOf } from "../../core/text/words.ts";
import type { Sentence } from "./features/sentence.ts";
import type { LinearRecipe } from "./recipe.ts";

/** Most tokens, and of no kind that can be skipped. */
const PLAIN_WORD = /^\w+$/;
const SENTENCE_END = /^(?:[!?।॥|]+|\.+|…)$/;

/** The post with only the tokens at `indices`, and all that belongs to them. */
export function pickTokens(document: TokenizedDocument, indices: readonly number[]): TokenizedDocument {
  const pick = <Value>(values: readonly Value[]): Value[] => indices.map((t) => values[t]);
  const { tokens, attributes, columns } = document;
  const picked = { ...document, tokens: pick(tokens) };
  if (attributes) picked.attributes = pick(attributes);
  if (columns) picked.columns = Object.fromEntries(Object.entries(columns).map(([name, all]) => [name, pick(all)]));
  return picked;
}

/** A post as the sequences that a recipe labels: without the tokens that it skips, and cut where it segments. */
export function sentencesOf(
  document: TokenizedDocument,
  { skip, segment }: Pick<LinearRecipe, "skip" | "segment">,
): Sentence[] {
  const { text, tokens, entities } = document;
  if (!(skip || segment)) return tokens.length > 0 ? [{ document, layers: {} }] : [];
  const runs: number[][] = [[]];
  let next = 0;
  for (let t = 0; t < tokens.length; t++) {
    const { start, end } = tokens[t];
    const word = text.slice(start, end);
    if (skip && !PLAIN_WORD.test(word) && (skip as string[]).includes(kindOf(word))) continue;
    runs[runs.length - 1].push(t);
    if (!segment) continue;
    // A labelled name stays whole.
    while (entities && next < entities.length && entities[next].end <= end) next++;
    const isInside = entities !== undefined && next < entities.length && entities[next].start < end;
    if (!isInside && (SENTENCE_END.test(word) || text.slice(end, tokens[t + 1]?.start).includes("\n"))) runs.push([]);
  }
  return runs
    .filter((run) => run.length > 0)
    .map((run) => {
      const isHere = ({ start, end }: Span): boolean =>
        end > tokens[run[0]].start && start < tokens[run[run.length - 1]].end;
      const part = pickTokens(document, run);
      if (entities) part.entities = entities.filter(isHere);
      return { document: part, layers: {} };
    });
}

/** The post cut into finer tokens. Each piece keeps its token's columns and attributes. */
export function withFinerTokens(document: TokenizedDocument, tokens: Span[]): TokenizedDocument {
  if (tokens.length === document.tokens.length) return document;
  let t = 0;
  const origins = tokens.map(({ end }) => {
    while (document.tokens[t].end < end) t++;
    return t;
  });
  return { ...pickTokens(document, origins), tokens };
}
