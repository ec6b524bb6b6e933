import type * as z from "zod";
import type { Lattice } from "../../../core/sequence/lattice.ts";
import type { Block } from "../../../core/wasm/heap.ts";
import type { ThreadPool } from "../../../core/wasm/thread-pool.ts";
import type { learnerOptions } from "../../training/options.ts";
import type { Bags } from "./bags.ts";
import type { Design } from "./design.ts";
import type { Twins } from "./twins.ts";

export interface LearnerSettings extends z.output<typeof learnerOptions> {
  /** CRFsuite's model: weights only for pairs seen in training, none for starting or ending, and any move allowed. */
  crfsuite?: boolean;
  /** The L2 penalty of an attribute that n tokens have is multiplied by n to this power. */
  l2Exponent?: number;
  seed: number;
}

/** What every learner works on. */
export interface Task {
  pool: ThreadPool;
  lattice: Lattice;
  bags: Bags;
  twins: Twins;
  design: Design;
  /** One for each token: see kernels/lattice.ts. */
  targets: Block<Int32Array>;
  settings: LearnerSettings;
}

export interface Learner {
  /** The default limit, and how often to try the development set. */
  iterations: number;
  checkEvery: number;
  /** One pass over the corpus. */
  iterate(): { loss: number; converged: boolean };
  /** The weights to tag with now, scaled so that scores are log-odds. Twins each have their leader's. */
  weights(): Block<Float32Array>;
}

/** For each token, the transition row of the gold tag before it. An unlabelled token counts as O. */
export function previousTags({ design, targets, lattice }: Task): Int32Array {
  const previous = targets.view.map((_, token, gold) => Math.max(gold[token - 1] ?? 0, 0));
  for (const start of design.starts.view.subarray(0, -1)) previous[start] = lattice.tags.size;
  return previous;
}
