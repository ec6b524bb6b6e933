import { seededRandom, shuffle } from "../../../core/util/random.ts";
import { forEachAttribute } from "./bags.ts";
import { type Learner, previousTags, type Task } from "./learner.ts";

/** Margins are about 1 wide. These rough factors put them on the scale of log-odds, for the lattice and its bias. */
const MIRA_SCALE = 2.5;
const SVM_SCALE = 3;

const ascending = (length: number): Int32Array => Int32Array.from({ length }, (_, index) => index);

/** 1-best MIRA with averaged weights (Crammer and Singer, 2003; McDonald et al., 2005). */
export function miraLearner({ pool, lattice, design, targets, settings }: Task): Learner {
  const { heap } = pool;
  const { size } = design.layout;
  const [weights, history, spare, average] = [0, 1, 2, 3].map(() => heap.floats(size));
  const work = heap.floats(lattice.workSize(design.longestSentence));
  const order = heap.copy(ascending(design.sentenceCount));
  const random = seededRandom(settings.seed);
  let clock = 0;
  return {
    iterations: 15,
    checkEvery: 2,
    iterate() {
      shuffle(order.view, random);
      lattice.setTransitions(weights.view);
      const corpus = [
        design.address,
        lattice.address,
        design.starts.address,
        targets.address,
        order.address,
        order.length,
      ] as const;
      const state = [weights.address, history.address, spare.address, work.address, clock] as const;
      const [loss] = pool.run("miraPass", [[...corpus, ...state, settings.cost ?? 0.02]]);
      clock += order.length;
      return { loss, converged: loss === 0 };
    },
    weights() {
      pool.run("combine", [[average.address, MIRA_SCALE, weights.address, -MIRA_SCALE / clock, history.address, size]]);
      return average;
    },
  };
}

/** A linear SVM for each tag, by dual coordinate descent (Hsieh et al., 2008). The lattice joins their margins into a path. */
export function svmLearner(task: Task): Learner {
  const { pool, lattice, bags, design, targets, settings } = task;
  const { heap } = pool;
  const { size } = design.layout;
  const [weights, scaled] = [heap.floats(size), heap.floats(size)];
  const work = heap.floats(lattice.stride);
  const previous = heap.copy(previousTags(task));
  const order = heap.copy(ascending(design.tokenCount));
  const squaredLengths = new Float32Array(design.tokenCount).fill(1);
  forEachAttribute(bags, (token, _attribute, value) => {
    squaredLengths[token] += value * value;
  });
  const norms = heap.copy(squaredLengths);
  const random = seededRandom(settings.seed);
  return {
    iterations: 12,
    checkEvery: 2,
    iterate() {
      shuffle(order.view, random);
      const corpus = [
        design.address,
        lattice.address,
        targets.address,
        previous.address,
        norms.address,
        order.address,
        order.length,
      ] as const;
      const [loss] = pool.run("svmPass", [
        [...corpus, weights.address, design.scores.address, work.address, settings.cost ?? 0.03],
      ]);
      return { loss, converged: loss === 0 };
    },
    weights() {
      pool.run("combine", [[scaled.address, SVM_SCALE, weights.address, 0, weights.address, size]]);
      return scaled;
    },
  };
}
