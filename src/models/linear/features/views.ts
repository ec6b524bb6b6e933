// The built-in sources of feature values. docs/recipes.md lists them for users.

import type { TokenizedDocument } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import type { View } from "../../../core/phrases/vocabulary.ts";
import { kindOf, shapeOf, squeeze, withoutAccents } from "../../../core/text/words.ts";

const flag =
  (pattern: RegExp): View =>
  (value) =>
    pattern.test(value) ? "1" : undefined;

/** Most words. Views are worked out for every new word, so they answer these quickly. */
const PLAIN_WORD = /^[A-Za-z][a-z]*$/;
/** The runs of letters that their writer set apart by case or by other characters. */
const PARTS = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+/gu;

/** A view of a word's letters, which leaves a plain word as it is and gives nothing for a link. */
const ofLetters =
  (view: View): View =>
  (word) =>
    PLAIN_WORD.test(word) ? word : kindOf(word) === "url" ? undefined : view(word);

/** The class of some text's letters: none, lower, upper, title or mixed. */
function caseOf(text: string): string {
  if (PLAIN_WORD.test(text)) return text.charCodeAt(0) >= 97 ? "lower" : text.length > 1 ? "title" : "upper";
  if (text === text.toLowerCase()) return text === text.toUpperCase() ? "none" : "lower";
  if (text === text.toUpperCase()) return "upper";
  return /^\P{L}*\p{Lu}\P{Lu}*$/u.test(text) ? "title" : "mixed";
}

function masked(word: string): string {
  if (PLAIN_WORD.test(word)) return word;
  const kind = kindOf(word);
  return kind === "url" || kind === "handle" ? `<${kind}>` : word.replace(/\d/g, "0");
}

export const VIEWS: Record<string, View> = {
  word: (value) => value,
  lower: (value) => value.toLowerCase(),
  masked,
  bare: (value) => (value.length > 1 && (value[0] === "#" || value[0] === "@") ? value.slice(1) : value),
  letters: ofLetters((value) => withoutAccents(value).replace(/[^\p{L}\p{M}]/gu, "") || undefined),
  firstPart: ofLetters((value) => value.match(PARTS)?.[0]),
  lastPart: ofLetters((value) => value.match(PARTS)?.at(-1)),
  squeezed: (value) => squeeze(value, 1),
  shape: shapeOf,
  kind: kindOf,
  case: caseOf,
  length: (value) => `${Math.min(value.length, 15)}`,
  initialCapital: flag(/^\p{Lu}/u),
  innerCapital: flag(/.\p{Lu}/u),
  allCapitals: (value) => (caseOf(value) === "upper" ? "1" : undefined),
  hasDigit: flag(/\p{Nd}/u),
  allDigits: flag(/^\p{Nd}+$/u),
  alphanumeric: flag(/^(?=.*\p{L})(?=.*\p{Nd})/u),
};

/** Views that take a number, as in `suffix(3)`. */
export const SIZED_VIEWS: Record<string, (size: number) => View> = {
  prefix: (size) => (value) => (value.length >= size ? value.slice(0, size) : undefined),
  suffix: (size) => (value) => (value.length >= size ? value.slice(-size) : undefined),
  first: (size) => (value) => value.slice(0, size),
  longerThan: (size) => (value) => (value.length > size ? "1" : undefined),
  digits: (size) => (value) => (value.match(/\p{Nd}/gu)?.length === size ? "1" : undefined),
};

type Column = (document: TokenizedDocument, argument: string) => (string | undefined)[];

function flagAt(t: number, length: number): (string | undefined)[] {
  const flags = new Array<string | undefined>(length);
  if (t >= 0) flags[t] = "1";
  return flags;
}

/** Values that depend on the whole post. */
export const POST_COLUMNS: Record<string, Column> = {
  firstWord: ({ tokens }) => flagAt(0, tokens.length),
  lastWord: ({ text, tokens }) =>
    flagAt(
      tokens.findLastIndex(({ start, end }) => /[\p{L}\p{N}]/u.test(text.slice(start, end))),
      tokens.length,
    ),
  // Capitals say little in a post that is full of them, and their absence little in one that has none.
  postCase: ({ text, tokens }) => {
    let capitals = 0;
    let letters = 0;
    for (const { start } of tokens) {
      const unit = text.charCodeAt(start);
      if (unit >= 65 && unit <= 90) capitals++;
      if (((unit | 32) - 97) >>> 0 < 26) letters++;
    }
    const style =
      capitals === 0 ? "none" : capitals > 0.7 * letters ? "most" : capitals > 0.35 * letters ? "many" : "few";
    return tokens.map(() => style);
  },
  column: ({ columns = {}, source }, name) => {
    if (Object.hasOwn(columns, name)) return columns[name];
    const present = Object.keys(columns).join(", ") || "none";
    throw new MixtagError(
      "input",
      `The features read column "${name}", which this post lacks (it has: ${present}).`,
      "Give a file with the same columns as the training corpus.",
      source,
    );
  },
};
