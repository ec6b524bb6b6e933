// Which rows of the word table stand for a token.
import { fold, squeeze, withoutAccents } from "../../../core/text/words.ts";
import { hashString } from "../../../core/util/hash.ts";

/** How a word was found. Spelling features use it, so the network learns how far to trust each way. */
export const FOUND = { whole: 0, respelt: 1, inPieces: 2, not: 3, byStem: 4 } as const;

export interface Lookup {
  /** The hashes of the keys whose rows are averaged. */
  hashes: number[];
  found: number;
}

/** Longer words are cut here before anything looks at them. */
export const LONGEST_WORD = 40;
const MOST_PIECES = 4;
const SHORTEST_STEM = 4;
const LONGEST_ENDING = 4;
const PIECE = /\p{Lu}+(?![\p{Ll}\p{M}])|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{Extended_Pictographic}/gu;

const piecesByCase = (body: string): string[] => body.match(PIECE) ?? [];

/** A folded word without the sign of a hashtag or handle. */
export function bodyOf(word: string): string {
  return word.length > 1 && (word.charCodeAt(0) === 0x23 || word.charCodeAt(0) === 0x40) ? word.slice(1) : word;
}

/** The table's name for a word: folded and in lower case, with a number's digits as zeros. */
export function keyOf(word: string): string {
  return keyOfLower(bodyOf(fold(word.slice(0, LONGEST_WORD))).toLowerCase());
}

function keyOfLower(lower: string): string {
  return lower !== "" && lower.charCodeAt(0) <= 0x39 && /^\d[\d.,:/-]*$/.test(lower)
    ? lower.replace(/\d/g, "0")
    : lower;
}

/** The keys that have rows. */
export interface Keys {
  has(hash: number): boolean;
  /** An unknown word may stand on the longest known word that starts it: `kolkatay`, `কলকাতায়`. */
  stems?: boolean;
}

/** Tries a word's body as it is, then without stretched letters or accents, then piece by piece, then by its stem. */
export function lookUp(body: string, keys: Keys, lower = body.toLowerCase(), piecesOf = piecesByCase): Lookup {
  const key = keyOfLower(lower);
  const hash = hashString(key);
  return keys.has(hash) ? { hashes: [hash], found: FOUND.whole } : lookUpUnknown(body, key, keys, piecesOf);
}

/** `lookUp` for a word whose own key has no row. */
export function lookUpUnknown(body: string, key: string, { has, stems }: Keys, piecesOf = piecesByCase): Lookup {
  const respellings = /(.)\1/u.test(key) ? [squeeze(key, 2), squeeze(key, 1)] : [];
  if (/[\u00c0-\u024f]/.test(key)) respellings.push(withoutAccents(key));
  for (let at = 0; at < respellings.length; at++) {
    const hash = hashString(respellings[at]);
    if (has(hash)) return { hashes: [hash], found: FOUND.respelt };
  }

  const hashes: number[] = [];
  const pieces = piecesOf(body);
  for (let at = 0; at < pieces.length && hashes.length < MOST_PIECES; at++) {
    const hash = hashString(pieces[at].toLowerCase());
    if (pieces[at].length > 1 && has(hash)) hashes.push(hash);
  }
  if (hashes.length > 0) return { hashes, found: FOUND.inPieces };

  const shortest = Math.max(SHORTEST_STEM, key.length - LONGEST_ENDING);
  for (let length = key.length - 1; stems && length >= shortest; length--) {
    const stem = hashString(key.slice(0, length));
    if (has(stem)) return { hashes: [stem], found: FOUND.byStem };
  }
  return { hashes, found: FOUND.not };
}
