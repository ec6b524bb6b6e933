// Keys that the spellings of one name share, from the strictest to the loosest.

import { fold, squeeze } from "../core/text/words.ts";
import { nameKey, soundOf } from "../link/key.ts";

/** What `#NewYork`, `new york` and `NEW-YORK` share. A name without letters is its own key. */
export function keyOf(name: string): string {
  return nameKey(name) || name;
}

export function wordsOf(name: string): string[] {
  return fold(name)
    .split(/[\s_]+/)
    .map(nameKey)
    .filter(Boolean);
}

/** The Devanagari and Bengali blocks are laid out alike. From U+0901 and U+0981, a Latin sound for each code point. */
const SOUNDS = (
  "n n - - a a i i u u ri li e e e e o o o o k k g g n c c j j n t t d d n t t d d n n p f b b m y r r l l l b s s s h " +
  "- - - - a i i u u ri ri e e e e o o o o"
).split(" ");
const INDIC = /[\u0900-\u09ff]/g;

export const isIndic = (key: string): boolean => key.search(INDIC) >= 0;

/** What `केजरीवाल` and `Kejriwal` share. It leaves out aspiration, and the vowels that those scripts leave unwritten. */
export function skeletonOf(key: string): string {
  const latin = soundOf(key).replace(INDIC, (letter) => SOUNDS[(letter.charCodeAt(0) % 128) - 1] ?? "");
  const folded = latin
    .replace(/x/g, "ks")
    .replace(/c(?!h)/g, isIndic(key) ? "c" : "k")
    .replace(/(?<=[^aeiou])h|[-ao]/g, "")
    .replace(/[ey]/g, "i")
    .replace(/v/g, "b")
    .replace(/z/g, "j")
    .replace(/m(?=[bp])/g, "n");
  return squeeze(folded, 1);
}
