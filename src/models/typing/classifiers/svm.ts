// C-SVMs, one for each pair of classes, which vote as in LIBSVM.

import { argmax, type Matrix, rowOf, zeros } from "../../../core/matrix/matrix.ts";
import { PointTable } from "../../../core/matrix/panels.ts";
import { applyScaling, moments, type Scaling } from "../../../core/matrix/scaling.ts";
import { Heap, padded } from "../../../core/wasm/heap.ts";
import { type Algorithm, linearScores, type Samples } from "./algorithm.ts";
import type { ClassifierSettings } from "./options.ts";
import { type Kernel, SvmSolver } from "./svm-solver.ts";

/** One pair's decision function, which is positive for `first`. */
interface Duel {
  first: number;
  second: number;
  members: Int32Array;
  coefficients: Float64Array;
  bias: number;
}

function pairsOf(classes: number): [first: number, second: number][] {
  const pairs: [number, number][] = [];
  for (let first = 0; first < classes; first++) {
    for (let second = first + 1; second < classes; second++) pairs.push([first, second]);
  }
  return pairs;
}

function fitDuels({ classes, starts, labels, counts, classWeights }: Samples, kernel: Kernel, cost: number): Duel[] {
  const sizeOf = (label: number): number => starts[label + 1] - starts[label];
  const pairs = pairsOf(classes);
  const solver = new SvmSolver(
    kernel,
    pairs.reduce((most, [a, b]) => Math.max(most, sizeOf(a) + sizeOf(b)), 0),
  );
  return pairs.map(([first, second]) => {
    const members = new Int32Array(sizeOf(first) + sizeOf(second));
    const bounds = new Float64Array(members.length);
    for (let at = 0; at < members.length; at++) {
      const own = at < sizeOf(first);
      const sample = own ? starts[first] + at : starts[second] + at - sizeOf(first);
      members[at] = sample;
      bounds[at] = (own ? cost : -cost) * counts[sample] * classWeights[labels[sample]];
    }
    return { first, second, members, ...solver.solve(members, bounds) };
  });
}

/**
 * Rows × classes of scores, from rows × pairs of decision values. The class with most votes comes first. The scores
 * couple the pairs (Price et al., 1995), taking a margin of m as odds of e^(2m), which is a guess and not a calibration.
 */
function coupled(decisions: Float64Array, classes: number): Float64Array {
  const scores = new Float64Array((2 * decisions.length) / (classes - 1));
  const votes = new Int32Array(classes);
  const against = new Float64Array(classes);
  for (let start = 0, at = 0; start < scores.length; start += classes) {
    votes.fill(0);
    against.fill(1);
    for (let first = 0; first < classes; first++) {
      for (let second = first + 1; second < classes; second++, at++) {
        const odds = Math.exp(2 * Math.max(-30, Math.min(30, decisions[at])));
        votes[decisions[at] > 0 ? first : second]++;
        against[first] += 1 / odds;
        against[second] += odds;
      }
    }
    for (let label = 0; label < classes; label++) scores[start + label] = 1 / against[label];
    scores[start + argmax(votes, 0, classes)] = scores[start + argmax(scores, start, classes)] * (1 + 1e-9);
  }
  return scores;
}

/** The state is pairs × (columns + 1) weights. */
export const linearSvm: Algorithm<Float64Array> = {
  fit(samples, { cost }) {
    const { columns } = samples;
    // Centring leaves the solution as it is, and keeps 32-bit products precise.
    const { means } = moments(samples, samples.counts);
    const rows = applyScaling(samples, { means, factors: means.map(() => 1) });
    const duels = fitDuels(samples, { rows, points: rows, exponential: false }, cost);
    const weights = new Float64Array(duels.length * (columns + 1));
    for (const [pair, { members, coefficients, bias }] of duels.entries()) {
      const own = weights.subarray(pair * (columns + 1), (pair + 1) * (columns + 1));
      for (let at = 0; at < members.length; at++) {
        if (coefficients[at] === 0) continue;
        for (let column = 0; column < columns; column++)
          own[column] += coefficients[at] * rows.values[members[at] * columns + column];
      }
      own[columns] = means.reduce((sum, mean, column) => sum - mean * own[column], bias);
    }
    return weights;
  },

  open: (weights, classes) => (rows) => coupled(linearScores(rows, weights), classes),
};

interface SupportVectors {
  /** Centres rows and multiplies them by √(2γ / ln 2), after which the kernel is 2^(−|x − z|² / 2). */
  scaling: Scaling;
  /** Scaled. Those of class c start at starts[c], a multiple of four; rows between classes are padding. */
  points: Matrix;
  starts: Int32Array;
  /** (classes − 1) × points: each point's coefficient against each of the other classes, in order. */
  coefficients: Float32Array;
  biases: Float64Array;
}

/** Appends −|x|² / 2 and 1, in an order that differs by side, so that row · point = −|row − point|² / 2. */
function lift({ rows, columns, values }: Matrix, side: "row" | "point"): Matrix {
  const lifted = zeros(rows, columns + 2);
  for (let row = 0, from = 0, to = 0; row < rows; row++) {
    let half = 0;
    for (let column = 0; column < columns; column++, from++) {
      lifted.values[to++] = values[from];
      half -= (values[from] * values[from]) / 2;
    }
    lifted.values[to++] = side === "row" ? half : 1;
    lifted.values[to++] = side === "row" ? 1 : half;
  }
  return lifted;
}

function radialScaling(samples: Samples, { gamma, gammaFactor }: ClassifierSettings): Scaling {
  const { means, variances } = moments(samples, samples.counts);
  // Columns × the variance of all the values together, which is what scikit-learn's "scale" divides by.
  const mean = means.reduce((sum, value) => sum + value) / samples.columns;
  const spread = variances.reduce((sum, variance, column) => sum + variance + (means[column] - mean) ** 2, 0);
  return { means, factors: means.map(() => Math.sqrt(2 * Math.LOG2E * (gamma ?? gammaFactor / (spread || 1)))) };
}

export const radialSvm: Algorithm<SupportVectors> = {
  fit(samples, settings) {
    const { classes, columns, labels } = samples;
    const scaling = radialScaling(samples, settings);
    const scaled = applyScaling(samples, scaling);
    const duels = fitDuels(
      samples,
      { rows: lift(scaled, "row"), points: lift(scaled, "point"), exponential: true },
      settings.cost,
    );

    const supports = new Uint8Array(samples.rows);
    for (const { members, coefficients } of duels) {
      for (let at = 0; at < members.length; at++) if (coefficients[at] !== 0) supports[members[at]] = 1;
    }
    const places = new Int32Array(samples.rows);
    const starts = new Int32Array(classes + 1);
    for (let label = 0; label < classes; label++) {
      let next = starts[label];
      for (let sample = samples.starts[label]; sample < samples.starts[label + 1]; sample++)
        if (supports[sample]) places[sample] = next++;
      starts[label + 1] = padded(next);
    }
    const points = zeros(starts[classes], columns);
    for (let sample = 0; sample < samples.rows; sample++) {
      if (supports[sample]) points.values.set(rowOf(scaled, sample), places[sample] * columns);
    }
    const table = new Float32Array((classes - 1) * points.rows);
    for (const { first, second, members, coefficients } of duels) {
      for (let at = 0; at < members.length; at++) {
        const rival = labels[members[at]] === first ? second - 1 : first;
        if (coefficients[at] !== 0) table[rival * points.rows + places[members[at]]] = coefficients[at];
      }
    }
    return { scaling, points, starts, coefficients: table, biases: Float64Array.from(duels, ({ bias }) => bias) };
  },

  open({ scaling, points, starts, biases, ...state }, classes) {
    const heap = new Heap();
    const { crossProducts, powersOfTwo, dot } = heap.kernels;
    const table = new PointTable(heap, lift(points, "point"), crossProducts);
    const coefficients = heap.copy(state.coefficients);
    const pairs = pairsOf(classes);
    const side = (start: number, label: number, rival: number): number =>
      dot(
        table.results.addressOf(start + starts[label]),
        coefficients.addressOf(rival * points.rows + starts[label]),
        starts[label + 1] - starts[label],
      );
    return (rows) => {
      const decisions = new Float64Array(rows.rows * pairs.length);
      let at = 0;
      table.each(lift(applyScaling(rows, scaling), "row"), (_row, start) => {
        powersOfTwo(table.results.addressOf(start), points.rows);
        for (let pair = 0; pair < pairs.length; pair++) {
          const [first, second] = pairs[pair];
          decisions[at++] = side(start, first, second - 1) + side(start, second, first) + biases[pair];
        }
      });
      return coupled(decisions, classes);
    };
  },
};
