import { groupRows, type Matrix, selectRows } from "../../../core/matrix/matrix.ts";
import type { ClassifierSettings } from "./options.ts";

/** Training rows, with repeats merged: few-valued features then cost little however many rows there are. */
export interface Samples extends Matrix {
  /** At least two, and every one has a sample. */
  classes: number;
  /** Each sample's class, in ascending order. */
  labels: Int32Array;
  /** The samples of class c run from starts[c] to starts[c + 1]. */
  starts: Int32Array;
  /** How many rows each sample stands for. */
  counts: Int32Array;
  /** The sample of each row, in the caller's order. */
  sampleOfRow: Int32Array;
  /** All 1 unless classes are balanced; their mean over the rows is 1. */
  classWeights: Float64Array;
}

/** Scores rows × classes. Scores are not negative, and a row's largest names its class; the caller normalises them. */
export type Scorer = (rows: Matrix) => Float64Array;

/** One way to classify. `State` is JSON whose leaves may be typed arrays, and is all that is saved. */
export interface Algorithm<State> {
  fit(samples: Samples, settings: ClassifierSettings): State;
  open(state: State, classes: number, columns: number): Scorer;
}

export function samplesOf(matrix: Matrix, rowLabels: Int32Array, classes: number, balance: number): Samples {
  const { firsts, groups } = groupRows(matrix, rowLabels);
  const repeats = new Int32Array(firsts.length);
  const sizes = new Float64Array(classes);
  for (let row = 0; row < matrix.rows; row++) {
    repeats[groups[row]]++;
    sizes[rowLabels[row]]++;
  }
  const starts = new Int32Array(classes + 1);
  for (const row of firsts) starts[rowLabels[row] + 1]++;
  for (let label = 0; label < classes; label++) starts[label + 1] += starts[label];
  const picks = new Int32Array(firsts.length);
  const next = starts.slice();
  const sampleOfGroup = new Int32Array(firsts.length);
  for (let group = 0; group < firsts.length; group++) {
    sampleOfGroup[group] = next[rowLabels[firsts[group]]]++;
    picks[sampleOfGroup[group]] = firsts[group];
  }
  const mean = sizes.reduce((sum, size) => sum + size ** (1 - balance), 0) / matrix.rows;
  return {
    ...selectRows(matrix, picks),
    classes,
    labels: picks.map((row) => rowLabels[row]),
    starts,
    counts: picks.map((row) => repeats[groups[row]]),
    sampleOfRow: groups.map((group) => sampleOfGroup[group]),
    classWeights: sizes.map((size) => size ** -balance / mean),
  };
}

/** Turns each row of log-scores into scores whose largest is 1. */
export function exponentiateRows(scores: Float64Array, classes: number): Float64Array {
  for (let start = 0; start < scores.length; start += classes) {
    let top = Number.NEGATIVE_INFINITY;
    for (let at = start; at < start + classes; at++) top = Math.max(top, scores[at]);
    for (let at = start; at < start + classes; at++) scores[at] = Math.exp(scores[at] - top);
  }
  return scores;
}

/** Rows × outputs of a linear map. Each row of `weights` has one for each column, then a bias. */
export function linearScores({ rows, columns, values }: Matrix, weights: Float64Array): Float64Array {
  const outputs = weights.length / (columns + 1);
  const scores = new Float64Array(rows * outputs);
  for (let row = 0; row < rows; row++) {
    for (let output = 0, at = 0; output < outputs; output++) {
      let sum = 0;
      for (let column = 0; column < columns; column++) sum += values[row * columns + column] * weights[at++];
      scores[row * outputs + output] = sum + weights[at++];
    }
  }
  return scores;
}
