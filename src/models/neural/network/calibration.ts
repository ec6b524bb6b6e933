// Platt scaling: an entity's score becomes σ(slope · logit(score) + intercept), which keeps their order.

export type Calibration = [slope: number, intercept: number];

/** A predicted entity's score, and whether it was right. */
export interface Outcome {
  score: number;
  correct: boolean;
}

/** Scores have four decimals. */
const EDGE = 5e-5;
/** A ridge penalty towards leaving scores unchanged; it matters only with a handful of outcomes. */
const PRIOR = 1;
const LEAST_SLOPE = 0.05;

const sigmoid = (value: number): number => 1 / (1 + Math.exp(-value));
const logit = (score: number): number => Math.log((score + EDGE) / (1 - score + EDGE));

export function calibrated(score: number, { 0: slope, 1: intercept }: Calibration): number {
  return Math.round(sigmoid(slope * logit(score) + intercept) * 1e4) / 1e4;
}

/** Newton's method on the log loss, from the flat curve, where it cannot overshoot. */
export function fitCalibration(outcomes: readonly Outcome[]): Calibration {
  let [slope, intercept] = [0, 0];
  for (let round = 0; round < 25; round++) {
    let [bySlope, byIntercept] = [PRIOR * (slope - 1), PRIOR * intercept];
    let [xx, x1, ones] = [PRIOR, 0, PRIOR];
    for (const { score, correct } of outcomes) {
      const x = logit(score);
      const p = sigmoid(slope * x + intercept);
      bySlope += (p - Number(correct)) * x;
      byIntercept += p - Number(correct);
      xx += p * (1 - p) * x * x;
      x1 += p * (1 - p) * x;
      ones += p * (1 - p);
    }
    const determinant = xx * ones - x1 * x1;
    slope = Math.max(LEAST_SLOPE, slope - (ones * bySlope - x1 * byIntercept) / determinant);
    intercept -= (xx * byIntercept - x1 * bySlope) / determinant;
  }
  return [slope, intercept];
}
