import * as z from "zod";
import { type Document, labelsOf } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import type { Checkpoint, FineTuning } from "../../../core/model/classifier.ts";
import type { EncoderSpec } from "../../../core/model/encoder.ts";
import type { ModelData } from "../../../core/model/model.ts";
import { parseWith } from "../../../core/options.ts";
import { fingerprintsOf } from "../../../core/text/fingerprint.ts";
import { applyTokenStyle, learnTokenStyle } from "../../../core/text/token-style.ts";
import type { Trainer, TrainingJob } from "../../training/job.ts";
import { encoderOptions, networkOf, networkOptions, optionsIn } from "../../training/options.ts";
import { exampleOf } from "../network/example.ts";
import { encodeDocuments } from "./encoder.ts";
import { type DenseExample, trainHead } from "./head.ts";
import { type EncoderData, encoderOn } from "./model.ts";

const encoderRecipe = z.strictObject({
  name: z.string(),
  kind: z.literal("encoder"),
  description: z.string().optional(),
  ...encoderOptions.required({ encoder: true }).shape,
  ...networkOptions.shape,
});

/** A ready model or a model file, rather than a hub id or a folder. */
const MODEL_NAME = /^(?:accurate(?:-full)?|bundled|small)$|\.mixtag$/;

/** The transformer of this name, and the labelled posts that it has learnt. */
async function startOf(
  name: string,
  { resources }: TrainingJob,
): Promise<{ spec: EncoderSpec; fingerprints: Float64Array }> {
  if (!MODEL_NAME.test(name)) return { spec: { name }, fingerprints: new Float64Array() };
  const data = await resources.model(name);
  if (data.kind !== "transformer") {
    const remedy = "Give `accurate`, a Hugging Face id or a folder.";
    throw new MixtagError("model", `A ${data.kind} model is no fine-tuned transformer.`, remedy, { file: name });
  }
  const { base, depth, adapters, head, fingerprints } = data as ModelData & FineTuning & { base: Checkpoint };
  return { spec: { ...base, tuning: { depth, adapters, head } }, fingerprints };
}

/** Trains the network on a frozen transformer's vectors, which are cached so that a second run needs only seconds. */
async function trainEncoderModel(job: TrainingJob): Promise<EncoderData> {
  const { options, host, control } = job;
  const recipe = parseWith(encoderRecipe, job.recipe, job.source);
  const { kind, encoder: usual, layers } = recipe;
  const labels = labelsOf(job.documents);
  if (labels.length === 0) {
    throw new MixtagError("input", "The training posts hold no entities.", "Give a corpus with some labelled names.");
  }
  // A recipe's layers were chosen for the recipe's own encoder.
  const start = await startOf(options.encoder ?? usual, job);
  const spec = { ...start.spec, layers: options.layers ?? (options.encoder ? undefined : layers) };
  const encoder = await encoderOn(host, spec, { ...control, threads: options.threads });

  const { plain } = job.documents[0];
  const tokenStyle = learnTokenStyle(job.documents.map((document) => exampleOf(document).document));
  async function examplesOf(documents: readonly Document[]): Promise<DenseExample[]> {
    const posts = documents
      .map((document) => exampleOf(document).document)
      .map((post) => ({ ...post, tokens: applyTokenStyle(tokenStyle, post.text, post.tokens) }));
    const vectors = await encodeDocuments(encoder, posts, { ...control, keep: true });
    return posts.map((document, index) => ({ document, vectors: vectors[index] }));
  }
  const [examples, dev] = [await examplesOf(job.documents), await examplesOf(job.dev)];

  const pool = await host.pool(options.threads);
  try {
    const settings = networkOf(recipe, options);
    const dimensions = encoder.width;
    const head = await trainHead({ labels, plain, examples, dev, dimensions, options: settings, pool, control });
    return {
      kind,
      labels,
      plain,
      recipe,
      fingerprints: fingerprintsOf(job.documents, start.fingerprints),
      tokenStyle,
      encoder: { ...encoder.checkpoint, layers: spec.layers, tuning: spec.tuning },
      head,
    };
  } finally {
    pool.close();
  }
}

export const trainer: Trainer = {
  uses: () => ({ options: [...optionsIn(encoderRecipe), "dev"], files: [] }),
  train: trainEncoderModel,
};
