// Finds listed phrases in a post. phrase-index.ts stores the lists, spellings.ts finds the words that a typo may stand
// for, and vocabulary.ts keeps what is known of each distinct word.

import type { TokenizedDocument } from "../document.ts";
import { hashString, mix } from "../util/hash.ts";
import { CHECK_SEED, findNode, hashWord, type PhraseData } from "./phrase-index.ts";
import { correctionsOf } from "./spellings.ts";
import type { WordSlots } from "./vocabulary.ts";

/** Tokens `first` to `last` are a phrase in each of `lists`. */
export interface PhraseMatch {
  first: number;
  last: number;
  lists: number[];
}

export class PhraseMatcher {
  /** For each cached word: its two hashes, and its node as the first word of a phrase. */
  private readonly hashes: number[] = [0, 0];
  private readonly roots: number[] = [0];
  /** For each cached word: the two hashes of every listed word that it may misspell, and whether it is a common word. */
  private readonly corrections: number[][] = [];
  private readonly common: boolean[] = [];

  /** A word that `isCommon` is never taken, on its own, for a misspelt name: `apply` is not `Apple`. */
  constructor(
    private readonly data: PhraseData,
    private readonly vocabulary: WordSlots,
    isCommon: (word: string) => boolean = () => false,
  ) {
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
    this.hashes[2 * slot] = place;
    this.hashes[2 * slot + 1] = check;
    this.roots[slot] = findNode(this.data, mix(0, place), mix(0, check));
  }

  /** Every phrase in the post, by first token, then longest first, then exact before misspelt. */
  matches(sentence: { document: TokenizedDocument }): PhraseMatch[] {
    const { data, hashes } = this;
    const { tokens } = sentence.document;
    const slots = this.vocabulary.slotsOf(sentence);
    const matches: PhraseMatch[] = [];
    // Walks backwards and shortest first, so that one reversal gives the order.
    for (let first = tokens.length - 1; first >= 0; first--) {
      let node = this.roots[slots[first]];
      if (node === 0) continue;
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
    matches.reverse();
    if (!data.spellings) return matches;
    return matches.concat(this.misspelt(slots, tokens.length)).sort((a, b) => a.first - b.first || b.last - a.last);
  }

  /** The phrases that match once exactly one word is corrected. */
  private misspelt(slots: Int32Array, length: number): PhraseMatch[] {
    const { data, hashes } = this;
    const matches: PhraseMatch[] = [];
    // Goes on from the node (place, check), which is the tokens from `first` to before `last`.
    const walk = (first: number, last: number, place: number, check: number, corrected: boolean): void => {
      const slot = slots[last];
      const step = (placeHash: number, checkHash: number, nowCorrected: boolean): void => {
        const nextPlace = mix(place, placeHash);
        const nextCheck = mix(check, checkHash);
        const node = findNode(data, nextPlace, nextCheck);
        if (node > 1 && nowCorrected && (first < last || !this.common[slot])) {
          matches.push({ first, last, lists: data.sets[node >> 1] });
        }
        if (node & 1 && last + 1 < length) walk(first, last + 1, nextPlace, nextCheck, nowCorrected);
      };
      step(hashes[2 * slot], hashes[2 * slot + 1], corrected);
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
