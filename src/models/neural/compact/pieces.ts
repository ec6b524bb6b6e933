import { entityAt } from "../../../core/document.ts";
import { alignEntities } from "../../../core/text/align.ts";
import type { Example } from "../network/example.ts";

const LONGEST = 200;

/** Cuts a long labelled text between entities, so that it makes many updates and needs no more memory than a post. */
export function piecesOf(example: Example): Example[] {
  const { document } = example;
  if (document.tokens.length <= LONGEST || example.soft || example.unlabelled) return [example];
  const { tokens, spans } = alignEntities(document);
  const pieces: Example[] = [];
  for (let first = 0, next = 0; first < tokens.length; ) {
    let end = first + LONGEST;
    const entities = [];
    for (; spans[next]?.first < end; next++) {
      const { label, ...span } = spans[next];
      end = Math.max(end, span.last + 1);
      entities.push(entityAt(document.text, { start: tokens[span.first].start, end: tokens[span.last].end }, label));
    }
    pieces.push({ ...example, document: { ...document, tokens: tokens.slice(first, end), entities } });
    first = end;
  }
  return pieces;
}
