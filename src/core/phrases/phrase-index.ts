// Word lists as a trie that holds no text: a node is a phrase or the start of one, known by two hashes of its words.
// One hash picks the node's bucket and the other confirms it.

import type { Span } from "../document.ts";
import { tokenize } from "../text/tokenize.ts";
import { fold } from "../text/words.ts";
import { hashString, mix } from "../util/hash.ts";
import { IntegerList } from "../util/integer-list.ts";
import { indexSpellings, type SpellingData } from "./spellings.ts";

export interface PhraseData {
  /** Where each bucket's nodes start; a power of two, plus one, long. */
  buckets: Int32Array;
  checks: Int32Array;
  /** For each node: 2 × its index in `sets`, plus 1 if a longer phrase starts with it. */
  nodes: Int32Array;
  /** A Bloom filter of `checks`, a power of two long. It is small enough to stay in the processor's cache. */
  filter?: Int32Array;
  /** The combinations of lists that phrases are in. Set 0 is empty. */
  sets: number[][];
  /** The phrases' words, in an index that forgives misspellings. */
  spellings?: SpellingData;
}

/** Phrases of more tokens are never matched. */
const LONGEST = 16;
const PREFIX = -1;
/** The seed of a word's second hash. */
export const CHECK_SEED = 0x5bd1e995;

/** How a token is compared: without its case, and without the `#` of a hashtag. */
export function matchForm(word: string): string {
  const lower = fold(word).toLowerCase();
  return lower.length > 1 && lower.charCodeAt(0) === 0x23 ? lower.slice(1) : lower;
}

/** Writes the two hashes of a word's match form at `hashes[2 × index]`. */
export function hashWord(form: string, hashes: number[], index: number): void {
  hashes[2 * index] = hashString(form);
  hashes[2 * index + 1] = hashString(form, CHECK_SEED);
}

/** kernels/phrases.ts reads it. */
export function filterOf(checks: Int32Array): Int32Array {
  const filter = new Int32Array(2 ** Math.ceil(Math.log2(checks.length / 8 + 1)));
  for (let at = 0; at < checks.length; at++) {
    const check = checks[at];
    filter[(check >>> 10) & (filter.length - 1)] |= (1 << check) | (1 << (check >>> 5));
  }
  return filter;
}

export class PhraseBuilder {
  /** Triples of a node's two hashes and its list, or PREFIX. */
  private readonly records = new IntegerList();
  private readonly hashes: number[] = [];
  private readonly forms?: Set<string>;

  constructor(fuzzy = false) {
    if (fuzzy) this.forms = new Set();
  }

  add(phrase: string, list: number, tokens: readonly Span[] = tokenize(phrase)): void {
    if (tokens.length > LONGEST) return;
    let place = 0;
    let check = 0;
    for (let index = 0; index < tokens.length; index++) {
      const form = matchForm(phrase.slice(tokens[index].start, tokens[index].end));
      this.forms?.add(form);
      hashWord(form, this.hashes, 0);
      place = mix(place, this.hashes[0]);
      check = mix(check, this.hashes[1]);
      this.records.push(place);
      this.records.push(check);
      this.records.push(index === tokens.length - 1 ? list : PREFIX);
    }
  }

  build(): PhraseData {
    const records = this.records.view;
    const count = records.length / 3;
    const mask = 2 ** Math.ceil(Math.log2(count / 6 + 1)) - 1;
    const ends = new Int32Array(mask + 2);
    for (let at = 0; at < records.length; at += 3) ends[(records[at] & mask) + 1]++;
    for (let bucket = 0; bucket <= mask; bucket++) ends[bucket + 1] += ends[bucket];
    const checks = new Int32Array(count);
    const nodes = new Int32Array(count);
    for (let at = 0; at < records.length; at += 3) {
      const to = ends[records[at] & mask]++;
      checks[to] = records[at + 1];
      nodes[to] = records[at + 2];
    }

    const sets: number[][] = [[]];
    const unions: number[][] = [[]];
    const union = (set: number, list: number): number => {
      if (sets[set].includes(list)) return set;
      if (unions[set][list] === undefined) {
        unions[set][list] = sets.push([...sets[set], list]) - 1;
        unions.push([]);
      }
      return unions[set][list];
    };
    // Merges each bucket's records into nodes, in place.
    const buckets = new Int32Array(mask + 2);
    for (let bucket = 0, record = 0, size = 0; bucket <= mask; buckets[++bucket] = size) {
      for (; record < ends[bucket]; record++) {
        const list = nodes[record];
        let node = buckets[bucket];
        while (node < size && checks[node] !== checks[record]) node++;
        if (node === size) {
          checks[size++] = checks[record];
          nodes[node] = 0;
        }
        nodes[node] = list === PREFIX ? nodes[node] | 1 : 2 * union(nodes[node] >> 1, list) + (nodes[node] & 1);
      }
    }
    const size = buckets[mask + 1];
    const spellings = this.forms && indexSpellings(this.forms);
    const filter = filterOf(checks.subarray(0, size));
    return { buckets, checks: checks.slice(0, size), nodes: nodes.slice(0, size), filter, sets, spellings };
  }
}

/** In both indexes, a list's number is the index of its label. */
export interface NameListData {
  labels: string[];
  phrases: PhraseData;
  /** Each name as a hashtag would write it: `cocacola`. */
  solid: PhraseData;
}
