// Scores can only be calibrated on posts that the network has not learnt. Without a development set, some are set aside.
import type { Control } from "../../../core/options.ts";
import { fingerprint, fingerprintsOf } from "../../../core/text/fingerprint.ts";
import { type Example, tokenCount } from "../network/example.ts";
import type { CompactData } from "./data.ts";
import { type CompactJob, trainCompact } from "./train.ts";

/** Below this a corpus can spare no posts, and is quick to learn twice. */
const LARGE_TOKENS = 150_000;
const [SMALL_FOLDS, LARGE_FOLDS] = [3, 20];
/** With fewer held-out entities there is nothing to calibrate on. */
export const LEAST_ENTITIES = 10;

export interface Fold<Item> {
  training: Item[];
  heldOut: Item[];
}

/**
 * A large corpus can do without the posts of one fold, which are `spared`. A small one is learnt whole, after `trials`
 * that each hold out a part. Copies of a post share a fingerprint, and so a side.
 */
export function foldsOf<Item>(
  items: readonly Item[],
  exampleOf: (item: Item) => Example,
): { spared?: Fold<Item>; trials: Fold<Item>[] } {
  const examples = items.map((item) => exampleOf(item));
  const prints = examples.map(({ document }) => fingerprint(document.text));
  const split = (folds: number, fold: number): Fold<Item> => ({
    training: items.filter((_, at) => prints[at] % folds !== fold),
    heldOut: items.filter((_, at) => prints[at] % folds === fold),
  });
  if (tokenCount(examples) >= LARGE_TOKENS) return { spared: split(LARGE_FOLDS, 0), trials: [] };
  return { trials: Array.from({ length: SMALL_FOLDS }, (_, fold) => split(SMALL_FOLDS, fold)) };
}

export const entitiesIn = (examples: readonly Example[]): number =>
  examples.reduce((total, { document }) => total + (document.entities?.length ?? 0), 0);

/** The same control, with its progress under another name. */
export function withTask(control: Control | undefined, task: string): Control {
  return { ...control, onProgress: (progress) => control?.onProgress?.({ ...progress, task }) };
}

export async function trainCalibrated(job: CompactJob & { examples: readonly Example[] }): Promise<CompactData> {
  if (job.dev?.length) return trainCompact(job);
  const { spared, trials } = foldsOf(job.examples, (example) => example);
  const { training: examples, heldOut: dev } = spared ?? trials[0];
  if (entitiesIn(dev) < LEAST_ENTITIES || examples.length < dev.length) return trainCompact(job);

  if (spared) {
    const model = await trainCompact({ ...job, examples, dev });
    return {
      ...model,
      fingerprints: fingerprintsOf(
        dev.map(({ document }) => document),
        model.fingerprints,
      ),
    };
  }
  const control = withTask(job.control, "calibrating");
  const [{ outsideBias, calibration, leastScore }] = (await trainCompact({ ...job, examples, dev, control })).readers;
  const model = await trainCompact(job);
  return { ...model, readers: [{ ...model.readers[0], outsideBias, calibration, leastScore }] };
}
