// Platt scaling: an entity's score becomes σ(slope · logit(score) + intercept), which keeps their order.

export type Calibration = [slope: number, intercept: number];

/** A predicted entity's score, and whether it was right. */
export interface Outcome {
  score: number;
  correct: boolean;
}

/** What is expected of the line before any outcome is seen. Each part has a mean and a precision (1 / variance). */
export interface Prior {
  slope: [mean: number, precision: number];
  /** The line's height at the logit `centre`. Near the middle of the scores, that does not depend on the slope. */
  level: [mean: number, precision: number];
  centre: number;
}

/** Leaves scores unchanged, but matters only with a handful of outcomes. */
const WEAK_PRIOR: Prior = { slope: [1, 1], level: [0, 1], centre: 0 };
/** Scores have four decimals. */
const EDGE = 5e-5;
/** The degrees of freedom of a prior's t distribution. Its heavy tails give way to outcomes that plainly disagree. */
const TAILS = 4;
const LEAST_SLOPE = 0.05;

const sigmoid = (value: number): number => 1 / (1 + Math.exp(-value));
const logit = (score: number): number => Math.log((score + EDGE) / (1 - score + EDGE));

export function calibrated(score: number, { 0: slope, 1: intercept }: Calibration): number {
  return Math.round(sigmoid(slope * logit(score) + intercept) * 1e4) / 1e4;
}

/** The gradient of a prior's penalty at `value`, and the curvature of a parabola that bounds it. */
function pull(value: number, [mean, precision]: Prior["slope"]): [gradient: number, curvature: number] {
  const curvature = (precision * (TAILS + 1)) / (TAILS + precision * (value - mean) ** 2);
  return [curvature * (value - mean), curvature];
}

/** Newton's method on the log loss, from the flat curve, where it cannot overshoot. */
export function fitCalibration(outcomes: readonly Outcome[], prior = WEAK_PRIOR): Calibration {
  let [slope, level] = [0, 0];
  for (let round = 0; round < 25; round++) {
    let [bySlope, xx] = pull(slope, prior.slope);
    let [byLevel, ones] = pull(level, prior.level);
    let x1 = 0;
    for (const { score, correct } of outcomes) {
      const x = logit(score) - prior.centre;
      const p = sigmoid(slope * x + level);
      bySlope += (p - Number(correct)) * x;
      byLevel += p - Number(correct);
      xx += p * (1 - p) * x * x;
      x1 += p * (1 - p) * x;
      ones += p * (1 - p);
    }
    const determinant = xx * ones - x1 * x1;
    slope = Math.max(LEAST_SLOPE, slope - (ones * bySlope - x1 * byLevel) / determinant);
    level -= (xx * byLevel - x1 * bySlope) / determinant;
  }
  return [slope, level - slope * prior.centre];
}
