// What holds for the names of any post: none runs over a line break, and one that was found once is found again.
import { type Entity, entityAt, type Span, type TokenizedDocument } from "../core/document.ts";
import { holdsLineBreak } from "../core/text/lines.ts";
import { isCommon, type SegmenterData } from "../core/text/segmenter.ts";
import { fillIn } from "./merge.ts";

/** Only a name that scores this much is looked for again. */
const CONFIDENT = 0.7;
/** The model itself passed over the repeat, so it gets this share of the first mention's score. */
const DISCOUNT = 0.75;
const LONGEST_NAME = 8;

/** Each entity that holds line breaks gives one for each of its lines that has a letter. */
export function splitAtLineBreaks(text: string, entities: Entity[]): Entity[] {
  if (!entities.some(({ start, end }) => holdsLineBreak(text, start, end))) return entities;
  return entities.flatMap((entity) =>
    [...entity.text.matchAll(/[\p{L}\p{N}](?:.*\S)?/gu)].map(({ 0: line, index }) => {
      const start = entity.start + index;
      return { ...entity, ...entityAt(text, { start, end: start + line.length }, entity.label) };
    }),
  );
}

/**
 * `entities`, and the other places in the post where one of them, or the last word of a person's name, stands again.
 * A common word must keep its capital to count: `Will` does not make a name of `will`.
 */
export function withRepeats(
  { text, tokens }: TokenizedDocument,
  entities: Entity[],
  segmenter?: SegmenterData,
): Entity[] {
  const names = new Map<string, Entity>();
  /** Bit n is set if a name's first word has n letters, modulo 32. It spares most tokens a look-up. */
  let lengths = 0;
  let longest = 0;
  for (const entity of entities) {
    if ((entity.score ?? 1) < CONFIDENT) continue;
    const words = entity.text.toLowerCase().split(" ", LONGEST_NAME + 1);
    if (words.length > LONGEST_NAME) continue;
    for (const name of entity.label === "PERSON" ? [words, words.slice(-1)] : [words]) {
      names.set(name.join(" "), entity);
      lengths |= 1 << name[0].length;
      longest = Math.max(longest, name.length);
    }
  }

  const repeats: Entity[] = [];
  const repeatAt = (span: Span): Entity | undefined => {
    const written = text.slice(span.start, span.end);
    const name = written.toLowerCase();
    const source = names.get(name);
    if (!source || name.length < 3) return undefined;
    const isPlain = (word: string): boolean => !segmenter || isCommon(segmenter, word);
    if (!(written !== name && source.text.endsWith(written)) && name.split(" ").every(isPlain)) return undefined;
    return { ...entityAt(text, span, source.label), score: Math.round(DISCOUNT * (source.score ?? 1) * 1e4) / 1e4 };
  };
  for (let first = 0, next = 0; lengths !== 0 && first < tokens.length; first++) {
    const { start, end } = tokens[first];
    while (entities[next]?.end <= start) next++;
    if (entities[next]?.start < end || !(lengths & (1 << (end - start)))) continue;
    for (let last = Math.min(first + longest, tokens.length) - 1; last >= first; last--) {
      const repeat = repeatAt({ start, end: tokens[last].end });
      if (!repeat) continue;
      repeats.push(repeat);
      first = last;
      break;
    }
  }
  return fillIn(entities, repeats);
}
