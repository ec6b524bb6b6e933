import { type Matrix, rowOf, zeros } from "../core/matrix/matrix.ts";
import { product } from "../core/matrix/panels.ts";
import { moments } from "../core/matrix/scaling.ts";
import { seededRandom } from "../core/util/random.ts";
import { addScaled, dot, normalise } from "./arithmetic.ts";
import { WordVectors } from "./vectors.ts";

/** The axes are those of the commonest words, which is what posts are made of. */
const SAMPLED_WORDS = 20_000;
const ITERATIONS = 12;

/** Gram-Schmidt on the rows, in place. A row that depends on those before it becomes zero. */
function orthonormalise(matrix: Matrix): Matrix {
  for (let index = 0; index < matrix.rows; index++) {
    const row = normalise(rowOf(matrix, index));
    for (let earlier = 0; earlier < index; earlier++)
      addScaled(row, rowOf(matrix, earlier), -dot(row, rowOf(matrix, earlier)));
    if (dot(row, row) < 1e-9) row.fill(0);
    normalise(row);
  }
  return matrix;
}

/** Projects onto the principal components, found by subspace iteration. Narrower vectors come back unchanged. */
export function reduceVectors(vectors: WordVectors, dimensions: number): WordVectors {
  const { words, dimensions: columns, values } = vectors;
  if (dimensions >= columns || words.length === 0)
    return words.length ? vectors : new WordVectors([], Math.min(dimensions, columns), values);
  const rows = Math.min(words.length, SAMPLED_WORDS);
  const { means } = moments({ rows, columns, values });
  const centred = zeros(columns, rows);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++)
      centred.values[column * rows + row] = values[row * columns + column] - means[column];
  }
  const covariance = product(centred, centred);
  const random = seededRandom(0);
  let axes = zeros(dimensions, columns);
  axes.values = axes.values.map(() => random() - 0.5);
  for (let iteration = 0; iteration < ITERATIONS; iteration++) axes = orthonormalise(product(axes, covariance));

  const reduced = product({ rows: words.length, columns, values }, axes);
  const centre = Float32Array.from({ length: dimensions }, (_, axis) => dot(rowOf(axes, axis), means));
  for (let row = 0; row < words.length; row++) addScaled(rowOf(reduced, row), centre, -1);
  return new WordVectors(words, dimensions, reduced.values);
}
