// Finds the listed words that a misspelt word may stand for: those one typo away, or with its stretched letters shrunk.
// A typo spoils the letters before a word's middle one or those after it, never both, so each word is filed under both.
import { squeeze } from "../text/words.ts";
import { hashString } from "../util/hash.ts";
import { firstWhere } from "../util/search.ts";

export interface SpellingData {
  /** The words, end to end, and where each starts, followed by the total length. */
  letters: string;
  starts: Int32Array;
  /** Sorted: a key × WORDS + the index of a word filed under it. */
  entries: Float64Array;
  /** For each entry, its word's `signatureOf`, which rules out most words without reading them. */
  signatures: Int32Array;
}

const WORDS = 2 ** 25;
/** Shorter words are one typo away from too many others. */
const SHORTEST_WITH_TYPO = 5;
const SPELLABLE = /^[\p{L}\p{M}]{2,40}$/u;
const STRETCHED = /(.)\1\1/u;

/** 28 bits, so that a key and an index fit in a double. */
const keyOf = (part: string, seed: number): number => hashString(part, seed) >>> 4;

/** The keys under which `word` would find a listed word of this length. */
function halves(word: string, length: number): number[] {
  const head = (length - 1) >> 1;
  return [keyOf(word.slice(0, head), length), keyOf(word.slice(head + 1 - length), -length)];
}

/** The set of a word's letters, modulo 32. A typo changes at most two of its bits, and stretching none. */
function signatureOf(word: string): number {
  let bits = 0;
  for (let at = 0; at < word.length; at++) bits |= 1 << word.charCodeAt(at);
  return bits;
}

function differInTwoAtMost(a: number, b: number): boolean {
  const lessOne = (a ^ b) & ((a ^ b) - 1);
  return (lessOne & (lessOne - 1)) === 0;
}

export function indexSpellings(distinct: Iterable<string>): SpellingData {
  const words = [...distinct].filter((word) => SPELLABLE.test(word));
  const starts = new Int32Array(words.length + 1);
  const entries = new Float64Array(3 * words.length);
  let size = 0;
  for (const [index, word] of words.entries()) {
    starts[index + 1] = starts[index] + word.length;
    entries[size++] = keyOf(squeeze(word, 1), 0) * WORDS + index;
    if (word.length < SHORTEST_WITH_TYPO) continue;
    for (const key of halves(word, word.length)) entries[size++] = key * WORDS + index;
  }
  const sorted = entries.slice(0, size).sort();
  const ofWord = Int32Array.from(words, signatureOf);
  const signatures = new Int32Array(size).map((_, at) => ofWord[sorted[at] % WORDS]);
  return { letters: words.join(""), starts, entries: sorted, signatures };
}

/** Whether one letter added, dropped, changed or swapped with the next turns `word` into `letters[start..end]`. */
function oneTypoApart(word: string, letters: string, start: number, end: number): boolean {
  let from = 0;
  let to = word.length;
  for (; from < to && start < end && word.charCodeAt(from) === letters.charCodeAt(start); start++) from++;
  for (; from < to && start < end && word.charCodeAt(to - 1) === letters.charCodeAt(end - 1); end--) to--;
  if (Math.max(to - from, end - start) === 1) return true;
  return to - from === 2 && end - start === 2 && word[from] === letters[end - 1] && word[to - 1] === letters[start];
}

/** The listed words, other than itself, that a lower-case `word` may be a misspelling of. */
export function correctionsOf({ letters, starts, entries, signatures }: SpellingData, word: string): string[] {
  if (!SPELLABLE.test(word)) return [];
  const found = new Set<string>();
  const signature = signatureOf(word);
  const search = (key: number, fits: (start: number, end: number) => boolean): void => {
    const least = key * WORDS;
    for (let at = firstWhere(entries.length, (index) => entries[index] >= least); entries[at] < least + WORDS; at++) {
      if (!differInTwoAtMost(signature, signatures[at])) continue;
      const index = entries[at] - least;
      if (fits(starts[index], starts[index + 1])) found.add(letters.slice(starts[index], starts[index + 1]));
    }
  };
  if (STRETCHED.test(word)) {
    const shrunk = squeeze(word, 1);
    search(
      keyOf(shrunk, 0),
      (start, end) => end - start < word.length && squeeze(letters.slice(start, end), 1) === shrunk,
    );
  }
  for (let length = Math.max(SHORTEST_WITH_TYPO, word.length - 1); length <= word.length + 1; length++) {
    for (const key of halves(word, length)) {
      search(key, (start, end) => end - start === length && oneTypoApart(word, letters, start, end));
    }
  }
  return [...found];
}
