import { type Block, type Heap, padded } from "../../../core/wasm/heap.ts";

/** Posts laid end to end, a token to a row, with a row of zeros before and after each. */
export class Batch {
  /** Including the gaps; a multiple of four. */
  rows = 0;
  /** Distinct inputs, rounded up to a multiple of four. */
  words = 0;
  /** Each post's first row. */
  starts: number[] = [];
  lengths: readonly number[] = [];
  /** Each row's input, or -1 in a gap. */
  slots: Block<Int32Array>;
  /** The first row and length of each post, longest first, in fours. */
  posts: Block<Int32Array>;

  constructor(private readonly heap: Heap) {
    this.slots = heap.integers(0);
    this.posts = heap.integers(0);
  }

  /** `slots` gives each token's input; without it every token has its own. */
  arrange(lengths: readonly number[], words: number, slots?: readonly number[]): void {
    let row = 1;
    this.lengths = lengths;
    this.starts = lengths.map((length) => {
      row += length + 1;
      return row - length - 1;
    });
    this.rows = padded(row);
    this.words = padded(Math.max(words, 1));
    this.slots = this.heap.atLeast(this.slots, this.rows);
    this.posts = this.heap.atLeast(this.posts, 2 * padded(lengths.length));

    const rows = this.slots.view.fill(-1, 0, this.rows);
    let token = 0;
    for (const [post, start] of this.starts.entries()) {
      for (let at = start; at < start + lengths[post]; at++, token++) rows[at] = slots ? slots[token] : token;
    }
    const longestFirst = [...lengths.keys()].sort((a, b) => lengths[b] - lengths[a]);
    this.posts.view.fill(0).set(longestFirst.flatMap((post) => [this.starts[post], lengths[post]]));
  }
}
