import type { Span } from "../document.ts";
import { HASH_START, hashStep } from "../util/hash.ts";

/** Set in an entry whose word has come again since the last sweep. */
const REUSED = 1 << 30;

/**
 * Gives each distinct word a slot, so that work on it is done once. Words are known by a 64-bit hash: no string is cut
 * or kept. A full cache forgets the words that have not come again since it was last full, which are most of them.
 */
export class WordCache {
  /** Slots in use. */
  private size = 0;
  /** Those of forgotten words. Without any, the slots in use are the first `size`. */
  private free: number[] = [];
  /** Open addressing; an entry is two hashes and its slot + 1. */
  private table = new Int32Array(3 * 1024);
  private mask = 1023;
  private slots = new Int32Array(64);

  /**
   * `prepare` is called for a word when it takes a slot, which may have been another's. New slots count up from 0, and
   * pass `capacity` only for one post with more tokens than that, which empties the cache. `standIn` may give a word to
   * read in place of a token.
   */
  constructor(
    private readonly capacity: number,
    private readonly prepare: (word: string, slot: number) => void,
    private readonly standIn?: (text: string, token: Span) => string | undefined,
  ) {}

  /** The slot of each token. The array may be longer than the tokens, and is reused by the next call. */
  slotsOf(text: string, tokens: readonly Span[]): Int32Array {
    if (this.size + tokens.length > this.capacity) this.sweep((3 * this.capacity) / 4 - tokens.length);
    if (tokens.length > this.slots.length) this.slots = new Int32Array(2 * tokens.length);
    for (let index = 0; index < tokens.length; index++) {
      const token = tokens[index];
      const other = this.standIn?.(text, token);
      this.slots[index] = other ? this.slotOf(other, 0, other.length) : this.slotOf(text, token.start, token.end);
    }
    return this.slots;
  }

  private slotOf(text: string, start: number, end: number): number {
    let low = HASH_START;
    let high = end - start;
    for (let at = start; at < end; at++) {
      const unit = text.charCodeAt(at);
      low = hashStep(low, unit);
      high = Math.imul(high + unit, 0x9e3779b1) ^ (high >>> 15);
    }
    const { table } = this;
    const entry = this.find(low, high);
    const held = table[entry + 2];
    if (held !== 0) {
      table[entry + 2] = held | REUSED;
      return (held & ~REUSED) - 1;
    }
    const slot = this.free.pop() ?? this.size;
    table[entry] = low;
    table[entry + 1] = high;
    table[entry + 2] = slot + 1;
    if (5 * ++this.size > table.length) this.grow();
    this.prepare(text.slice(start, end), slot);
    return slot;
  }

  /** The entry that holds these hashes, or the empty one where they belong. */
  private find(low: number, high: number): number {
    const { table, mask } = this;
    for (let place = (low ^ (high >>> 9)) & mask; ; place = (place + 1) & mask) {
      const entry = 3 * place;
      if (table[entry + 2] === 0 || (table[entry] === low && table[entry + 1] === high)) return entry;
    }
  }

  private put(low: number, high: number, held: number): void {
    const entry = this.find(low, high);
    this.table[entry] = low;
    this.table[entry + 1] = high;
    this.table[entry + 2] = held;
  }

  private grow(): void {
    const old = this.table;
    this.table = new Int32Array(4 * old.length);
    this.mask = this.table.length / 3 - 1;
    for (let at = 0; at < old.length; at += 3) if (old[at + 2] !== 0) this.put(old[at], old[at + 1], old[at + 2]);
  }

  /** Keeps up to `most` of the words that came again. */
  private sweep(most: number): void {
    const old = this.table.slice();
    const isKept = new Uint8Array(Math.min(this.capacity, this.size + this.free.length));
    this.table.fill(0);
    this.size = 0;
    for (let at = 0; at < old.length && this.size < most; at += 3) {
      const slot = (old[at + 2] ^ REUSED) - 1;
      if (!(old[at + 2] & REUSED) || slot >= isKept.length) continue;
      this.put(old[at], old[at + 1], slot + 1);
      isKept[slot] = 1;
      this.size++;
    }
    this.free = [];
    for (let slot = isKept.length - 1; slot >= 0; slot--) if (!isKept[slot]) this.free.push(slot);
  }
}
