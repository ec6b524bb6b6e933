import { seededRandom } from "../core/util/random.ts";
import { addCounts, type Counts, f1Of, type LabelledSpan, matchesOf } from "./score.ts";

/** The middle 95% of the resampled values. */
export type Interval = [low: number, high: number];

export interface Difference {
  /** The system's F1 less the baseline's. */
  difference: number;
  interval: Interval;
  /** Two-sided: twice the share of resamples on the rarer side of 0. */
  p: number;
}

export interface Resampling {
  samples?: number;
  seed?: number;
}

/** The counts of each post: the unit that is resampled. */
export function countsByPost(
  gold: readonly (readonly LabelledSpan[])[],
  predicted: readonly (readonly LabelledSpan[])[],
): Counts[] {
  return gold.map((wanted, post) => ({
    gold: wanted.length,
    predicted: predicted[post].length,
    correct: matchesOf(wanted, predicted[post]).length,
  }));
}

/** F1 on each resample of the posts. One seed draws the same posts for every system, which pairs them. */
function resample(posts: readonly Counts[], { samples = 1000, seed = 1 }: Resampling): Float64Array {
  const random = seededRandom(seed);
  const entities = Int32Array.from(posts, ({ gold, predicted }) => gold + predicted);
  const matches = Int32Array.from(posts, ({ correct }) => correct);
  return Float64Array.from({ length: samples }, () => {
    let [both, correct] = [0, 0];
    for (let draw = 0; draw < posts.length; draw++) {
      const post = Math.floor(random() * posts.length);
      both += entities[post];
      correct += matches[post];
    }
    return f1Of({ gold: both, predicted: 0, correct });
  });
}

function middle(values: Float64Array): Interval {
  const sorted = values.toSorted();
  const tail = Math.floor(0.025 * sorted.length);
  return [sorted[tail], sorted[sorted.length - 1 - tail]];
}

/** A percentile interval for micro F1. */
export function bootstrap(posts: readonly Counts[], resampling: Resampling = {}): Interval {
  return middle(resample(posts, resampling));
}

/** How far one system's micro F1 lies above another's on the same posts. */
export function pairedBootstrap(
  system: readonly Counts[],
  baseline: readonly Counts[],
  resampling: Resampling = {},
): Difference {
  const below = resample(baseline, resampling);
  const differences = resample(system, resampling).map((f1, sample) => f1 - below[sample]);
  const rarer = Math.min(differences.filter((d) => d <= 0).length, differences.filter((d) => d >= 0).length);
  return {
    difference: f1Of(addCounts(system)) - f1Of(addCounts(baseline)),
    interval: middle(differences),
    p: Math.min(1, (2 * (rarer + 1)) / (differences.length + 1)),
  };
}
