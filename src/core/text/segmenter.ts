// Finds the words in a run of letters (`prayforparis`) by the cheapest path under a model of word frequencies.
import { HASH_START, hashEnd, hashStep, hashString } from "../util/hash.ts";
import { directoryOf } from "../util/hash-directory.ts";
import { tokenize } from "./tokenize.ts";
import { fold, withoutAccents } from "./words.ts";

/** Words are kept as sorted hashes, each with its cost: -ln(probability), in tenths. */
export interface SegmenterData {
  hashes: Int32Array;
  costs: Uint8Array;
}

// Chosen by lower-casing the CamelCase hashtags of NEEL 2016's training posts and finding their words again.
const UNKNOWN_WORD_COST = 80;
const UNKNOWN_LETTER_COST = 20;
const CUT_COST = 20;
const SHORT_WORD_COST = 20;
const LEAST_COUNT = 2;
const COMMON_COST = 122;
const LONGEST_WORD = 20;
const NO_PATH = 2 ** 29;
const LETTERS = /^[\p{L}\p{M}]+$/u;

function keyOf(word: string): number {
  return hashString(withoutAccents(word).toLowerCase());
}

/** Counts the words of posts, outside their hashtags and handles, and the words of `names`, which posts may lack. */
export function learnSegmenter(texts: Iterable<string>, names: Iterable<string> = []): SegmenterData {
  const written = new Map<string, number>();
  const count = (text: string): void => {
    for (const { start, end } of tokenize(text)) {
      const word = text.slice(start, end);
      written.set(word, (written.get(word) ?? 0) + 1);
    }
  };
  for (const text of texts) count(text);
  for (const name of names) count(name);
  return segmenterOfCounts(written);
}

/** From words, each with how often it occurs. */
export function segmenterOfCounts(written: Iterable<[word: string, times: number]>): SegmenterData {
  const counts = new Map<number, number>();
  let total = 0;
  for (const [token, times] of written) {
    const word = fold(token).replace("'", "");
    if (word.length > LONGEST_WORD || !LETTERS.test(word)) continue;
    const key = keyOf(word);
    counts.set(key, (counts.get(key) ?? 0) + times);
    total += times;
  }
  const kept = [...counts].filter(([, times]) => times >= LEAST_COUNT).sort(([a], [b]) => a - b);
  return {
    hashes: Int32Array.from(kept, ([hash]) => hash),
    costs: Uint8Array.from(kept, ([, times]) => Math.min(255, Math.round(10 * Math.log(total / times)))),
  };
}

export const BYTES_PER_WORD = 5;

/** The segmenter without its rarest words, if it takes more than `bytes`. */
export function commonest({ hashes, costs }: SegmenterData, bytes: number): SegmenterData {
  const limit = costs.toSorted()[Math.floor(bytes / BYTES_PER_WORD)] ?? Number.POSITIVE_INFINITY;
  return { hashes: hashes.filter((_, at) => costs[at] < limit), costs: costs.filter((cost) => cost < limit) };
}

/** The cost of a word of this length, by its place in the segmenter, or -1. */
function costAt({ costs }: SegmenterData, at: number, length: number): number {
  if (at < 0) return UNKNOWN_WORD_COST + UNKNOWN_LETTER_COST * length;
  return costs[at] + (length <= 2 ? SHORT_WORD_COST : 0);
}

/** Whether a lower-case word is more frequent than about one in 200,000. */
export function isCommon(data: SegmenterData, word: string): boolean {
  return costAt(data, directoryOf(data.hashes).indexOf(keyOf(word)), word.length) <= COMMON_COST;
}

/** The index after each word of `letters`. */
export function segment(data: SegmenterData, letters: string): number[] {
  const { length } = letters;
  const directory = directoryOf(data.hashes);
  // An ASCII word's key is its lower case, which can be hashed a letter at a time.
  const isAscii = /^[A-Za-z]*$/.test(letters);
  // best[end] = min over start of best[start] + cost(letters[start..end]) + the cost of a cut
  const best = [0];
  const from = [0];
  for (let end = 1; end <= length; end++) {
    best.push(NO_PATH);
    from.push(0);
  }
  for (let start = 0; start < length; start++) {
    // Costs are never negative, so this path cannot become the best.
    if (best[start] + CUT_COST >= best[length]) continue;
    let hash = HASH_START;
    for (let end = start + 1; end <= Math.min(length, start + LONGEST_WORD); end++) {
      hash = hashStep(hash, letters.charCodeAt(end - 1) | 32);
      if (best[start] + CUT_COST >= best[end]) continue;
      if (!isAscii && /[\p{M}\udc00-\udfff]/u.test(letters[end] ?? "")) continue;
      const key = isAscii ? hashEnd(hash, end - start) : keyOf(letters.slice(start, end));
      const cost = best[start] + costAt(data, directory.indexOf(key), end - start) + CUT_COST;
      if (cost >= best[end]) continue;
      best[end] = cost;
      from[end] = start;
    }
  }
  const ends: number[] = [];
  for (let end = length; end > 0; end = from[end]) ends.push(end);
  return ends.reverse();
}
