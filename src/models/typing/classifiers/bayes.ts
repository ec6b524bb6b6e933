import { moments } from "../../../core/matrix/scaling.ts";
import { type Algorithm, exponentiateRows } from "./algorithm.ts";

/** Every variance is raised by this share of the largest, so that none is zero. */
const SMOOTHING = 1e-9;

interface Gaussians {
  /** Classes × columns, both. */
  means: Float64Array;
  precisions: Float64Array;
  /** Each class's log prior and log normalising constant. */
  offsets: Float64Array;
}

export const naiveBayes: Algorithm<Gaussians> = {
  fit(samples) {
    const { classes, columns, starts, classWeights } = samples;
    const floor = SMOOTHING * (moments(samples, samples.counts).variances.reduce((a, b) => Math.max(a, b)) || 1);
    const means = new Float64Array(classes * columns);
    const precisions = new Float64Array(classes * columns);
    const offsets = classWeights.map((weight, label) => {
      const counts = samples.counts.subarray(starts[label], starts[label + 1]);
      const values = samples.values.subarray(starts[label] * columns);
      const own = moments({ rows: counts.length, columns, values }, counts);
      const inverses = own.variances.map((variance) => 1 / (variance + floor));
      means.set(own.means, label * columns);
      precisions.set(inverses, label * columns);
      const prior = weight * counts.reduce((sum, count) => sum + count);
      return inverses.reduce((sum, inverse) => sum + Math.log(inverse) / 2, Math.log(prior));
    });
    return { means, precisions, offsets };
  },

  open({ means, precisions, offsets }, classes, columns) {
    return ({ rows, values }) => {
      const scores = new Float64Array(rows * classes);
      for (let row = 0; row < rows; row++) {
        for (let label = 0, at = 0; label < classes; label++) {
          let sum = 0;
          for (let column = 0; column < columns; column++, at++) {
            const deviation = values[row * columns + column] - means[at];
            sum += deviation * deviation * precisions[at];
          }
          scores[row * classes + label] = offsets[label] - sum / 2;
        }
      }
      return exponentiateRows(scores, classes);
    };
  },
};
