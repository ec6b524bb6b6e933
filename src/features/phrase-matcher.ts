import type { Span } from "../corpus/document.ts";
import { WordCache } from "../text/word-cache.ts";
import { mix } from "../util/hash.ts";
import { findNode, hashWord, matchForm, type PhraseData } from "./phrase-index.ts";

/** Tokens `first` to `last` are a phrase in each of `lists`. */
export interface PhraseMatch {
  first: number;
  last: number;
  lists: number[];
}

export class PhraseMatcher {
  /** For each cached word: its two hashes, and its node as the first word of a phrase. */
  private readonly hashes: number[] = [];
  private readonly roots: number[] = [];
  private readonly words = new WordCache(2 ** 16, (word, slot) => {
    hashWord(matchForm(word), this.hashes, slot);
    this.roots[slot] = findNode(this.data, mix(0, this.hashes[2 * slot]), mix(0, this.hashes[2 * slot + 1]));
  });

  constructor(private readonly data: PhraseData) {}

  /** Every phrase in the post, by first token and then longest first. */
  matches(text: string, tokens: readonly Span[]): PhraseMatch[] {
    const { data, hashes } = this;
    const slots = this.words.slotsOf(text, tokens);
    const matches: PhraseMatch[] = [];
    // Walks backwards and shortest first, so that one reversal gives the order.
    for (let first = tokens.length - 1; first >= 0; first--) {
      let node = this.roots[slots[first]];
      let place = mix(0, hashes[2 * slots[first]]);
      let check = mix(0, hashes[2 * slots[first] + 1]);
      for (let last = first; ; ) {
        if (node > 1) matches.push({ first, last, lists: data.sets[node >> 1] });
        if (!(node & 1) || ++last === tokens.length) break;
        place = mix(place, hashes[2 * slots[last]]);
        check = mix(check, hashes[2 * slots[last] + 1]);
        node = findNode(data, place, check);
      }
    }
    return matches.reverse();
  }
}

/** The leftmost-longest matches that do not overlap. */
export function longestMatches(matches: readonly PhraseMatch[]): PhraseMatch[] {
  let free = 0;
  return matches.filter(({ first, last }) => {
    if (first < free) return false;
    free = last + 1;
    return true;
  });
}
