// Gives each distinct word a slot: see src/core/text/word-cache.ts. Words are known by a 64-bit hash.
import { after, CELL, unitAt } from "./characters";
import { HASH_START, hashStep } from "./hash";

/** Set in an entry whose word has come again since the last sweep. */
const REUSED = 1 << 30;
const ENTRY: u32 = 12;
/** In `alike`, and negated in place of a new word's token. */
const LINKS = 1;
const HANDLES = 2;

/** Written by src/core/text/word-cache.ts. */
@unmanaged
class WordCache {
  /** Open addressing; an entry is two hashes and its slot + 1. */
  table!: usize;
  mask!: u32;
  /** [2 × i32] for each slot, the hashes of its word. */
  words!: usize;
  /** A stack of the slots of forgotten words. Without any, the slots in use are the first `size`. */
  free!: usize;
  /** The kinds of token that share one slot. */
  alike!: i32;
  size!: i32;
  freeCount!: i32;
  /** WebAssembly has no prefetch. This means nothing, but keeps loads that serve as one from being optimised away. */
  fetched!: i32;
}

function homeOf(cache: WordCache, low: u32, high: u32): u32 {
  return (low ^ (high >>> 9)) & cache.mask;
}

/** The entry that holds these hashes, or the empty one where they belong. */
function entryOf(cache: WordCache, low: u32, high: u32): usize {
  let place = homeOf(cache, low, high);
  let entry = cache.table + place * ENTRY;
  while (load<i32>(entry, 8) !== 0 && (load<u32>(entry) !== low || load<u32>(entry, 4) !== high)) {
    place = (place + 1) & cache.mask;
    entry = cache.table + place * ENTRY;
  }
  return entry;
}

function put(cache: WordCache, entry: usize, hashes: usize, slot: i32): void {
  store<u64>(entry, load<u64>(hashes));
  store<i32>(entry, slot + 1, 8);
  store<u64>(cache.words + 8 * slot, load<u64>(hashes));
  cache.size++;
}

function keep(cache: WordCache, hashes: usize, slot: i32): void {
  put(cache, entryOf(cache, load<u32>(hashes), load<u32>(hashes, 4)), hashes, slot);
}

/** Overwrites a token's start and end with its hashes. A kind of token that is read alike has 0 and that kind. */
function hashToken(token: usize, text: usize, alike: i32): void {
  const start = text + load<usize>(token) * CELL;
  const end = text + load<usize>(token, 4) * CELL;
  const scheme = unitAt(start) === 0x68 ? after(start, "http: https:") : 0;
  const kind =
    alike & (scheme !== 0 && scheme <= end ? LINKS : unitAt(start) === 0x40 && end > start + CELL ? HANDLES : 0);
  let low = kind !== 0 ? 0 : HASH_START;
  let high = kind !== 0 ? kind : <i32>((end - start) / CELL);
  for (let at = start; kind === 0 && at < end; at += CELL) {
    low = hashStep(low, unitAt(at));
    high = ((high + unitAt(at)) * 0x9e3779b1) ^ (high >>> 15);
  }
  store<i32>(token, low);
  store<i32>(token, high, 4);
}

/**
 * Writes the slot (i32) of each of `count` tokens, which are pairs of offsets into `text`. Overwrites the first of those
 * pairs with the token and slot of each new word, and returns the number of these.
 */
export function findSlots(cache: WordCache, text: usize, tokens: usize, count: i32, slots: usize): i32 {
  const stop = tokens + 8 * count;
  for (let token = tokens; token < stop; token += 8) hashToken(token, text, cache.alike);
  // Cache misses overlap in a loop that only loads.
  let fetched = 0;
  for (let token = tokens; token < stop; token += 8) {
    fetched |= load<i32>(cache.table + homeOf(cache, load<u32>(token), load<u32>(token, 4)) * ENTRY, 8);
  }
  cache.fetched = fetched;
  let added = 0;
  for (let index = 0, token = tokens; index < count; index++, token += 8) {
    const low = load<i32>(token);
    const high = load<i32>(token, 4);
    const entry = entryOf(cache, low, high);
    let slot = (load<i32>(entry, 8) & ~REUSED) - 1;
    if (slot >= 0) store<i32>(entry, (slot + 1) | REUSED, 8);
    else {
      slot = cache.freeCount > 0 ? load<i32>(cache.free + 4 * --cache.freeCount) : cache.size;
      put(cache, entry, token, slot);
      store<i32>(tokens + 8 * added, low === 0 && (high === LINKS || high === HANDLES) ? -high : index);
      store<i32>(tokens + 8 * added++, slot, 4);
    }
    store<i32>(slots + 4 * index, slot);
  }
  return added;
}

/** Fills an empty cache with the first `count` of another's `words`, in the same slots. */
export function restoreWords(cache: WordCache, words: usize, count: i32): void {
  for (let slot = 0; slot < count; slot++) keep(cache, words + 8 * slot, slot);
}

/** Keeps up to `most` of the words that came again, from the first `capacity` slots. */
export function sweepWords(cache: WordCache, capacity: i32, most: i32): void {
  const used = min(cache.size + cache.freeCount, capacity);
  const bytes = (cache.mask + 1) * ENTRY;
  // First `free` says which slots to keep. The stack then grows from its start, behind the slot that is being read.
  memory.fill(cache.free, 0, 4 * used);
  for (let entry = cache.table; entry < cache.table + bytes; entry += ENTRY) {
    const slot = (load<i32>(entry, 8) ^ REUSED) - 1;
    if (<u32>slot < <u32>used) store<i32>(cache.free + 4 * slot, 1);
  }
  memory.fill(cache.table, 0, bytes);
  cache.size = 0;
  cache.freeCount = 0;
  for (let slot = 0; slot < used; slot++) {
    if (cache.size < most && load<i32>(cache.free + 4 * slot) !== 0) keep(cache, cache.words + 8 * slot, slot);
    else store<i32>(cache.free + 4 * cache.freeCount++, slot);
  }
}
