import { Lbfgs } from "../../../core/sequence/lbfgs.ts";
import type { Block } from "../../../core/wasm/heap.ts";
import { fillByAttribute } from "./layout.ts";
import { type Learner, previousTags, type Task } from "./learner.ts";
import { chunksOf } from "./ragged.ts";

const TOKENS_IN_CHUNK = 1024;
/** Training stops when the loss falls by less than this share over so many iterations. CRFsuite's are 1e-5 and 10. */
const TOLERANCE = 1e-4;
const PERIOD = 10;
/** Beyond this count an attribute's penalty grows no more. */
const MOST_COUNTED = 1000;

type Gradient = Block<Float32Array>;

/** The loss of a CRF, or of an MEMM if `local`, as a function that also writes its gradient. */
export function objective(
  task: Task,
  local: boolean,
  carryBack: (gradient: Gradient) => void,
): (weights: Gradient, gradient: Gradient) => number {
  const { pool, lattice, design, targets, settings } = task;
  const starts = design.starts.view.slice();
  const chunks = chunksOf(0, design.sentenceCount, (index) => starts[index], TOKENS_IN_CHUNK).map(([from, to]) => {
    let longest = 0;
    for (let index = from; index < to; index++) longest = Math.max(longest, starts[index + 1] - starts[index]);
    return {
      from,
      to,
      work: pool.heap.floats(lattice.workSize(longest)),
      moves: pool.heap.floats(lattice.transitionCount),
    };
  });
  return (weights, gradient) => {
    lattice.setTransitions(weights.view, { allowIllegal: settings.crfsuite });
    design.scoreWords(weights.address);
    const shared = [
      design.address,
      lattice.address,
      Number(local),
      weights.address,
      design.scores.address,
      design.starts.address,
      targets.address,
    ] as const;
    const losses = pool.run(
      "likelihood",
      chunks.map(({ from, to, work, moves }) => [...shared, from, to, work.address, moves.address]),
    );
    carryBack(gradient);
    const sums = gradient.view.fill(0, 0, lattice.transitionCount);
    for (const { moves } of chunks) for (let at = 0, { view } = moves; at < view.length; at++) sums[at] += view[at];
    return losses.reduce((sum, loss) => sum + loss, 0);
  };
}

/**
 * The loss curves more along a weight the more often its feature occurs in the gold paths. Telling L-BFGS so makes it
 * converge in about half the iterations; the square root of the count did better than other powers.
 */
function curvatureScales(task: Task, carryBack: (gradient: Gradient) => void, penalties: Gradient): Gradient {
  const { pool, lattice, design, targets, settings } = task;
  const { stride } = lattice;
  const scales = pool.heap.floats(design.layout.size);
  const counts = scales.view;
  const scores = design.scores.view.fill(0);
  const previous = previousTags(task);
  targets.view.forEach((target, token) => {
    scores[token * stride + Math.max(target, 0)] = 1;
    counts[previous[token] * stride + Math.max(target, 0)]++;
  });
  carryBack(scales);
  // CRFsuite has no weights for starting and ending, nor for a pair whose values add up to nothing.
  if (settings.crfsuite) counts.fill(0, lattice.tags.size * stride, lattice.transitionCount);
  for (let at = 0, l2 = penalties.view; at < counts.length; at++) {
    counts[at] =
      settings.crfsuite && counts[at] <= 0 ? 0 : 1 / (2 * l2[at] + 0.1 + Math.sqrt(Math.abs(counts[at]) + 0.3));
  }
  return scales;
}

/** A CRF, or an MEMM if `local`, by penalised maximum likelihood. */
export function likelihoodLearner(task: Task, local: boolean): Learner {
  const { pool, lattice, design, twins } = task;
  const { l1 = 0, l2 = 1, l2Exponent = 0, crfsuite } = task.settings;
  const { layout } = design;
  // The optimiser holds the sum u of k twins' weights. Each has the share u / k, and together they cost l2·u² / k.
  const [shares, penalties, weights] = [0, 1, 2].map(() => pool.heap.floats(layout.size));
  fillByAttribute(shares.view, layout, lattice.stride, (attribute) => 1 / twins.sizes[attribute]);
  const growth = Float32Array.from({ length: MOST_COUNTED + 1 }, (_, count) => count ** l2Exponent);
  fillByAttribute(
    penalties.view,
    layout,
    lattice.stride,
    (attribute) => growth[Math.min(layout.counts[attribute], MOST_COUNTED)] / twins.sizes[attribute],
  );
  pool.run("combine", [[penalties.address, l2, penalties.address, 0, penalties.address, layout.size]]);
  const carryBack = design.transpose();
  const scales = curvatureScales(task, carryBack, penalties);
  const evaluate = objective(task, local, carryBack);
  const optimiser = new Lbfgs(pool, { size: layout.size, evaluate, scales, l1, l2: penalties });
  const losses = [optimiser.loss];
  return {
    iterations: crfsuite ? 2000 : 200,
    checkEvery: 10,
    iterate() {
      const moved = optimiser.iterate();
      const { loss } = optimiser;
      const earlier = losses[losses.push(loss) - 1 - PERIOD];
      return { loss, converged: !moved || earlier - loss < (crfsuite ? 1e-5 : TOLERANCE) * loss };
    },
    weights() {
      const sums = optimiser.weights.address;
      pool.run("multiplyAndDot", [[weights.address, sums, shares.address, sums, layout.size]]);
      return weights;
    },
  };
}
