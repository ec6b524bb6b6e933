// Finds listed phrases in a post. phrase-index.ts stores the lists, phrase-trie.ts opens them for the kernels,
// spellings.ts finds the words that a typo may stand for, and vocabulary.ts keeps what is known of each distinct word.

import type { TokenizedDocument } from "../document.ts";
import { hashString, mix } from "../util/hash.ts";
import type { Block } from "../wasm/heap.ts";
import { CHECK_SEED, hashWord, type PhraseData } from "./phrase-index.ts";
import { PhraseTrie } from "./phrase-trie.ts";
import { correctionsOf } from "./spellings.ts";
import type { WordSlots } from "./vocabulary.ts";

/** Tokens `first` to `last` are a phrase in each of `lists`. */
export interface PhraseMatch {
  first: number;
  last: number;
  lists: number[];
}

export class PhraseMatcher {
  private readonly trie: PhraseTrie;
  /** For each cached word: its two hashes, and its node as the first word of a phrase, or -1 until that is sought. */
  private words: Block<Int32Array>;
  /** A post's slots, followed by the kernel's work space. */
  private post: Block<Int32Array>;
  private found: Block<Int32Array>;
  /** For each cached word: the two hashes of every listed word that it may misspell, and whether it is a common word. */
  private readonly corrections: number[][] = [];
  private readonly common: boolean[] = [];

  /** A word that `isCommon` is never taken, on its own, for a misspelt name: `apply` is not `Apple`. */
  constructor(
    private readonly data: PhraseData,
    private readonly vocabulary: WordSlots,
    isCommon: (word: string) => boolean = () => false,
  ) {
    this.trie = new PhraseTrie(data);
    const { heap } = this.trie;
    this.words = heap.integers(3 * 1024);
    this.post = heap.integers(512);
    this.found = heap.integers(3 * 64);
    vocabulary.listen((slot, formOf) => {
      const form = formOf();
      this.learn(slot, hashString(form), hashString(form, CHECK_SEED));
      if (!data.spellings) return;
      this.corrections[slot] = [];
      const listed = correctionsOf(data.spellings, form);
      for (const [index, correction] of listed.entries()) hashWord(correction, this.corrections[slot], index);
      this.common[slot] = listed.length > 0 && isCommon(form);
    });
  }

  /** Keeps the two hashes of the match form of a word that has taken a slot. */
  learn(slot: number, place: number, check: number): void {
    if (3 * slot + 3 > this.words.length) this.words = this.trie.heap.grown(this.words, 12 * slot);
    const words = this.words.view;
    words[3 * slot] = place;
    words[3 * slot + 1] = check;
    words[3 * slot + 2] = -1;
  }

  /** Every phrase in the post, by first token, then longest first, then exact before misspelt. */
  matches(sentence: { document: TokenizedDocument }): PhraseMatch[] {
    const { data } = this;
    const { tokens } = sentence.document;
    const slots = this.vocabulary.slotsOf(sentence);
    const count = this.search(slots, tokens.length);
    const found = this.found.view;
    const matches: PhraseMatch[] = [];
    for (let at = 3 * count - 3; at >= 0; at -= 3) {
      matches.push({ first: found[at], last: found[at + 1], lists: data.sets[found[at + 2]] });
    }
    if (!data.spellings) return matches;
    return matches.concat(this.misspelt(slots, tokens.length)).sort((a, b) => a.first - b.first || b.last - a.last);
  }

  /** Fills `found`, and returns the number of phrases. */
  private search(slots: Int32Array, length: number): number {
    const { heap, address } = this.trie;
    if (5 * length + 2 > this.post.length) this.post = heap.atLeast(this.post, 5 * length + 2);
    const { words, post, found } = this;
    const { view } = post;
    for (let token = 0; token < length; token++) view[token] = slots[token];
    const room = (found.length / 3) | 0;
    const count = heap.kernels.matchPhrases(
      address,
      words.address,
      post.address,
      length,
      post.addressOf(length),
      found.address,
      room,
    );
    if (count <= room) return count;
    this.found = heap.atLeast(found, 3 * count);
    return this.search(slots, length);
  }

  /** The phrases that match once exactly one word is corrected. */
  private misspelt(slots: Int32Array, length: number): PhraseMatch[] {
    const { data, trie } = this;
    const words = this.words.view;
    const matches: PhraseMatch[] = [];
    // Goes on from the node (place, check), which is the tokens from `first` to before `last`.
    const walk = (first: number, last: number, place: number, check: number, corrected: boolean): void => {
      const slot = slots[last];
      const step = (placeHash: number, checkHash: number, nowCorrected: boolean): void => {
        const nextPlace = mix(place, placeHash);
        const nextCheck = mix(check, checkHash);
        const node = trie.find(nextPlace, nextCheck);
        if (node > 1 && nowCorrected && (first < last || !this.common[slot])) {
          matches.push({ first, last, lists: data.sets[node >> 1] });
        }
        if (node & 1 && last + 1 < length) walk(first, last + 1, nextPlace, nextCheck, nowCorrected);
      };
      step(words[3 * slot], words[3 * slot + 1], corrected);
      const others = this.corrections[slot];
      for (let at = 0; !corrected && at < others.length; at += 2) step(others[at], others[at + 1], true);
    };
    for (let first = 0; first < length; first++) walk(first, first, 0, 0, false);
    return matches;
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
