// Finds phrases in the trie of src/core/phrases/phrase-index.ts.
import { mix } from "./hash";

/** A word is three i32: its two hashes, and its node as the first word of a phrase, or UNKNOWN. */
const WORD = 12;
const UNKNOWN = -1;

/** Written by src/core/phrases/phrase-trie.ts. The arrays are those of `PhraseData`. */
@unmanaged
class Trie {
  buckets!: usize;
  bucketMask!: i32;
  checks!: usize;
  nodes!: usize;
  filter!: usize;
  filterMask!: i32;
  /** WebAssembly has no prefetch. This means nothing, but keeps loads that serve as one from being optimised away. */
  fetched!: i32;
}

function mayHold(trie: Trie, check: i32): bool {
  const bits = (1 << check) | (1 << (check >>> 5));
  return (load<i32>(trie.filter + 4 * ((check >>> 10) & trie.filterMask)) & bits) === bits;
}

function bucketOf(trie: Trie, place: i32): usize {
  return trie.buckets + 4 * (place & trie.bucketMask);
}

/** The node with these hashes, or 0. */
export function findNode(trie: Trie, place: i32, check: i32): i32 {
  if (!mayHold(trie, check)) return 0;
  const bucket = bucketOf(trie, place);
  for (let node = load<i32>(bucket); node < load<i32>(bucket, 4); node++) {
    if (load<i32>(trie.checks + 4 * node) === check) return load<i32>(trie.nodes + 4 * node);
  }
  return 0;
}

/**
 * Brings into the processor's cache the nodes of a post's new words and of its pairs of words. A node lies three misses
 * deep, but misses overlap in a short loop with no branch, so each step is taken for all of them at once.
 */
function fetchNodes(trie: Trie, words: usize, slots: usize, length: i32, work: usize): void {
  let fetched = 0;
  for (let token = 0; token < length; token++) fetched |= load<i32>(words + WORD * load<i32>(slots + 4 * token));
  let end = work;
  for (let token = 0; token < length; token++) {
    const word = words + WORD * load<i32>(slots + 4 * token);
    const next = words + WORD * load<i32>(slots + 4 * min(token + 1, length - 1));
    const place = mix(0, load<i32>(word));
    const check = mix(0, load<i32>(word, 4));
    store<i32>(end, place);
    store<i32>(end, check, 4);
    end += 8 * i32(load<i32>(word, 8) === UNKNOWN);
    store<i32>(end, mix(place, load<i32>(next)));
    store<i32>(end, mix(check, load<i32>(next, 4)), 4);
    end += 8 * (load<i32>(word, 8) & 1);
  }
  let kept = work;
  for (let at = work; at < end; at += 8) fetched |= i32(mayHold(trie, load<i32>(at, 4)));
  for (let at = work; at < end; at += 8) {
    store<i32>(kept, load<i32>(at));
    kept += 4 * i32(mayHold(trie, load<i32>(at, 4)));
  }
  for (let at = work; at < kept; at += 4) {
    const node = 4 * load<i32>(bucketOf(trie, load<i32>(at)));
    fetched |= load<i32>(trie.checks + node) | load<i32>(trie.nodes + node);
  }
  trie.fetched = fetched;
}

/**
 * Writes up to `room` of the phrases in a post, as three i32: the first token, the last, and the set of lists. They come
 * by first token from the last one back, and shortest first. Returns how many there are, however many it wrote.
 * `words` has a word for each slot, and `work` needs 4 × length + 2 i32.
 */
export function matchPhrases(
  trie: Trie,
  words: usize,
  slots: usize,
  length: i32,
  work: usize,
  out: usize,
  room: i32,
): i32 {
  fetchNodes(trie, words, slots, length, work);
  let count = 0;
  for (let first = length - 1; first >= 0; first--) {
    const word = words + WORD * load<i32>(slots + 4 * first);
    let place = mix(0, load<i32>(word));
    let check = mix(0, load<i32>(word, 4));
    if (load<i32>(word, 8) === UNKNOWN) store<i32>(word, findNode(trie, place, check), 8);
    for (let last = first, node = load<i32>(word, 8); ; node = findNode(trie, place, check)) {
      if (node > 1 && count++ < room) {
        store<i32>(out, first);
        store<i32>(out, last, 4);
        store<i32>(out, node >> 1, 8);
        out += 12;
      }
      if (!(node & 1) || ++last === length) break;
      const next = words + WORD * load<i32>(slots + 4 * last);
      place = mix(place, load<i32>(next));
      check = mix(check, load<i32>(next, 4));
    }
  }
  return count;
}
