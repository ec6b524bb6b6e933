import { fold, withoutAccents } from "../core/text/words.ts";

const ONE_PLAIN_WORD = /^[A-Za-z0-9]*$/;
const SHORT_FORMS: Record<string, string> = { saint: "st", sainte: "ste", mount: "mt", fort: "ft", "&": "and" };

/**
 * What the spellings of a name share: its letters and digits in lower case, without accents or spaces, so that
 * `#SaoPaulo` is `São Paulo`. The link table holds hashes of keys, so a change here needs a new table.
 */
export function nameKey(name: string): string {
  if (ONE_PLAIN_WORD.test(name)) return name.toLowerCase();
  return withoutAccents(fold(name).toLowerCase())
    .replace(/\b(?:sainte?|mount|fort)\b(?=[ -])|&/g, (word) => SHORT_FORMS[word])
    .replace(/ँ/g, "ं")
    .replace(/(?<=[a-z])#/g, "sharp")
    .replace(/[^\p{L}\p{N}\p{M}+]|[\u093c\u09bcʻ]/gu, "");
}

/** The keys that are one slip of the finger away: a letter left out, added, replaced or swapped with the next. */
export function* keysOneEditFrom(key: string): Generator<string> {
  // The first letter is seldom the wrong one.
  for (let at = 1; at <= key.length; at++) {
    const [head, tail] = [key.slice(0, at), key.slice(at)];
    if (tail) yield head + tail.slice(1);
    if (tail.length > 1) yield head + tail[1] + tail[0] + tail.slice(2);
    for (const letter of "abcdefghijklmnopqrstuvwxyz") {
      yield head + letter + tail;
      if (tail && letter !== tail[0]) yield head + letter + tail.slice(1);
    }
  }
}
