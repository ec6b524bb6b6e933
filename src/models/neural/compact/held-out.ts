// Scores can only be calibrated on posts that the network has not learnt. Without a development set, some are set aside.
import type { Control } from "../../../core/options.ts";
import { fingerprint, fingerprintsOf } from "../../../core/text/fingerprint.ts";
import { type Example, tokenCount } from "../network/example.ts";
import type { CompactData } from "./data.ts";
import { type CompactJob, trainCompact } from "./train.ts";

/** Below this a corpus can spare no posts, and is quick to learn twice. */
const LARGE_TOKENS = 150_000;
const SMALL_FOLDS = 4;
export const LARGE_FOLDS = 20;
/** With fewer held-out entities there is nothing to calibrate on. */
export const LEAST_ENTITIES = 10;

export const isLarge = (examples: readonly Example[]): boolean => tokenCount(examples) >= LARGE_TOKENS;

/** The same control, with its progress under another name. */
export function withTask(control: Control | undefined, task: string): Control {
  return { ...control, onProgress: (progress) => control?.onProgress?.({ ...progress, task }) };
}

export async function trainCalibrated(job: CompactJob & { examples: readonly Example[] }): Promise<CompactData> {
  if (job.dev?.length) return trainCompact(job);
  const folds = isLarge(job.examples) ? LARGE_FOLDS : SMALL_FOLDS;
  const [dev, examples]: Example[][] = [[], []];
  // Copies of a post share a fingerprint, and so a side.
  for (const example of job.examples) {
    (fingerprint(example.document.text) % folds === 0 ? dev : examples).push(example);
  }
  const entities = dev.reduce((total, { document }) => total + (document.entities?.length ?? 0), 0);
  if (entities < LEAST_ENTITIES || examples.length < dev.length) return trainCompact(job);

  if (folds === LARGE_FOLDS) {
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
