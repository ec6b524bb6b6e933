import { zeros } from "../../../core/matrix/matrix.ts";
import { packPanels, panelled } from "../../../core/matrix/panels.ts";
import { moments } from "../../../core/matrix/scaling.ts";
import { Lbfgs } from "../../../core/sequence/lbfgs.ts";
import { type Block, padded } from "../../../core/wasm/heap.ts";
import { singleThreadPool } from "../../../core/wasm/thread-pool.ts";
import { type Algorithm, exponentiateRows, linearScores } from "./algorithm.ts";

const MOST_ITERATIONS = 1000;
/** Stops when no partial derivative of the mean loss is larger, as scikit-learn does. */
const TOLERANCE = 1e-4;

/** Multinomial logistic regression with an L2 penalty on all but the biases. The state is classes × (columns + 1). */
export const logistic: Algorithm<Float64Array> = {
  fit(samples, { cost }) {
    const { rows, columns, classes, labels, counts, classWeights } = samples;
    const width = columns + 1;
    const points = panelled(rows);
    const total = counts.reduce((sum, count) => sum + count);
    // Optimising over standardised columns, with the penalty rescaled to match, finds the same minimum sooner.
    const { means, variances } = moments(samples, counts);
    // With two classes scikit-learn penalises one weight vector, the difference of these two.
    const penalty = (classes === 2 ? 2 : 1) / (cost * total);
    const factors = variances.map((variance) => 1 / Math.sqrt(variance + penalty));

    const inputs = zeros(rows, width);
    const transposed = zeros(width, points);
    const shares = new Float32Array(points);
    /** The mean of each class's inputs times its share of the weight: the part of the gradient that never changes. */
    const observed = new Float64Array(classes * width);
    for (let row = 0; row < rows; row++) {
      shares[row] = (counts[row] * classWeights[labels[row]]) / total;
      for (let column = 0; column < width; column++) {
        const value =
          column < columns
            ? Math.fround((samples.values[row * columns + column] - means[column]) * factors[column])
            : 1;
        inputs.values[row * width + column] = value;
        transposed.values[column * points + row] = value;
        observed[labels[row] * width + column] += shares[row] * value;
      }
    }
    const pool = singleThreadPool();
    const { heap } = pool;
    const { crossProducts, weightedSoftmax } = heap.kernels;
    const bySample = packPanels(heap, inputs);
    const byColumn = packPanels(heap, transposed);
    const sampleShares = heap.copy(shares);
    const outputs = padded(classes);
    const scores = heap.floats(outputs * points);
    const expected = heap.floats(outputs * panelled(width));

    let steepest = 0;
    const evaluate = (trial: Block<Float32Array>, gradient: Block<Float32Array>): number => {
      crossProducts(scores.address, trial.address, outputs, bySample.address, points, width);
      let loss = weightedSoftmax(scores.address, classes, points, sampleShares.address);
      crossProducts(expected.address, scores.address, outputs, byColumn.address, panelled(width), points);
      steepest = 0;
      for (let label = 0, at = 0; label < classes; label++) {
        for (let column = 0; column < width; column++, at++) {
          const weight = trial.view[at];
          const pull = column < columns ? penalty * factors[column] ** 2 * weight : 0;
          gradient.view[at] = expected.view[label * panelled(width) + column] - observed[at] + pull;
          steepest = Math.max(steepest, Math.abs(gradient.view[at]));
          loss += weight * (pull / 2 - observed[at]);
        }
      }
      return loss;
    };
    const size = outputs * width;
    // A rare class's weights curve less, so they take longer steps.
    const scales = heap.floats(size);
    for (let label = 0; label < classes; label++)
      scales.view.fill(1 / observed[label * width + columns], label * width, (label + 1) * width);
    const optimiser = new Lbfgs(pool, { size, evaluate, scales, l1: 0 });
    for (let iteration = 0; iteration < MOST_ITERATIONS && steepest > TOLERANCE; iteration++)
      if (!optimiser.iterate()) break;

    const weights = new Float64Array(optimiser.weights.view.subarray(0, classes * width));
    for (let start = 0; start < weights.length; start += width) {
      for (let column = 0; column < columns; column++) {
        weights[start + column] *= factors[column];
        weights[start + columns] -= weights[start + column] * means[column];
      }
    }
    return weights;
  },

  open: (weights, classes) => (rows) => exponentiateRows(linearScores(rows, weights), classes),
};
