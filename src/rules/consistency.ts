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

const isConfident = ({ score = 1 }: Entity): boolean => score >= CONFIDENT;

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

const inEitherCase = (unit: number): number => (unit < 128 ? unit | 32 : 0);

/** A word's length and, where they are ASCII, its first and last letters. */
function outlineOf(text: string, start: number, end: number): number {
  return ((end - start) << 14) | (inEitherCase(text.charCodeAt(start)) << 7) | inEitherCase(text.charCodeAt(end - 1));
}

/** The tokens outside `entities` that may start a repeat. Most posts have none, and need no string to be cut. */
function candidates({ text, tokens }: TokenizedDocument, entities: Entity[]): number[] {
  const outlines = new Set<number>();
  for (let at = 0; at < entities.length; at++) {
    const { text: name, label } = entities[at];
    if (!isConfident(entities[at])) continue;
    const space = name.indexOf(" ");
    outlines.add(outlineOf(name, 0, space < 0 ? name.length : space));
    if (space >= 0 && label === "PERSON") outlines.add(outlineOf(name, name.lastIndexOf(" ") + 1, name.length));
  }
  const found: number[] = [];
  for (let token = 0, next = 0; outlines.size > 0 && token < tokens.length; token++) {
    const { start, end } = tokens[token];
    while (next < entities.length && entities[next].end <= start) next++;
    if (next < entities.length && entities[next].start < end) continue;
    if (outlines.has(outlineOf(text, start, end))) found.push(token);
  }
  return found;
}

/**
 * `entities`, and the other places in the post where one of them, or the last word of a person's name, stands again.
 * A common word must keep its capital to count: `Will` does not make a name of `will`.
 */
export function withRepeats(document: TokenizedDocument, entities: Entity[], segmenter?: SegmenterData): Entity[] {
  const firsts = candidates(document, entities);
  return firsts.length > 0 ? fillIn(entities, repeatsAt(firsts, document, entities, segmenter)) : entities;
}

function repeatsAt(
  firsts: number[],
  document: TokenizedDocument,
  entities: Entity[],
  segmenter?: SegmenterData,
): Entity[] {
  const { text, tokens } = document;
  const names = new Map<string, Entity>();
  let longest = 0;
  for (const entity of entities.filter(isConfident)) {
    const words = entity.text.toLowerCase().split(" ", LONGEST_NAME + 1);
    if (words.length > LONGEST_NAME) continue;
    names.set(words.join(" "), entity);
    if (entity.label === "PERSON") names.set(words[words.length - 1], entity);
    longest = Math.max(longest, words.length);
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
  let free = 0;
  for (const first of firsts) {
    for (let last = Math.min(first + longest, tokens.length) - 1; first >= free && last >= first; last--) {
      const repeat = repeatAt({ start: tokens[first].start, end: tokens[last].end });
      if (!repeat) continue;
      repeats.push(repeat);
      free = last + 1;
    }
  }
  return repeats;
}
