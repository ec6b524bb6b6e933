// Finds the words in a run of letters (`prayforparis`) by the cheapest path under a model of word frequencies.
import { hashString } from "../util/hash.ts";
import { firstWhere } from "../util/search.ts";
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

function costOf({ hashes, costs }: SegmenterData, word: string): number {
  const hash = /^[a-z]*$/.test(word) ? hashString(word) : keyOf(word);
  const at = firstWhere(hashes.length, (index) => hashes[index] >= hash);
  if (hashes[at] !== hash) return UNKNOWN_WORD_COST + UNKNOWN_LETTER_COST * word.length;
  return costs[at] + (word.length <= 2 ? SHORT_WORD_COST : 0);
}

/** Whether a lower-case word is more frequent than about one in 200,000. */
export function isCommon(data: SegmenterData, word: string): boolean {
  return costOf(data, word) <= COMMON_COST;
}

/** The index after each word of `letters`. */
export function segment(data: SegmenterData, letters: string): number[] {
  const { length } = letters;
  const lower = letters.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
  // best[end] = min over start of best[start] + cost(letters[start..end]) + the cost of a cut
  const best = new Float64Array(length + 1).fill(Number.POSITIVE_INFINITY, 1);
  const from = new Int32Array(length + 1);
  for (let end = 1; end <= length; end++) {
    if (/[\p{M}\udc00-\udfff]/u.test(letters[end] ?? "")) continue;
    for (let start = Math.max(0, end - LONGEST_WORD); start < end; start++) {
      const cost = best[start] + costOf(data, lower.slice(start, end)) + CUT_COST;
      if (cost >= best[end]) continue;
      best[end] = cost;
      from[end] = start;
    }
  }
  const ends: number[] = [];
  for (let end = length; end > 0; end = from[end]) ends.push(end);
  return ends.reverse();
}
