import type { Block } from "../../../core/wasm/heap.ts";
import type { Kernels } from "../../../core/wasm/kernels.ts";
import type { Network } from "../network/network.ts";
import { addRow, emptyRows, setRow } from "./coded-rows.ts";
import type { CodedRows } from "./data.ts";
import type { Terms } from "./spelling.ts";

/** Added to the sum of a row's squared gradients, so that its first steps are small. */
const ADAGRAD_FLOOR = 0.01;

/** An embedding table in training. A word's row is a weighted sum of some of its rows, which Adagrad updates. */
export class LearntRows {
  /** [rows × the network's width] */
  readonly table: Block<Float32Array>;
  private readonly squares: Block<Float32Array>;
  private readonly kernels: Kernels;
  private readonly width: number;

  constructor(
    private readonly network: Network,
    rows: number,
  ) {
    const { heap } = network.pool;
    this.width = network.shape.width;
    this.table = heap.floats(rows * this.width);
    this.squares = heap.floats(rows);
    this.kernels = heap.kernels;
  }

  /** Starts the rows from `first` on at a stored model's values. */
  restore(stored: CodedRows, first = 0): void {
    for (const row of stored.scales.keys()) addRow(stored, row, 1, this.table.view, (first + row) * this.width);
  }

  /** `count` rows from `first` on, in eight bits. */
  stored(first: number, count: number): CodedRows {
    const rows = emptyRows(count, this.width, 8);
    for (let row = 0; row < count; row++) setRow(rows, row, this.table.view, (first + row) * this.width);
    return rows;
  }

  /** Adds the sum of `terms` to the network's word in `slot`. */
  addTo(slot: number, { address, count }: Terms): void {
    this.kernels.addTerms(this.network.embedded.addressOf(slot), this.table.address, this.width, address, count);
  }

  /** Updates the rows of `terms` from the gradient of the word in `slot`. */
  update(slot: number, { address, count }: Terms, rate: number): void {
    const { table, width, squares } = this;
    const gradient = this.network.embeddedGradient.addressOf(slot);
    this.kernels.learnTerms(gradient, table.address, width, address, count, squares.address, ADAGRAD_FLOOR, rate);
  }
}
