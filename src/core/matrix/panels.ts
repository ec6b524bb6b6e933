// Points in panels of eight, the layout that kernels/panels.ts describes.

import { type Block, Heap } from "../wasm/heap.ts";
import type { Kernels } from "../wasm/kernels.ts";
import { type Matrix, rowOf, zeros } from "./matrix.ts";

type Cross = Kernels["crossProducts" | "crossDistances"];

/** Rounds up to whole panels. */
export function panelled(points: number): number {
  return (points + 7) & ~7;
}

/** The rows of a matrix as points in panels. */
export function packPanels(heap: Heap, { rows, columns, values }: Matrix): Block<Float32Array> {
  const block = heap.floats(panelled(rows) * columns);
  const { view } = block;
  for (let row = 0; row < rows; row++) {
    const start = (row & ~7) * columns + (row & 7);
    for (let column = 0; column < columns; column++) view[start + 8 * column] = values[row * columns + column];
  }
  return block;
}

const BATCH = 8;

/** Compares any number of rows with fixed points, a few rows at a time. */
export class PointTable {
  /** The length of one row's results. */
  readonly width: number;
  readonly results: Block<Float32Array>;
  private readonly panels: Block<Float32Array>;
  private readonly batch: Block<Float32Array>;

  constructor(
    heap: Heap,
    points: Matrix,
    private readonly compare: Cross,
  ) {
    this.width = panelled(points.rows);
    this.panels = packPanels(heap, points);
    this.batch = heap.floats(BATCH * points.columns);
    // `nextBelow` may read a panel past the end.
    this.results = heap.floats(BATCH * this.width + 8);
  }

  /** Calls `visit` for each row, with the index in `results` at which its comparisons start. */
  each({ rows, columns, values }: Matrix, visit: (row: number, start: number) => void): void {
    for (let first = 0; first < rows; first += BATCH) {
      const count = Math.min(BATCH, rows - first);
      this.batch.view.set(values.subarray(first * columns, (first + count) * columns));
      this.compare(
        this.results.address,
        this.batch.address,
        (count + 3) & ~3,
        this.panels.address,
        this.width,
        columns,
      );
      for (let row = 0; row < count; row++) visit(first + row, row * this.width);
    }
  }
}

/** rows × pointsᵀ */
export function product(rows: Matrix, points: Matrix): Matrix {
  const heap = new Heap();
  const table = new PointTable(heap, points, heap.kernels.crossProducts);
  const result = zeros(rows.rows, points.rows);
  table.each(rows, (row, start) => rowOf(result, row).set(table.results.view.subarray(start, start + points.rows)));
  return result;
}
