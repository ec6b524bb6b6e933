import { fold, squeeze, withoutAccents } from "../core/text/words.ts";

const PLAIN_WORD = /^[A-Za-z0-9]*$/;
const PLAIN_WORDS = /^(?:[A-Za-z0-9 ',-]|\.(?!\d))*$/;
const SHORT_FORMS: Record<string, string> = { saint: "st", mount: "mt", fort: "ft" };

/** Writers of Indian scripts also leave out the nukta, and put an anusvara for a candrabindu. */
function lettersOf(name: string): string {
  if (PLAIN_WORD.test(name)) return name.toLowerCase();
  if (PLAIN_WORDS.test(name)) return name.toLowerCase().replace(/[ '.,-]/g, "");
  return withoutAccents(fold(name).toLowerCase())
    .replaceAll("&", "and")
    .replaceAll("\u0901", "\u0902")
    .replace(/(?<=[a-z])#$/, "sharp")
    .replace(/(?<=\d)\.(?=\d)/g, "point")
    .replace(/[^\p{L}\p{N}\p{M}+]|\u093c|\u09bc|ʻ/gu, "");
}

/**
 * What the spellings of a name share: its letters and digits in lower case, without accents or spaces, so that
 * `#SaoPaulo` is `São Paulo`. The link table holds hashes of keys, so a change here needs a new table.
 */
export function nameKey(name: string): string {
  const letters = lettersOf(name);
  return /saint|mount|fort/.test(letters) ? letters.replace(/saint|mount|fort/g, (word) => SHORT_FORMS[word]) : letters;
}

const SOUND_OF_LETTERS: Record<string, string> = { ee: "i", oo: "u", w: "v", ph: "f", q: "k", y: "i", h: "" };
const EXCHANGED = /ee|oo|w|ph|q|y$|(?<=[bdgjkt])h/g;
/** The short `a` of a middle syllable, which Hindi does not sound: `Mamata` is also `Mamta`. */
const SCHWA = /(?<=[aeiou][^aeiou]{1,3})a(?=[^aeiou])/g;

/** What the keys of `Kejriwal`, `kejrivaal` and `Kejreewal` share: letters that romanisations exchange are made one. */
export function soundOf(key: string): string {
  if (/\d/.test(key)) return key;
  const folded = key.replace(EXCHANGED, (letters) => SOUND_OF_LETTERS[letters]);
  return squeeze(folded, 1).replace(SCHWA, "");
}

/** The key under which the table holds a South Asian name for its other romanisations. Short ones sound alike by chance. */
export function soundKeyOf(key: string): string | undefined {
  return /^[a-z]{5,24}$/.test(key) ? `~${soundOf(key)}` : undefined;
}

/** Stands for any one letter in the keys that the table holds for misspellings of well-known places: `cal?ary`. */
export const ANY_LETTER = "?";

/** The keys that are one slip of the finger away: one of `letters` left out or replaced, a letter added, two swapped. */
export function* keysOneEditFrom(key: string, letters = "abcdefghijklmnopqrstuvwxyz"): Generator<string> {
  // The first letter is seldom the wrong one.
  for (let at = 1; at <= key.length; at++) {
    const [head, tail] = [key.slice(0, at), key.slice(at)];
    if (tail) yield head + tail.slice(1);
    if (tail.length > 1) yield head + tail[1] + tail[0] + tail.slice(2);
    for (const letter of letters) {
      yield head + letter + tail;
      if (tail && letter !== tail[0]) yield head + letter + tail.slice(1);
    }
  }
}
