import type { Matrix } from "../../../core/matrix/matrix.ts";
import type { Block, Heap } from "../../../core/wasm/heap.ts";

/** One column's samples in order of value, as kernels/trees.ts reads them. */
export interface SortedColumn {
  /** Each sample's place in the order. */
  positions: Block<Int32Array>;
  /** For each position: the value, and the sample's number as an integer. */
  sorted: Block<Float32Array>;
  /** How many distinct values there are, each sample's, and the last position with each. */
  levels: number;
  levelOf: Block<Int32Array>;
  ends: Block<Int32Array>;
}

/** One pass of a radix sort, on the 11 bits from `shift`. */
function sortByDigit(keys: Int32Array, order: Int32Array, shift: number): Int32Array {
  const starts = new Int32Array(2049);
  const sorted = new Int32Array(order.length);
  for (let at = 0; at < keys.length; at++) starts[((keys[at] >>> shift) & 2047) + 1]++;
  for (let digit = 0; digit < 2048; digit++) starts[digit + 1] += starts[digit];
  for (let at = 0; at < order.length; at++) sorted[starts[(keys[order[at]] >>> shift) & 2047]++] = order[at];
  return sorted;
}

export function sortColumn(heap: Heap, { rows, columns, values }: Matrix, column: number): SortedColumn {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const keys = new Int32Array(rows);
  let order: Int32Array = new Int32Array(rows);
  for (let row = 0; row < rows; row++) {
    // With these bits flipped, floats sort as unsigned integers.
    const value = bits[row * columns + column];
    keys[row] = value ^ ((value >> 31) | (1 << 31));
    order[row] = row;
  }
  for (let shift = 0; shift < 32; shift += 11) order = sortByDigit(keys, order, shift);

  const blocks = {
    positions: heap.integers(rows),
    sorted: heap.floats(2 * rows),
    levelOf: heap.integers(rows),
    ends: heap.integers(rows),
  };
  const [positions, levelOf, ends] = [blocks.positions.view, blocks.levelOf.view, blocks.ends.view];
  const sorted = blocks.sorted.view;
  const sortedSamples = new Int32Array(sorted.buffer, sorted.byteOffset, sorted.length);
  let level = 0;
  for (let position = 0; position < rows; position++) {
    const sample = order[position];
    sorted[2 * position] = values[sample * columns + column];
    sortedSamples[2 * position + 1] = sample;
    if (position > 0 && sorted[2 * position] > sorted[2 * position - 2]) level++;
    positions[sample] = position;
    levelOf[sample] = level;
    ends[level] = position;
  }
  return { ...blocks, levels: level + 1 };
}
