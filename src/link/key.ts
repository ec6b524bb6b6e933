import { fold, withoutAccents } from "../core/text/words.ts";

/** No name in the table is longer. */
export const LONGEST_NAME = 120;
const SHORTENED = /saint|mount|fort/;
const SHORT_FORMS: Record<string, string> = { saint: "st", mount: "mt", fort: "ft" };

const [SPACE, APOSTROPHE, COMMA, FULL_STOP] = [32, 39, 44, 46];
const isDigit = (unit: number): boolean => unit >= 48 && unit <= 57;

/** `lettersOf` a name of ASCII letters, digits and the commonest signs. Nearly all are, and a loop is far quicker. */
function plainLettersOf(name: string): string | undefined {
  const units: number[] = [];
  for (let at = 0; at < name.length; at++) {
    const unit = name.charCodeAt(at);
    const lower = unit | 32;
    if ((lower >= 97 && lower <= 122) || isDigit(unit)) units.push(lower);
    else if (unit !== SPACE && unit !== APOSTROPHE && (unit < COMMA || unit > FULL_STOP)) return undefined;
    else if (unit === FULL_STOP && at + 1 < name.length && isDigit(name.charCodeAt(at + 1))) return undefined;
  }
  return String.fromCharCode.apply(null, units);
}

/** Writers of Indian scripts also leave out the nukta, and put an anusvara for a candrabindu. */
function lettersOf(name: string): string {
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
  const letters = (name.length <= LONGEST_NAME && plainLettersOf(name)) || lettersOf(name);
  return SHORTENED.test(letters) ? letters.replace(new RegExp(SHORTENED, "g"), (word) => SHORT_FORMS[word]) : letters;
}

const [A, E, F, H, I, K, O, P, Q, U, V, W, Y] = Array.from("aefhikopquvwy", (letter) => letter.charCodeAt(0));
const ASPIRATED = Array.from("bdgjkt", (letter) => letter.charCodeAt(0));
const isVowel = (unit: number): boolean => unit === A || unit === E || unit === I || unit === O || unit === U;

/** A key's code units, with `ee`, `oo`, `w`, `ph`, `q` and a final `y` respelt, and no aspiration or doubled letter. */
function respelt(key: string): number[] {
  const units: number[] = [];
  for (let at = 0; at < key.length; at++) {
    let unit = key.charCodeAt(at);
    const next = at + 1 < key.length ? key.charCodeAt(at + 1) : 0;
    if (unit === H && at > 0 && ASPIRATED.includes(key.charCodeAt(at - 1))) continue;
    if (((unit === E || unit === O) && next === unit) || (unit === P && next === H)) {
      unit = unit === E ? I : unit === O ? U : F;
      at++;
    } else unit = unit === W ? V : unit === Q ? K : unit === Y && next === 0 ? I : unit;
    if (units.length === 0 || unit !== units[units.length - 1]) units.push(unit);
  }
  return units;
}

/** What the keys of `Kejriwal`, `kejrivaal` and `Kejreewal` share: letters that romanisations exchange are made one. */
export function soundOf(key: string): string {
  if (key.length > LONGEST_NAME || /\d/.test(key)) return key;
  const units = respelt(key);
  const sounded: number[] = [];
  for (let at = 0, lastVowel = -5; at < units.length; at++) {
    const unit = units[at];
    // The short `a` of a middle syllable, which Hindi does not sound: `Mamata` is also `Mamta`.
    const isSchwa =
      unit === A && at - lastVowel > 1 && at - lastVowel <= 4 && at + 1 < units.length && !isVowel(units[at + 1]);
    if (!isSchwa) sounded.push(unit);
    if (isVowel(unit)) lastVowel = at;
  }
  return String.fromCharCode.apply(null, sounded);
}

/** The key under which the table holds a South Asian name for its other romanisations. Short ones sound alike by chance. */
export function soundKeyOf(key: string): string | undefined {
  return /^[a-z]{5,24}$/.test(key) ? `~${soundOf(key)}` : undefined;
}

/** Stands for any one letter in the keys that the table holds for misspellings of well-known places: `cal?ary`. */
export const ANY_LETTER = "?";

/** The keys that are one slip of the finger away: one of `letters` left out or replaced, a letter added, two swapped. */
export function keysOneEditFrom(key: string, letters = "abcdefghijklmnopqrstuvwxyz"): string[] {
  const keys: string[] = [];
  // The first letter is seldom the wrong one.
  for (let at = 1; at <= key.length; at++) {
    const head = key.slice(0, at);
    const tail = key.slice(at);
    if (tail) keys.push(head + tail.slice(1));
    if (tail.length > 1) keys.push(head + tail[1] + tail[0] + tail.slice(2));
    for (let next = 0; next < letters.length; next++) {
      keys.push(head + letters[next] + tail);
      if (tail && letters[next] !== tail[0]) keys.push(head + letters[next] + tail.slice(1));
    }
  }
  return keys;
}
