// Trains one linear tagger. bags.ts extracts the attributes, twins.ts merges those that always occur together, layout.ts
// gives each its weights, and design.ts holds the corpus as a sparse matrix. A learner (likelihood.ts or margin.ts) then
// makes passes, which development.ts scores. weights.ts packs the result, and scorer.ts tags with it.

import type { Control } from "../../../core/options.ts";
import { FORBIDDEN, Lattice } from "../../../core/sequence/lattice.ts";
import type { TagSet } from "../../../core/sequence/tag-set.ts";
import { alignEntities } from "../../../core/text/align.ts";
import { pause } from "../../../core/util/pause.ts";
import type { ThreadPool } from "../../../core/wasm/thread-pool.ts";
import type { LearnerName } from "../../training/options.ts";
import type { Reading, Sentence } from "../features/sentence.ts";
import type { Template } from "../features/template.ts";
import { AttributeIndex, collectBags } from "./bags.ts";
import { Design } from "./design.ts";
import { BIASES, chooseBias, Development } from "./development.ts";
import { planLayout } from "./layout.ts";
import type { Learner, LearnerSettings, Task } from "./learner.ts";
import { likelihoodLearner } from "./likelihood.ts";
import { miraLearner, svmLearner } from "./margin.ts";
import type { LinearData } from "./scorer.ts";
import { strongestWeights } from "./strongest.ts";
import { mergeTwins, withoutTwins } from "./twins.ts";
import { storeWeights } from "./weights.ts";

const LEARNERS: Record<LearnerName, (task: Task) => Learner> = {
  crf: (task) => likelihoodLearner(task, false),
  memm: (task) => likelihoodLearner(task, true),
  mira: miraLearner,
  svm: svmLearner,
};

/** Checks of the development set without a better score, after which training stops. */
const PATIENCE = 3;
/** In milliseconds. A pause takes one, and an iteration may take few more. */
const PAUSE_EVERY = 100;

export interface Fitting {
  name: string;
  /** Not empty, and with no entity cutting a token. */
  sentences: readonly Sentence[];
  dev: readonly Sentence[];
  tags: TagSet;
  templates: readonly Template[];
  steps: ReadonlyMap<string, Reading>;
  settings: LearnerSettings;
  /** Used as it is if `tuneBias` is false or there is no development set. */
  outsideBias: number;
  tuneBias: boolean;
  pool: ThreadPool;
  control: Control;
}

/** Turns sentences into what a learner works on. */
export function prepareTask(
  { sentences, tags, templates, steps, settings, pool }: Fitting,
  index: AttributeIndex,
): Task {
  const lattice = new Lattice(pool.heap, tags);
  const bags = collectBags(sentences, templates, steps, (key) => index.intern(key));
  const targets = new Int32Array(bags.starts[sentences.length]);
  for (const [at, { document }] of sentences.entries()) {
    targets.set(
      lattice.targets(alignEntities(document).spans, document.tokens.length, document.labelled),
      bags.starts[at],
    );
  }
  // CRFsuite knows only the tags that it has seen.
  if (settings.crfsuite) for (const tag of tags.names.keys()) if (!targets.includes(tag)) lattice.banned.add(tag);
  const byMargin = settings.learner === "mira" || settings.learner === "svm";
  const twins = byMargin ? withoutTwins(index.keys.length) : mergeTwins(bags, index.keys.length);
  // CRFsuite has no weight for an unseen attribute-tag pair, so a full row pays only for a very common attribute.
  const layout = planLayout(bags, index.keys.length, targets, lattice, settings.crfsuite ? 64 : 8);
  const design = new Design(pool, bags, layout, lattice.stride);
  return { pool, lattice, bags, twins, design, targets: pool.heap.copy(targets), settings };
}

export async function fitLinear(fitting: Fitting): Promise<LinearData> {
  const { name, sentences, dev, tags, templates, steps, settings, pool, control } = fitting;
  const { learner: learnerName = "crf" } = settings;
  const index = new AttributeIndex();
  const task = prepareTask(fitting, index);
  const { lattice, design } = task;
  const { leaders } = task.twins;
  const learner = LEARNERS[learnerName](task);
  const devDesign =
    dev.length > 0 &&
    new Design(
      pool,
      collectBags(dev, templates, steps, (key) => leaders[index.find(key)] ?? -1),
      design.layout,
      lattice.stride,
    );
  const development = devDesign && new Development(dev, devDesign, lattice, learnerName === "memm");
  const best = development && { weights: pool.heap.floats(design.layout.size), f1: -1, age: 0 };

  const total = settings.iterations ?? learner.iterations;
  const training: LinearData["training"] = { iterations: 0, loss: 0 };
  for (let finished = false, nextPause = 0; !finished; ) {
    control.signal?.throwIfAborted();
    if (performance.now() >= nextPause) {
      await pause(control.signal);
      nextPause = performance.now() + PAUSE_EVERY;
    }
    const { loss, converged } = learner.iterate();
    training.loss = loss;
    finished = ++training.iterations === total || converged;
    if (development && best && (finished || training.iterations % learner.checkEvery === 0)) {
      const weights = learner.weights();
      const [f1] = development.f1(weights, [fitting.outsideBias]);
      if (f1 >= best.f1) best.weights.view.set(weights.view);
      best.age = f1 > best.f1 || f1 === 0 ? 0 : best.age + 1;
      training.devF1 = best.f1 = Math.max(f1, best.f1);
      finished ||= best.age === PATIENCE;
    }
    const devF1 = training.devF1 === undefined ? "" : `, dev F1 ${(100 * training.devF1).toFixed(2)}`;
    control.onProgress?.({
      task: `training ${name}`,
      done: training.iterations,
      total,
      detail: `loss ${loss.toFixed(1)}${devF1}`,
    });
  }

  const weights = best ? best.weights : learner.weights();
  let { outsideBias } = fitting;
  if (development && fitting.tuneBias) {
    outsideBias = chooseBias(
      development.f1(weights, BIASES),
      outsideBias,
      dev.map(({ document }) => document),
    );
    [training.devF1] = development.f1(weights, [outsideBias]);
  }
  return {
    labels: [...tags.labels],
    scheme: tags.scheme,
    learner: learnerName,
    templates: templates.map((template) => template.name),
    transitions: weights.view
      .slice(0, lattice.transitionCount)
      .map((weight, at) => (lattice.banned.has(at % lattice.stride) ? FORBIDDEN : weight)),
    weights: storeWeights(weights.view, design.layout, index.keys.view, leaders, lattice.stride),
    outsideBias,
    strongest: strongestWeights(task, weights.view, index.keys.view, sentences),
    training,
  };
}
