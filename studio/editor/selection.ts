import type { Span } from "../../src/core/document.ts";
import { splitTokens } from "../../src/core/text/align.ts";
import { tokenize } from "../../src/core/text/tokenize.ts";

/** `backwards` says that the start is the end which Shift and an arrow move. */
export type Selection = Span & { backwards?: boolean };

/** What a selection is made of. Nothing smaller than a letter with its marks, or a whole emoji, can be selected. */
export interface Units {
  /** Tokens, with hashtags and handles cut into their evident parts. */
  words: Span[];
  letters: Span[];
  /** Hashtags and handles, in which a drag selects by the letter. */
  compounds: Span[];
}

const PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\p{Lu}\p{N}#＃@＠_]+|\p{N}+/gu;
const segmenter = new Intl.Segmenter();

export const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

export function unitsOf(text: string): Units {
  const tokens = tokenize(text);
  const letters = [...segmenter.segment(text)]
    .filter(({ segment }) => segment.trim())
    .map(({ index, segment }) => ({ start: index, end: index + segment.length }));
  const compounds = tokens.filter(({ start, end }) => end - start > 1 && /[#＃@＠]/.test(text[start]));
  const parts = compounds.flatMap(({ start, end }) =>
    [...text.slice(start, end).matchAll(PART)].map(({ index, 0: part }) => ({
      start: start + index,
      end: start + index + part.length,
    })),
  );
  // A cut inside a letter, as before a combining accent, is not made.
  const letterStarts = new Set(letters.map(({ start }) => start));
  const words: Span[] = [];
  for (const piece of splitTokens(tokens, parts)) {
    const last = words.at(-1);
    if (last?.end === piece.start && !letterStarts.has(piece.start)) last.end = piece.end;
    else words.push({ ...piece });
  }
  return { words, letters, compounds };
}

/** The unit after or before the selection; from no selection, the first or last. */
export function stepped(units: readonly Span[], from: Span | undefined, forward: boolean): Selection | undefined {
  const next = forward
    ? units.find(({ end }) => end > (from?.end ?? 0))
    : units.findLast(({ start }) => start < (from?.start ?? Number.POSITIVE_INFINITY));
  return next ?? from;
}

/** The selection grown or shrunk by one unit at its moving end. */
export function extended(units: readonly Span[], from: Selection | undefined, forward: boolean): Selection | undefined {
  const next = stepped(units, from, forward);
  if (!from || !next) return next;
  const inside = units.filter((unit) => overlaps(unit, from));
  if (inside.length > 1 && forward === !!from.backwards) {
    return forward ? { ...from, start: inside[1].start } : { ...from, end: inside[inside.length - 2].end };
  }
  return forward ? { start: from.start, end: next.end } : { start: next.start, end: from.end, backwards: true };
}

/** A dragged range widened to whole words, or only to whole letters inside hashtags and where `exact`. */
export function snapped({ words, letters, compounds }: Units, range: Span, exact: boolean): Span | undefined {
  const touched = letters.filter((letter) => overlaps(letter, range));
  if (touched.length === 0) return undefined;
  const widened = (letter: Span): Span =>
    exact || compounds.some((compound) => overlaps(compound, letter))
      ? letter
      : (words.find((word) => overlaps(word, letter)) ?? letter);
  return { start: widened(touched[0]).start, end: widened(touched[touched.length - 1]).end };
}
