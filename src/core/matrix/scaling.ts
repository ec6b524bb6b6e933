import { type Matrix, type Rows, toMatrix, zeros } from "./matrix.ts";

/** Maps a column's value x to (x − mean) × factor. */
export interface Scaling {
  means: Float64Array;
  factors: Float64Array;
}

/** Each column's mean and population variance, with rows counted by `weights` if given. */
export function moments(
  { rows, columns, values }: Matrix,
  weights?: ArrayLike<number>,
): { means: Float64Array; variances: Float64Array } {
  const means = new Float64Array(columns);
  const variances = new Float64Array(columns);
  // Welford's recurrence, under which a constant column's variance is exactly 0.
  let total = 0;
  for (let row = 0; row < rows; row++) {
    const weight = weights ? weights[row] : 1;
    total += weight;
    const share = weight / total;
    for (let column = 0; column < columns; column++) {
      const deviation = values[row * columns + column] - means[column];
      means[column] += deviation * share;
      variances[column] += weight * (1 - share) * deviation * deviation;
    }
  }
  return { means, variances: variances.map((sum) => sum / (total || 1)) };
}

/** The scaling that gives these rows zero mean and unit variance. A constant column is only centred. */
export function standardScaling(rows: Rows): Scaling {
  const { means, variances } = moments(toMatrix(rows));
  // A spread within the rounding error of 32-bit values is none.
  return {
    means,
    factors: variances.map((variance, column) =>
      variance > (1e-7 * means[column]) ** 2 ? 1 / Math.sqrt(variance) : 1,
    ),
  };
}

export function applyScaling(input: Rows, { means, factors }: Scaling): Matrix {
  const { rows, columns, values } = toMatrix(input, means.length);
  const scaled = zeros(rows, columns);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at++)
      scaled.values[at] = (values[at] - means[column]) * factors[column];
  }
  return scaled;
}
