// What features see of a word. The post's text and offsets are never changed.
import { decodeHTMLStrict } from "entities/decode";

const PLAIN_ASCII = /^[ -%'-~]*$/;

/** Folds HTML entities, styled letters, Unicode normal forms and curly quotes. Case and marks stay. */
export function fold(word: string): string {
  if (PLAIN_ASCII.test(word)) return word;
  return decodeHTMLStrict(word)
    .normalize("NFKC")
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\u200c|\ufe0f/g, "");
}

export type WordKind = "url" | "handle" | "hashtag" | "number" | "word" | "emoji" | "punctuation";

/** The kind of a folded word. */
export function kindOf(word: string): WordKind {
  if (/^(?:https?:|www\.|[\w.-]{1,80}\.[a-z]{2,4}\/)/i.test(word)) return "url";
  if (/^@./.test(word)) return "handle";
  if (/^#./.test(word)) return "hashtag";
  if (/\p{L}/u.test(word)) return "word";
  if (/\p{N}/u.test(word)) return "number";
  return /\p{Extended_Pictographic}|\p{Regional_Indicator}/u.test(word) ? "emoji" : "punctuation";
}

/** `McDonald2` is `AaAaaaaa0`; caseless letters become `x`. */
export function shapeOf(word: string): string {
  return word
    .replace(/\p{Ll}/gu, "a")
    .replace(/\p{Lu}/gu, "A")
    .replace(/[\p{Lo}\p{M}]/gu, "x")
    .replace(/\p{N}/gu, "0");
}

/** Cuts every run of one character down to `longest`: `sooooo` becomes `soo`. */
export function squeeze(word: string, longest: 1 | 2): string {
  return word.replace(longest === 1 ? /(.)\1+/gu : /(.)\1{2,}/gu, "$1".repeat(longest));
}
