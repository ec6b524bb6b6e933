// Keys that the spellings of one name share, from the strictest to the loosest.

import { fold } from "../core/text/words.ts";
import { nameKey } from "../link/key.ts";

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

/** Letters that a skeleton leaves out or writes otherwise. */
const IN_SKELETON = new Map(Object.entries({ "-": "", a: "", o: "", e: "i", y: "i", v: "b", z: "j", x: "ks" }));

/** What `केजरीवाल` and `Kejriwal` share, given their `soundOf`. It leaves out aspiration, and the vowels that those scripts leave unwritten. */
export function skeletonOf(sound: string): string {
  const isLatin = !isIndic(sound);
  const latin = isLatin ? sound : sound.replace(INDIC, (letter) => SOUNDS[(letter.charCodeAt(0) % 128) - 1] ?? "");
  const kept: string[] = [];
  for (let at = 0; at < latin.length; at++) {
    const letter = latin[at];
    if (letter === "h" && at > 0 && !"aeiou".includes(latin[at - 1])) continue;
    const written = letter === "c" && isLatin && latin[at + 1] !== "h" ? "k" : (IN_SKELETON.get(letter) ?? letter);
    for (let next = 0; next < written.length; next++) {
      if ((written[next] === "b" || written[next] === "p") && kept.at(-1) === "m") kept[kept.length - 1] = "n";
      if (written[next] !== kept.at(-1)) kept.push(written[next]);
    }
  }
  return kept.join("");
}
