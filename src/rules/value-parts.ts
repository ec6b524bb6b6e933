// Cuts tokens into the parts that value rules read: `22km` is a number and a unit.

import type { Span } from "../core/document.ts";
import { WordCache } from "../core/text/word-cache.ts";
import { fold, kindOf } from "../core/text/words.ts";
import { lazy } from "../core/util/lazy.ts";
import { VALUE_WORDS } from "./value-words.ts";

export interface Part extends Span {
  /** Its folded, lower-case spelling first, and `<name>` for each class that it belongs to. */
  names: string[];
  capitalised: boolean;
  opensToken: boolean;
  closesToken: boolean;
}

const PART = /\p{Nd}+(?:[.,:/-]\p{Nd}+){0,8}|[ap]\.m(?!\p{L})|[\p{L}\p{M}'’]+|./gisu;
const DAY = String.raw`(?:0?[1-9]|[12]\d|3[01])`;
const MONTH = "(?:0?[1-9]|1[0-2])";
const DECIMAL = String.raw`(?:\d{1,7}|\d{1,3}(?:[,.]\d{2,3})+)(?:[.,]\d{1,3})?`;
const DAY_AND_MONTH = (mark: string): string => `(?:${DAY}${mark}${MONTH}|${MONTH}${mark}${DAY})`;

const NUMERALS = Object.entries({
  // Longer runs of digits are telephone numbers and ids.
  number: `${DECIMAL}(?:-${DECIMAL})?|[1-3]/[2-4]`,
  thousands: String.raw`\d00`,
  dayNumber: `${DAY}(?:-${DAY})?`,
  year: String.raw`(?:1[5-9]|20)\d\d(?:-(?:19|20)?\d\d)?`,
  hour: String.raw`(?:0?\d|1[0-2])(?:[.:-]?[0-5]\d)?(?:-(?:\d|1[0-2])(?:[.:][0-5]\d)?)?`,
  clock: String.raw`(?:[01]?\d|2[0-3])(?::[0-5]\d){1,2}`,
  looseClock: String.raw`(?:[01]?\d|2[0-3])\.[0-5][05]`,
  shortDate: DAY_AND_MONTH("/"),
  date: String.raw`${DAY_AND_MONTH("[./-]")}[./-](?:19|20)?\d\d|(?:19|20)\d\d[/-]${MONTH}[/-]${DAY}`,
}).map(([name, pattern]) => ({ name: `<${name}>`, pattern: new RegExp(`^(?:${pattern})$`) }));

const plainNames = (word: string): string[] => (/^\p{L}/u.test(word) ? [word, "<word>"] : [word]);

const classes = lazy(() => {
  const names = new Map<string, string[]>();
  for (const [name, members] of Object.entries(VALUE_WORDS)) {
    for (const word of members) names.set(word, [...(names.get(word) ?? plainNames(word)), `<${name}>`]);
  }
  return names;
});

function namesOf(written: string): string[] {
  const word = fold(written).toLowerCase();
  if (!/^\p{Nd}/u.test(word)) return classes().get(word) ?? plainNames(word);
  // The Devanagari and Bengali zeros are U+0966 and U+09E6.
  const digits = word.replace(/[०-९০-৯]/g, (digit) => `${(digit.charCodeAt(0) & 15) - 6}`);
  return [digits, ...NUMERALS.filter(({ pattern }) => pattern.test(digits)).map(({ name }) => name)];
}

const isCapitalised = (word: string): boolean => /^\p{Lu}\p{Ll}/u.test(word);

/** Tokens that look like values and are not. */
const IDIOM = /^(?:2(?:day|night)|24\/7|9\/11|&.+;|[<:;=].+)$/i;

/** With offsets in the token. */
function partsOfToken(token: string): Part[] {
  const part = (start: number, written: string, names: string[]): Part => ({
    start,
    end: start + written.length,
    names,
    capitalised: names.length > 0 && isCapitalised(written),
    opensToken: start === 0,
    closesToken: start + written.length === token.length,
  });
  if (/^[A-Za-z]+$/.test(token)) return [part(0, token, namesOf(token))];
  if (IDIOM.test(token) || ["url", "handle", "hashtag"].includes(kindOf(token))) return [part(0, token, [])];
  return Array.from(token.matchAll(PART), ({ 0: written, index }) => part(index, written, namesOf(written)));
}

const known: Part[][] = [];
const words = new WordCache(2 ** 14, (token, slot) => {
  known[slot] = partsOfToken(token);
});

export function partsOf(text: string, tokens: readonly Span[]): Part[] {
  const parts: Part[] = [];
  const slots = words.slotsOf(text, tokens);
  for (let t = 0; t < tokens.length; t++) {
    const from = tokens[t].start;
    for (const { start, end, names, capitalised, opensToken, closesToken } of known[slots[t]])
      parts.push({ start: from + start, end: from + end, names, capitalised, opensToken, closesToken });
  }
  return parts;
}
