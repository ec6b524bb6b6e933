import type { Span } from "../document.ts";
import { HASH_START, hashStep } from "../util/hash.ts";

/**
 * Gives each distinct word a slot, so that work on it is done once. Words are known by a 64-bit hash: no string is cut
 * or kept. When full the cache starts again, which bounds memory and costs little, since common words return at once.
 */
export class WordCache {
  /** Slots in use. */
  size = 0;
  /** Open addressing; an entry is two hashes and its slot + 1. */
  private table = new Int32Array(3 * 1024);
  private slots = new Int32Array(64);

  /**
   * `prepare` is called for a word when it takes a slot. Slots count up from 0, and pass `capacity` only for one post
   * with more distinct words than that. `standIn` may give a word to read in place of a token.
   */
  constructor(
    private readonly capacity: number,
    private readonly prepare: (word: string, slot: number) => void,
    private readonly standIn?: (text: string, token: Span) => string | undefined,
  ) {}

  /** The slot of each token. The array may be longer than the tokens, and is reused by the next call. */
  slotsOf(text: string, tokens: readonly Span[]): Int32Array {
    if (this.size + tokens.length > this.capacity) {
      this.table.fill(0);
      this.size = 0;
    }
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
    const entry = this.find(low, high);
    if (this.table[entry + 2] !== 0) return this.table[entry + 2] - 1;
    const slot = this.size++;
    this.table[entry] = low;
    this.table[entry + 1] = high;
    this.table[entry + 2] = slot + 1;
    if (6 * this.size > this.table.length) this.grow();
    this.prepare(text.slice(start, end), slot);
    return slot;
  }

  /** The entry that holds these hashes, or the empty one where they belong. */
  private find(low: number, high: number): number {
    const { table } = this;
    const mask = table.length / 3 - 1;
    for (let place = (low ^ (high >>> 9)) & mask; ; place = (place + 1) & mask) {
      const entry = 3 * place;
      if (table[entry + 2] === 0 || (table[entry] === low && table[entry + 1] === high)) return entry;
    }
  }

  private grow(): void {
    const old = this.table;
    this.table = new Int32Array(4 * old.length);
    for (let entry = 0; entry < old.length; entry += 3) {
      if (old[entry + 2] === 0) continue;
      const moved = this.find(old[entry], old[entry + 1]);
      for (let field = 0; field < 3; field++) this.table[moved + field] = old[entry + field];
    }
  }
}
