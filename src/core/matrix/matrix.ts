// Dense matrices for classifiers and word vectors: checked here, standardised in scaling.ts, multiplied in panels.ts.

import { MixtagError } from "../errors.ts";
import { mix } from "../util/hash.ts";

/** `values` holds one row after another. */
export interface Matrix {
  rows: number;
  columns: number;
  values: Float32Array;
}

/** A matrix, or an array of rows. */
export type Rows = Matrix | readonly ArrayLike<number>[];

/** Squares of larger values, summed over a row, would overflow 32-bit floats. */
const LARGEST_VALUE = 1e12;

export function zeros(rows: number, columns: number): Matrix {
  return { rows, columns, values: new Float32Array(rows * columns) };
}

export function rowOf({ columns, values }: Matrix, row: number): Float32Array {
  return values.subarray(row * columns, (row + 1) * columns);
}

function stack(rows: readonly ArrayLike<number>[]): Matrix {
  const matrix = zeros(rows.length, rows[0]?.length ?? 0);
  for (const [index, row] of rows.entries()) {
    if (row.length !== matrix.columns) {
      const cause = `Row ${index} has ${row.length} values, and row 0 has ${matrix.columns}.`;
      throw new MixtagError("input", cause, "Give every row the same length.");
    }
    matrix.values.set(row, index * matrix.columns);
  }
  return matrix;
}

/** Checks every value and the shape, which must have `fitted` columns if that is given. */
export function toMatrix(input: Rows, fitted?: number): Matrix {
  const matrix = "columns" in input ? input : stack(input);
  const { rows, columns, values } = matrix;
  if (values.length !== rows * columns) {
    throw new MixtagError(
      "input",
      `A ${rows} × ${columns} matrix cannot hold ${values.length} values.`,
      "Correct its shape.",
    );
  }
  if (rows > 0 && columns !== (fitted ?? columns)) {
    throw new MixtagError(
      "input",
      `The rows have ${columns} columns, and it was fitted on ${fitted}.`,
      "Give the same features.",
    );
  }
  for (let at = 0; at < values.length; at++) {
    if (Math.abs(values[at]) <= LARGEST_VALUE) continue;
    const cause = `Row ${Math.floor(at / columns)}, column ${at % columns} is ${values[at]}.`;
    throw new MixtagError("input", cause, "Fill in missing values, and keep all within ±1e12.");
  }
  return matrix;
}

export function selectColumns({ rows, columns, values }: Matrix, picks: readonly number[]): Matrix {
  const selected = zeros(rows, picks.length);
  for (let row = 0, at = 0; row < rows; row++) {
    for (const pick of picks) selected.values[at++] = values[row * columns + pick];
  }
  return selected;
}

export function selectRows({ columns, values }: Matrix, picks: ArrayLike<number>): Matrix {
  const selected = zeros(picks.length, columns);
  for (let row = 0, at = 0; row < picks.length; row++) {
    for (let column = 0; column < columns; column++) selected.values[at++] = values[picks[row] * columns + column];
  }
  return selected;
}

/** Groups equal rows (with equal `labels`, if given): `firsts` has one row of each group, `groups` each row's group. */
export function groupRows(
  { rows, columns, values }: Matrix,
  labels?: Int32Array,
): { firsts: number[]; groups: Int32Array } {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * rows + 1))).fill(-1);
  const firsts: number[] = [];
  const groups = new Int32Array(rows);
  const same = (row: number, other: number): boolean => {
    for (let at = 0; at < columns; at++) if (bits[row * columns + at] !== bits[other * columns + at]) return false;
    return labels?.[row] === labels?.[other];
  };
  for (let row = 0; row < rows; row++) {
    let hash = labels ? labels[row] : 0;
    for (let at = row * columns; at < (row + 1) * columns; at++) hash = mix(hash, bits[at]);
    let slot = mix(hash, columns) & (slots.length - 1);
    while (slots[slot] >= 0 && !same(row, firsts[slots[slot]])) slot = (slot + 1) & (slots.length - 1);
    if (slots[slot] < 0) slots[slot] = firsts.push(row) - 1;
    groups[row] = slots[slot];
  }
  return { firsts, groups };
}

/** The index of the first largest of `length` values from `start`, counted from there. */
export function argmax(values: ArrayLike<number>, start: number, length: number): number {
  let best = 0;
  for (let at = 1; at < length; at++) if (values[start + at] > values[start + best]) best = at;
  return best;
}
