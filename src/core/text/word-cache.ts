import type { Span } from "../document.ts";
import { lazy } from "../util/lazy.ts";
import { type Block, Heap } from "../wasm/heap.ts";
import { Characters } from "./characters.ts";

/** The kinds of token that may share one slot, as in kernels/word-cache.ts. */
export const ALIKE = { links: 1, handles: 2 } as const;
/** Fields of the kernel's `WordCache`. */
const WORDS = 2;
const SIZE = 5;
/** A cache of a larger capacity grows as it fills. */
const FIRST_ROOM = 40_000;

/**
 * Gives each distinct word a slot, so that work on it is done once. No string is cut or kept. A full cache forgets the
 * words that have not come again since it was last full, which are most of them. New slots count up from 0, and pass
 * `capacity` only for one post with more tokens than that, which empties the cache.
 */
export class Slots {
  /** The slot of each token that `find` was last given. */
  found: Block<Int32Array>;
  /** For each new word among them, the token (or its negated kind, if that is `alike`) and the slot. */
  added: Block<Int32Array>;
  private readonly characters: Characters;
  private readonly fields: Block<Int32Array>;
  /** Where the cells of the whole text would start, and the offsets of the part that is loaded. */
  private cells = 0;
  private from = 0;
  private to = 0;
  /** The words that the table can hold. */
  private room = -1;

  constructor(
    private readonly heap: Heap,
    private readonly capacity: number,
    private readonly alike = 0,
  ) {
    this.characters = new Characters(heap);
    this.fields = heap.integers(8);
    this.found = heap.integers(256);
    this.added = heap.integers(512);
  }

  /** Fills `found` and `added`, and returns the number of new words. */
  find(text: string, tokens: readonly Span[]): number {
    const { length } = tokens;
    if (length > this.found.length || this.fields.view[SIZE] + length > Math.min(this.room, this.capacity))
      this.makeRoom(length);
    const { view, address } = this.added;
    // Only the part of the text that the tokens cover is loaded. A caller's own tokens are not trusted to lie within it.
    let from = text.length;
    let to = 0;
    for (let token = 0; token < length; token++) {
      const start = Math.min(Math.max(tokens[token].start | 0, 0), text.length);
      const end = Math.min(Math.max(tokens[token].end | 0, start), text.length);
      view[2 * token] = start;
      view[2 * token + 1] = end;
      from = Math.min(from, start);
      to = Math.max(to, end);
    }
    this.cells = this.characters.load(text, from, to) - 4 * from;
    this.from = from;
    this.to = to;
    return this.heap.kernels.findSlots(this.fields.address, this.cells, address, length, this.found.address);
  }

  /** The address of the cells of one of those tokens, or 0 if it does not lie within the text. */
  cellsOf({ start, end }: Span): number {
    return start >= this.from && end <= this.to ? this.cells + 4 * (start | 0) : 0;
  }

  private makeRoom(tokens: number): void {
    const { heap, capacity, fields } = this;
    this.found = heap.atLeast(this.found, tokens);
    this.added = heap.atLeast(this.added, 2 * tokens);
    const size = fields.view[SIZE];
    const kept = size + tokens > capacity ? 0 : size;
    // A table is only swept once it has room for the capacity. Until then, the slots in use are the first `size`.
    if (kept + tokens > this.room || (kept < size && this.room < capacity)) {
      this.room = Math.max(Math.min(capacity, Math.max(FIRST_ROOM, 4 * (size + tokens))), this.found.length);
      const entries = 2 ** Math.ceil(Math.log2(1.5 * this.room));
      const [table, words, free] = [3 * entries, 2 * this.room, this.room].map((count) => heap.integers(count).address);
      const oldWords = fields.view[WORDS];
      fields.view.set([table, entries - 1, words, free, this.alike, 0, 0]);
      heap.kernels.restoreWords(fields.address, oldWords, kept);
    } else if (size + tokens > capacity) {
      heap.kernels.sweepWords(fields.address, capacity, (3 * capacity) / 4 - tokens);
    }
  }
}

/** `Slots` for a caller that works on words as strings. */
export class WordCache {
  private readonly slots: () => Slots;

  /** `prepare` is called for a word when it takes a slot, which may have been another's. */
  constructor(
    capacity: number,
    private readonly prepare: (word: string, slot: number) => void,
  ) {
    this.slots = lazy(() => new Slots(new Heap(), capacity));
  }

  /** The slot of each token, in order. The array may be longer than the tokens, and is reused by the next call. */
  slotsOf(text: string, tokens: readonly Span[]): Int32Array {
    const slots = this.slots();
    const count = slots.find(text, tokens);
    const added = slots.added.view;
    for (let at = 0; at < 2 * count; at += 2) {
      const token = tokens[added[at]];
      this.prepare(text.slice(token.start, token.end), added[at + 1]);
    }
    return slots.found.view;
  }
}
