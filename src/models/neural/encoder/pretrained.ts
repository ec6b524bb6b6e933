// What `--encoder` names: a transformer on the hub or in a folder, or a fine-tuned model such as `accurate`.

import type * as z from "zod";
import { MixtagError } from "../../../core/errors.ts";
import type { Checkpoint, FineTuning } from "../../../core/model/classifier.ts";
import type { EncoderSpec } from "../../../core/model/encoder.ts";
import { type ModelData, modelOfKind } from "../../../core/model/model.ts";
import type { Resources } from "../../training/job.ts";
import type { encoderOptions } from "../../training/options.ts";
import type { Decoding } from "../network/decoder.ts";

/** A ready model or a model file, rather than a hub id or a folder. */
const MODEL_NAME = /^(?:accurate(?:-full)?|bundled|small)$|\.mixtag$/;

/** A transformer and, if it is fine-tuned, its labels, its hashtag segmenter, and the scripts and posts that it has learnt. */
export interface Pretrained extends Pick<ModelData, "labels" | "segmenter" | "fingerprints"> {
  spec: EncoderSpec;
  scripts?: string[];
}

type Choice = z.output<typeof encoderOptions>;

/** The transformer that the options choose, or else the recipe. */
export async function pretrainedOf(recipe: Choice, options: Choice, resources: Resources): Promise<Pretrained> {
  const name = options.encoder ?? recipe.encoder ?? "accurate";
  // A recipe's layers were chosen for the recipe's own encoder.
  const layers = options.layers ?? (options.encoder ? undefined : recipe.layers);
  if (!MODEL_NAME.test(name)) return { spec: { name, layers }, labels: [], fingerprints: new Float64Array() };
  const data = await resources.model(name);
  if (data.kind !== "transformer") {
    const remedy = "Give `accurate`, a Hugging Face id or a folder.";
    const cause = `This is ${modelOfKind(data.kind)}, and no fine-tuned transformer.`;
    throw new MixtagError("model", cause, remedy, { file: name });
  }
  const { labels, segmenter, fingerprints } = data;
  const { base, depth, adapters, head, scripts } = data as ModelData & Decoding & FineTuning & { base: Checkpoint };
  return { spec: { ...base, layers, tuning: { depth, adapters, head } }, labels, segmenter, scripts, fingerprints };
}
