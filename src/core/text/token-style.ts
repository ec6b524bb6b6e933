// Corpora cut some tokens finer than our tokenizer does. A model records which cuts, and repeats them on raw text.

import type { Span, TokenizedDocument } from "../document.ts";
import { lazy } from "../util/lazy.ts";
import { splitTokens } from "./align.ts";
import { postTokens } from "./post-tokens.ts";
import { HANGUL, hasUnspaced, UNSPACED } from "./unspaced.ts";

/** Each pattern matches the piece that such a corpus cuts off. */
const CUTS = lazy(() => ({
  handles: /(?<![\p{L}\p{N}])@(?= ?[\p{L}\p{N}_])/gu,
  hashtags: /(?<!&)#(?= ?[\p{L}\p{N}_])/gu,
  negations: /(?<=[a-z] ?)n['’]t\b/gi,
  clitics: /(?<=[a-z] ?)['’](?:m|d|ll|re|ve)\b/gi,
  hyphens: /(?<=(?:^|\s)\p{L}{1,30} ?)-(?= ?\p{L})/gu,
  characters: new RegExp(String.raw`(?=\p{L})[${UNSPACED}${HANGUL}]\p{M}*`, "gu"),
  /** Some Chinese corpora cut `iPhone` and `2020` up too. */
  letters: /[A-Za-z\d]/g,
}));

type Cut = keyof ReturnType<typeof CUTS>;

/** `posts` is the style of the ready models: see post-tokens.ts. */
export type TokenStyle = (Cut | "posts")[];

/** A mark that is cut off in some sections only is cut off in all; a free-standing `@` or `-` is common in any corpus. */
const LEAST_SHARE: Record<Cut, number> = {
  handles: 0.25,
  hashtags: 0.25,
  negations: 0.5,
  clitics: 0.5,
  hyphens: 0.9,
  characters: 0.9,
  letters: 0.9,
};
const SAMPLE = 3000;

/** How often the corpus makes a token of its own of what a pattern matches; 0 if it never matches. */
function shareCut(name: Cut, posts: readonly TokenizedDocument[]): number {
  let [seen, cut] = [0, 0];
  for (const { text, tokens } of posts) {
    let t = 0;
    for (const { index, 0: piece } of text.matchAll(CUTS()[name])) {
      while (t < tokens.length && tokens[t].start < index) t++;
      seen++;
      if (tokens[t]?.start === index && tokens[t].end === index + piece.length) cut++;
    }
  }
  return cut / Math.max(seen, 1);
}

const TWO_SYLLABLES = lazy(() => new RegExp(`^[${HANGUL}]{2}$`, "u"));

/** Raw text does not show where such a name ends, whatever tokens the corpus has, so it must be read by characters. */
function hasUnspacedName({ text, entities = [] }: TokenizedDocument): boolean {
  return entities.some(
    ({ start, end }) => hasUnspaced(text.slice(start, end)) || TWO_SYLLABLES().test(text.slice(end - 1, end + 1)),
  );
}

export function learnTokenStyle(documents: readonly TokenizedDocument[]): TokenStyle {
  const sample = documents.filter((_, index) => index % Math.ceil(documents.length / SAMPLE) === 0);
  const isCut = (name: Cut): boolean => shareCut(name, sample) > LEAST_SHARE[name];
  // In a plain sequence every token has a label, so none of the corpus's may be cut.
  if (documents.some(({ plain }) => plain)) return shareCut("characters", documents) === 1 ? ["characters"] : [];
  const byCharacters = documents.some(hasUnspacedName) || isCut("characters");
  return (Object.keys(CUTS()) as Cut[]).filter((name) =>
    name === "characters" ? byCharacters : (name !== "letters" || byCharacters) && isCut(name),
  );
}

export function applyTokenStyle(style: TokenStyle, text: string, tokens: Span[]): Span[] {
  if (style.length === 1 && style[0] === "posts") return postTokens(text, tokens);
  const pieces: Span[] = [];
  for (const name of style) {
    if (name === "posts") continue;
    for (const { index, 0: piece } of text.matchAll(CUTS()[name]))
      pieces.push({ start: index, end: index + piece.length });
  }
  return splitTokens(style.includes("posts") ? postTokens(text, tokens) : tokens, pieces);
}
