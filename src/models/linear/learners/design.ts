import type { Block } from "../../../core/wasm/heap.ts";
import type { ThreadPool } from "../../../core/wasm/thread-pool.ts";
import type { Bags } from "./bags.ts";
import type { Layout } from "./layout.ts";
import { Ragged } from "./ragged.ts";

/** A corpus as a sparse matrix from weights to its tokens' scores (see kernels/design.ts). */
export class Design {
  readonly address: number;
  readonly tokenCount: number;
  /** Each sentence's first token, then the number of tokens. */
  readonly starts: Block<Int32Array>;
  /** A row for each bag. */
  readonly scores: Block<Float32Array>;
  private readonly rows: Ragged;
  private readonly cells: Ragged;
  private readonly scaled: Ragged;
  private readonly window: Ragged;
  private readonly wordChunks: [number, number][];

  constructor(
    private readonly pool: ThreadPool,
    { starts, offsets, attributes, scaled, windows, reach }: Bags,
    readonly layout: Layout,
    private readonly stride: number,
  ) {
    const { heap } = pool;
    const bagCount = offsets.length - 1;
    const { rows, cells } = layout;
    const scaledRows: number[] = [];
    for (let at = 0; at < scaled.length; at += 3)
      if (rows[scaled[at + 1]] >= 0) scaledRows.push(scaled[at], rows[scaled[at + 1]], scaled[at + 2]);
    this.tokenCount = starts[starts.length - 1];
    this.starts = heap.copy(starts);
    this.scores = heap.floats(bagCount * stride);
    // The range of an attribute without a row is empty, and so is that of an empty bag.
    this.rows = Ragged.ofRanges(
      heap,
      offsets,
      attributes,
      rows,
      rows.map((row) => (row < 0 ? row : row + 1)),
    );
    this.cells = Ragged.ofRanges(heap, offsets, attributes, cells, cells.subarray(1));
    this.scaled = Ragged.ofTriples(heap, bagCount, scaledRows);
    const bags = new Int32Array(bagCount).map((_, bag) => bag);
    this.window = Ragged.ofRanges(
      heap,
      new Int32Array(this.tokenCount + 1).map((_, token) => token * reach),
      windows,
      bags,
      bags.map((bag) => (offsets[bag] < offsets[bag + 1] ? bag + 1 : bag)),
    );
    this.wordChunks = this.rows.chunks(this.tokenCount);
    const lists = [this.rows, this.cells, this.scaled, this.window].map(({ address }) => address);
    const fields = [
      4 * stride,
      4 * layout.rowsStart,
      4 * layout.cellsStart,
      heap.copy(layout.cellTags).address,
      ...lists,
      this.cells.owners().address,
    ];
    this.address = heap.copy(Int32Array.from(fields)).address;
  }

  get sentenceCount(): number {
    return this.starts.length - 1;
  }

  get longestSentence(): number {
    return this.starts.view.reduce(
      (longest, start, index, starts) => Math.max(longest, start - (starts[index - 1] ?? 0)),
      0,
    );
  }

  scoreWords(weights: number): void {
    this.pool.run(
      "scoreBags",
      this.wordChunks.map(([from, to]) => [this.address, weights, this.scores.address, from, to, 0]),
    );
  }

  scoreTokens(weights: number): void {
    this.scoreWords(weights);
    this.pool.run("scoreBags", [[this.address, weights, this.scores.address, 0, this.tokenCount, 1]]);
  }

  /**
   * The matrix's transpose: a function that carries the tokens' rows of `scores` back to the weights, transitions aside.
   * Each weight is summed by one call, in one order, so threads need no copies and cannot change the result.
   */
  transpose(): (gradient: Block<Float32Array>) => void {
    const { pool, layout, scores } = this;
    const summing = (lists: Ragged, first: number, adding: number): ((out: number) => void) => {
      const chunks = adding && lists.isEmpty ? [] : lists.chunks(first);
      return (out) =>
        pool.run(
          "sumLists",
          chunks.map(([from, to]) => [lists.address, scores.address, 4 * this.stride, out, from, to, adding]),
        );
    };
    const toWords = summing(this.window.transposed(this.rows.count), this.tokenCount, 0);
    const toRows = summing(this.rows.transposed(layout.rowCount), 0, 0);
    const toScaledRows = summing(this.scaled.transposed(layout.rowCount), 0, 1);
    const cellBags = this.cells.transposed(layout.cellTags.length);
    const owners = cellBags.owners();
    const cellChunks = cellBags.chunks();
    return (gradient) => {
      toWords(scores.address);
      toRows(gradient.addressOf(layout.rowsStart));
      toScaledRows(gradient.addressOf(layout.rowsStart));
      const out = gradient.addressOf(layout.cellsStart);
      pool.run(
        "sumCells",
        cellChunks.map(([from, to]) => [this.address, cellBags.address, owners.address, scores.address, out, from, to]),
      );
    };
  }
}
