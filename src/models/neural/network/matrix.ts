import type { Block, Heap } from "../../../core/wasm/heap.ts";

/** Rows of floats in a heap, `stride` bytes apart. */
export interface Rows {
  address: number;
  stride: number;
}

/** A matrix that grows to fit each batch. A spare row at either end lets a convolution look past its edges. */
export class Matrix implements Rows {
  readonly stride: number;
  private block: Block<Float32Array>;

  constructor(
    private readonly heap: Heap,
    readonly columns: number,
  ) {
    this.stride = 4 * columns;
    this.block = heap.floats(0);
  }

  get address(): number {
    return this.block.address + this.stride;
  }

  /** From the first row on. Any allocation may detach it. */
  get view(): Float32Array {
    return this.block.view.subarray(this.columns);
  }

  addressOf(row: number, column = 0): number {
    return this.address + row * this.stride + 4 * column;
  }

  /** The part that starts at a row and column. */
  from(row: number, column: number): Rows {
    return { address: this.addressOf(row, column), stride: this.stride };
  }

  /** Growing loses the contents. */
  reserve(rows: number): this {
    this.block = this.heap.atLeast(this.block, (rows + 2) * this.columns);
    return this;
  }
}
