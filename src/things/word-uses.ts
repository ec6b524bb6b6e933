// How often posts use, in lower case and as no name, the words that a model has doubtfully taken for names.

import type { Document } from "../core/document.ts";
import { HASH_START, hashEnd, hashStep, hashString } from "../core/util/hash.ts";

const MOST_WORDS = 100_000;
const [SPACE, HASH_SIGN, LOWER_CASE_A] = [32, 35, 97];
/** What may follow a word without a space: `!`, `,`, `.` and `?`. */
const isStop = (unit: number): boolean => unit === 33 || unit === 44 || unit === 46 || unit === 63;
/** As an address does, after its dot. */
const goesOn = (text: string, at: number): boolean => at < text.length && text.charCodeAt(at) >= LOWER_CASE_A;

export class WordUses {
  private size = 0;
  /** Open addressing; an entry is a word's hash and its count. Every word of every post is looked up here. */
  private table = new Int32Array(2 * 1024);

  /** Counts a word from now on. */
  watch(word: string): void {
    const hash = hashString(word.toLowerCase());
    if (this.size === MOST_WORDS || this.table[this.entryOf(hash)] !== 0) return;
    this.table[this.entryOf(hash)] = hash;
    if (4 * ++this.size <= this.table.length) return;
    const old = this.table;
    this.table = new Int32Array(2 * old.length);
    for (let at = 0; at < old.length; at += 2)
      if (old[at] !== 0) this.table.set(old.subarray(at, at + 2), this.entryOf(old[at]));
  }

  of(word: string): number {
    return this.table[this.entryOf(hashString(word.toLowerCase())) + 1];
  }

  /** Counts the words outside a post's names, hashing them where they stand. */
  count({ text, entities = [] }: Document): void {
    for (let start = 0, end = 0, next = 0; start < text.length; start = end + 1) {
      if (text.charCodeAt(start) === HASH_SIGN) start++;
      let hash = HASH_START;
      for (end = start; end < text.length; end++) {
        const unit = text.charCodeAt(end);
        if (unit <= SPACE || (isStop(unit) && !goesOn(text, end + 1))) break;
        hash = hashStep(hash, unit);
      }
      if (end === start || text.charCodeAt(start) < LOWER_CASE_A) continue;
      while (next < entities.length && entities[next].end <= start) next++;
      if (next < entities.length && entities[next].start < end) continue;
      const entry = this.entryOf(hashEnd(hash, end - start));
      if (this.table[entry] !== 0) this.table[entry + 1]++;
    }
  }

  /** The entry that holds a hash, or the empty one where it belongs. */
  private entryOf(hash: number): number {
    const { table } = this;
    const mask = table.length - 2;
    let entry = hash & mask;
    while (table[entry] !== 0 && table[entry] !== hash) entry = (entry + 2) & mask;
    return entry;
  }
}
