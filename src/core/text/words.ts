// What features see of a word. The post's text and offsets are never changed.
import { decodeHTMLStrict } from "entities/decode";
import { lazy } from "../util/lazy.ts";

const PRINTABLE_ASCII = /^[ -~]*$/;
const PLAIN_ASCII = /^[ -%'-~]*$/;

const MANY_MARKS = /[\p{M}\uff9e\uff9f]{30}(?=[\p{M}\uff9e\uff9f])/gu;

/**
 * Normalizing sorts each run of combining marks, in quadratic time. As in Unicode's Stream-Safe Text Format, a grapheme
 * joiner breaks up any run of more than 30.
 */
export function normalize(text: string, form: "NFD" | "NFKC"): string {
  return (text.length > 30 ? text.replace(MANY_MARKS, "$&\u034f") : text).normalize(form);
}

/** Folds HTML entities, styled letters, Unicode normal forms and curly quotes. Case and marks stay. */
export function fold(word: string): string {
  if (PLAIN_ASCII.test(word)) return word;
  return normalize(decodeHTMLStrict(word), "NFKC")
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\u200c|\ufe0f/g, "");
}

export type WordKind = "url" | "handle" | "hashtag" | "number" | "word" | "emoji" | "punctuation";

/** The kind of a folded word. */
export function kindOf(word: string): WordKind {
  if (/^[A-Za-z]+$/.test(word)) return "word";
  if (/^(?:https?:|www\.|[\w.-]{1,80}\.[a-z]{2,4}\/)/i.test(word)) return "url";
  if (/^@./.test(word)) return "handle";
  if (/^#./.test(word)) return "hashtag";
  if (/\p{L}/u.test(word)) return "word";
  if (/\p{N}/u.test(word)) return "number";
  return /\p{Extended_Pictographic}|\p{Regional_Indicator}/u.test(word) ? "emoji" : "punctuation";
}

function shapeOfCharacter(character: string): string {
  if (/\p{Ll}/u.test(character)) return "a";
  if (/\p{Lu}/u.test(character)) return "A";
  if (/[\p{Lo}\p{M}]/u.test(character)) return "x";
  return /\p{N}/u.test(character) ? "0" : character;
}

const asciiShapes = lazy(() =>
  Uint8Array.from({ length: 128 }, (_, unit) => shapeOfCharacter(String.fromCharCode(unit)).charCodeAt(0)),
);

/** The next two functions run for every new word, and for most they can make their string in one call. */
const isShortAscii = (word: string): boolean => word.length <= 256 && PRINTABLE_ASCII.test(word);

/** `McDonald2` is `AaAaaaaa0`; caseless letters become `x`. */
export function shapeOf(word: string): string {
  if (!isShortAscii(word)) return Array.from(word, shapeOfCharacter).join("");
  const shapes = asciiShapes();
  const units: number[] = [];
  for (let at = 0; at < word.length; at++) units.push(shapes[word.charCodeAt(at)]);
  return String.fromCharCode(...units);
}

/** Cuts every run of one character down to `longest`: `sooooo` becomes `soo`. */
export function squeeze(word: string, longest: 1 | 2): string {
  if (longest === 2 || !isShortAscii(word))
    return word.replace(longest === 1 ? /(.)\1+/gu : /(.)\1{2,}/gu, "$1".repeat(longest));
  const units: number[] = [];
  for (let at = 0, previous = -1; at < word.length; at++) {
    const unit = word.charCodeAt(at);
    if (unit !== previous) units.push(unit);
    previous = unit;
  }
  return units.length === word.length ? word : String.fromCharCode(...units);
}

/** People leave accents out of hashtags, and often out of names. The marks of Indian scripts stay. */
export function withoutAccents(text: string): string {
  return PRINTABLE_ASCII.test(text) ? text : normalize(text, "NFD").replace(/[\u0300-\u036f]/g, "");
}

/** A rough script, by a word's first letter: 0 for Latin, or else its block of 128 code points. */
export function scriptBlockOf(word: string): number {
  const first = word.charCodeAt(0);
  return first < 0x250 ? 0 : first >> 7;
}
