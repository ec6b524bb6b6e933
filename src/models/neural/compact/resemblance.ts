// How much words and names are like some known names, by their rows in the word table.
import { type Matrix, rowOf, zeros } from "../../../core/matrix/matrix.ts";
import { product } from "../../../core/matrix/panels.ts";
import { addScaled, normalise } from "../../../vectors/arithmetic.ts";
import { type Segment, wordsIn } from "./segments.ts";
import type { WordTable } from "./word-table.ts";

/** Words enough to estimate the rows' covariance. */
const SAMPLE = 3000;
/** Added to each variance, as a share of their mean. */
const RIDGE = 0.02;
/** The kernel is exp(SHARPNESS × cosine), so a few close names count for more than many distant ones. */
const SHARPNESS = 4;
const ROWS_AT_A_TIME = 2048;

/** The inverse of the covariance's Cholesky factor, which gives every direction the same spread. */
function whitener(covariance: Matrix): Matrix {
  const size = covariance.rows;
  const [factor, inverse] = [new Float64Array(size * size), zeros(size, size)];
  let ridge = 1e-9;
  for (let at = 0; at < size; at++) ridge += (RIDGE * covariance.values[at * size + at]) / size;
  for (let row = 0; row < size; row++) {
    const solved = rowOf(inverse, row);
    solved[row] = 1;
    for (let column = 0; column <= row; column++) {
      let rest = covariance.values[row * size + column];
      for (let at = 0; at < column; at++) rest -= factor[row * size + at] * factor[column * size + at];
      const value = column < row ? rest / factor[column * size + column] : Math.sqrt(rest + ridge);
      factor[row * size + column] = value;
      if (column < row) addScaled(solved, rowOf(inverse, column), -value);
      else for (let at = 0; at <= row; at++) solved[at] /= value;
    }
  }
  return inverse;
}

/**
 * Rows vary most in what tells the base's types apart, and a new type hides in the rest. So they are whitened before
 * they are compared.
 */
export class Resemblance {
  private readonly mean: Float32Array;
  private readonly whitener: Matrix;

  constructor(
    private readonly table: WordTable,
    vocabulary: readonly string[],
  ) {
    const step = Math.ceil(vocabulary.length / SAMPLE);
    const rows = vocabulary.flatMap((word, at) => (at % step === 0 && table.vectorOf(word)) || []);
    this.mean = new Float32Array(table.dimensions);
    for (const row of rows) addScaled(this.mean, row, 1 / rows.length);
    const centred = zeros(table.dimensions, Math.max(rows.length, 1));
    for (const [at, row] of rows.entries()) {
      for (let column = 0; column < row.length; column++)
        centred.values[column * rows.length + at] = row[column] - this.mean[column];
    }
    this.whitener = whitener(product(centred, centred));
  }

  /** A vector of length 1 for each segment, or of zeros if the table has none of its words. */
  vectorsOf(segments: readonly Segment[]): Matrix {
    const sums = zeros(segments.length, this.mean.length);
    for (const [row, segment] of segments.entries()) {
      for (const { key } of wordsIn(segment)) {
        const vector = this.table.vectorOf(key);
        if (vector) addScaled(addScaled(rowOf(sums, row), vector), this.mean, -1);
      }
    }
    const vectors = product(sums, this.whitener);
    for (let row = 0; row < vectors.rows; row++) normalise(rowOf(vectors, row));
    return vectors;
  }
}

/**
 * For each of some vectors, its mean kernel with the `known` ones, and the index of the nearest. Given the known ones
 * themselves, it leaves each out of its own mean.
 */
export function likenessOf(vectors: Matrix, known: Matrix): { likeness: number; nearest: number }[] {
  const results = [];
  const { columns } = vectors;
  for (let first = 0; first < vectors.rows; first += ROWS_AT_A_TIME) {
    const rows = Math.min(ROWS_AT_A_TIME, vectors.rows - first);
    const cosines = product({ rows, columns, values: vectors.values.subarray(first * columns) }, known);
    for (let row = 0; row < rows; row++) {
      const values = rowOf(cosines, row);
      const self = vectors === known ? first + row : -1;
      let [sum, nearest] = [0, 0];
      for (let at = 0; at < values.length; at++) {
        if (at !== self) sum += Math.exp(SHARPNESS * values[at]);
        if (values[at] > values[nearest]) nearest = at;
      }
      results.push({ likeness: sum / Math.max(known.rows - Number(self >= 0), 1), nearest });
    }
  }
  return results;
}
