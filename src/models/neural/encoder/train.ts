import * as z from "zod";
import { type Document, labelsOf, type TokenizedDocument } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import { parseWith } from "../../../core/options.ts";
import { TagSet } from "../../../core/sequence/tag-set.ts";
import { fingerprintsOf } from "../../../core/text/fingerprint.ts";
import { HashtagSplitter } from "../../../core/text/hashtags.ts";
import type { Trainer, TrainingJob } from "../../training/job.ts";
import { encoderOptions, networkOf, networkOptions, optionsIn } from "../../training/options.ts";
import type { TrainingSummary } from "../../training/summary.ts";
import { cutsOf, cutterOf, exampleIn } from "../compact/cuts.ts";
import type { Reading } from "../network/cascade.ts";
import { encodeDocuments, encoderOn } from "./encoder.ts";
import { calibrationFrom, trainCascade, worthReading } from "./fast-model.ts";
import { type DenseExample, trainHead } from "./head.ts";
import { cascadeOf, type EncoderData } from "./model.ts";
import { pretrainedOf } from "./pretrained.ts";
import { summarise } from "./summarise.ts";

const encoderRecipe = z.strictObject({
  name: z.string(),
  kind: z.literal("encoder"),
  description: z.string().optional(),
  ...encoderOptions.required({ encoder: true }).shape,
  ...networkOptions.shape,
});

/** Trains the network on a frozen transformer's vectors, which are cached so that a second run needs only seconds. */
async function trainEncoderModel(job: TrainingJob): Promise<EncoderData> {
  const { options, host, control } = job;
  const recipe = parseWith(encoderRecipe, job.recipe, job.source);
  const labels = labelsOf(job.documents);
  if (labels.length === 0) {
    throw new MixtagError("input", "The training posts hold no entities.", "Give a corpus with some labelled names.");
  }
  const start = await pretrainedOf(recipe, options, job.resources);
  const encoder = await encoderOn(host, start.spec, { ...control, threads: options.threads });

  const { plain } = job.documents[0];
  let compact: TrainingSummary | undefined;
  const cascade = await trainCascade({ ...job, onSummary: (summary) => (compact = summary) }, start);
  const cuts = { ...cutsOf(job.documents), segmenter: start.segmenter ?? cascade?.fast.segmenter };
  const [cut, splitter] = [cutterOf(cuts), new HashtagSplitter(cuts.segmenter)];
  const inTokens = (post: Document): TokenizedDocument => exampleIn(post, cut).document;
  async function examplesOf(readings: readonly Reading[]): Promise<DenseExample[]> {
    const posts = readings.map(({ document }) => document);
    const vectors = await encodeDocuments(encoder, posts, splitter, { ...control, keep: true });
    return readings.map((reading, index) => ({ ...reading, vectors: vectors[index] }));
  }
  // The network learns alone, since the compact model knows these posts by heart, and is tuned as a part of the cascade.
  const training = cascade ? worthReading(job.documents) : job.documents;
  const examples = await examplesOf(training.map((post) => ({ document: inTokens(post) })));
  const heldOut = job.dev.map(inTokens);
  const dev = await examplesOf(cascadeOf({ cascade }).unsure(heldOut));

  const pool = await host.pool(options.threads);
  try {
    const settings = networkOf(recipe, options);
    const inputs = { dimensions: encoder.width, scored: encoder.tags > 0 ? new TagSet(start.labels) : undefined };
    const head = await trainHead({ labels, plain, examples, dev, ...inputs, options: settings, pool, control });
    const model: EncoderData = {
      kind: recipe.kind,
      labels,
      plain,
      recipe,
      fingerprints: fingerprintsOf(job.documents, start.fingerprints, ...(cascade ? [cascade.fast.fingerprints] : [])),
      ...cuts,
      encoder: { ...start.spec, ...encoder.checkpoint },
      head: cascade && dev.length === 0 ? { ...head, ...calibrationFrom(cascade.fast) } : head,
      cascade,
    };
    if (!plain) job.onSummary?.(await summarise(job, model, { dev: heldOut, unsure: dev, compact }));
    return model;
  } finally {
    pool.close();
  }
}

export const trainer: Trainer = {
  uses: () => ({ options: [...optionsIn(encoderRecipe), "dev", "base"], files: [] }),
  train: trainEncoderModel,
};
