// Cuts the body of a hashtag into runs that its writer set apart by case, digits or underscores (`NYC|Marathon|2016`,
// `McDonald`, `iPhone`), and a run into words by the cheapest path under a model of word frequencies.
import {
  addSpan,
  after,
  CELL,
  has,
  LETTER,
  LOWER,
  MARK,
  NUMBER,
  nextCharacter,
  skip,
  TRAILING,
  UPPER,
  unitAt,
} from "./characters";
import { Directory, indexOfHash } from "./directory";
import { HASH_START, hashEnd, hashStep } from "./hash";

// Chosen by lower-casing the CamelCase hashtags of NEEL 2016's training posts and finding their words again.
const UNKNOWN_WORD_COST = 80;
const UNKNOWN_LETTER_COST = 20;
const CUT_COST = 20;
const SHORT_WORD_COST = 20;
/** As in src/core/text/segmenter.ts. */
const LONGEST_WORD = 20;
const NO_PATH = 1 << 29;

/** Written by src/core/text/segmenter.ts. */
@unmanaged
class Segmenter {
  words!: Directory;
  /** u8, for each word. */
  costs!: usize;
  /** Two i32 for each unit of the longest run, and for its end. */
  work!: usize;
}

/** The cost of the word with this key. */
export function wordCost(segmenter: Segmenter, key: i32, length: i32): i32 {
  const index = indexOfHash(segmenter.words, key);
  if (index < 0) return UNKNOWN_WORD_COST + UNKNOWN_LETTER_COST * length;
  return <i32>load<u8>(segmenter.costs + index) + (length <= 2 ? SHORT_WORD_COST : 0);
}

/** `end`, unless nothing has matched or a small letter follows. */
function notBeforeLower(end: usize): usize {
  return end !== 0 && !has(end, LOWER) ? end : 0;
}

/** `NYC`, `DVDs`, and the `NYC` of `NYCMarathon`. */
function afterCapitals(start: usize): usize {
  let last = start;
  let at = start;
  for (; has(at, UPPER); at = skip(nextCharacter(at), MARK, "")) last = at;
  if (at === start) return 0;
  return notBeforeLower(after(at, "s")) || notBeforeLower(at) || (last > start ? last : 0);
}

function afterCased(start: usize): usize {
  const at = has(start, UPPER) ? nextCharacter(start) : start;
  return has(at, LOWER | MARK) ? skip(at, LOWER | MARK, "") : 0;
}

/** `at` itself if no run starts there. */
function afterRun(at: usize, isFirst: bool): usize {
  if (has(at, NUMBER)) {
    const end = skip(at, NUMBER, "");
    return notBeforeLower(after(end, "st nd rd th")) || end;
  }
  const stem = after(at, "Mc") || (isFirst && after(at, "iP") !== 0 ? at + CELL : 0);
  return (
    afterCapitals(at) ||
    (stem !== 0 && has(stem, UPPER) ? afterCased(stem) : 0) ||
    afterCased(at) ||
    skip(at, LETTER | MARK, "\u200c\u200d")
  );
}

/** best[end] = min over start of best[start] + cost(run[start..end]) + the cost of a cut; beside it, that start. */
function findPath(segmenter: Segmenter, run: usize, length: i32, keys: usize): void {
  const best = segmenter.work;
  for (let end = 0; end <= length; end++) store<i64>(best + 8 * end, end > 0 ? NO_PATH : 0);
  for (let start = 0; start < length; start++) {
    const before = load<i32>(best + 8 * start) + CUT_COST;
    // Costs are never negative, so this path cannot become the best.
    if (before >= load<i32>(best + 8 * length)) continue;
    let hash = HASH_START;
    for (let size = 1; size <= min(length - start, LONGEST_WORD); size++) {
      const next = run + <usize>(start + size) * CELL;
      const cell = best + 8 * (start + size);
      hash = hashStep(hash, unitAt(next - CELL) | 32);
      if (before >= load<i32>(cell) || (start + size < length && has(next, MARK | TRAILING))) continue;
      const key = keys !== 0 ? load<i32>(keys + 4 * (start * LONGEST_WORD + size - 1)) : hashEnd(hash, size);
      const cost = before + wordCost(segmenter, key, size);
      if (cost >= load<i32>(cell)) continue;
      store<i32>(cell, cost);
      store<i32>(cell, start, 4);
    }
  }
}

/** Writes the words of a run as spans of `text`, and returns the address after them. */
function addWords(out: usize, segmenter: Segmenter, text: usize, run: usize, length: i32, keys: usize): usize {
  findPath(segmenter, run, length, keys);
  for (let end = length; end > 0; end = load<i32>(segmenter.work + 8 * end, 4)) out += 8;
  for (let end = length, to = out - 8; end > 0; to -= 8) {
    const start = load<i32>(segmenter.work + 8 * end, 4);
    addSpan(to, text, run + <usize>start * CELL, run + <usize>end * CELL);
    end = start;
  }
  return out;
}

/**
 * Writes the start and end (i32) of each word of a tag's body, and returns their number. `segmenter` may be 0. `keys`
 * are [length × LONGEST_WORD], the key of the word of each start and size. An ASCII word's key is its lower case, so
 * they may be 0 too; it then returns -1 if it needs them.
 */
export function splitTag(text: usize, length: i32, segmenter: usize, keys: usize, words: usize): i32 {
  let out = words;
  for (let at = text; at < text + <usize>length * CELL; ) {
    const end = afterRun(at, at === text);
    let characters = 0;
    let units = 0;
    for (let unit = at; unit < end; unit = nextCharacter(unit), characters++) units |= unitAt(unit);
    if (segmenter !== 0 && characters >= 4 && has(at, LETTER)) {
      if (units > 127 && keys === 0) return -1;
      const ownKeys = keys !== 0 ? keys + (at - text) * LONGEST_WORD : 0;
      out = addWords(out, changetype<Segmenter>(segmenter), text, at, <i32>((end - at) / CELL), ownKeys);
    } else if (characters > 0) out = addSpan(out, text, at, end);
    at = max(end, at + CELL);
  }
  return <i32>((out - words) >> 3);
}
