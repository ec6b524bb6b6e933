// The compact model that stands before an encoder model's transformer, in a cascade (../network/cascade.ts). It brings
// word rows and lists of names, and it learns with counter-examples, which the transformer would take hours to read.

import type { Document } from "../../../core/document.ts";
import { refuseUnused } from "../../../core/options.ts";
import type { TrainingJob } from "../../training/job.ts";
import type { CompactData } from "../compact/data.ts";
import { trainer } from "../compact/recipe.ts";
import { mostInstructiveFirst } from "../distill/select.ts";
import { type Decoding, letterOutside } from "../network/decoder.ts";
import { HIGHEST_FLOOR } from "../network/tune.ts";
import type { EncoderData } from "./model.ts";
import type { Pretrained } from "./pretrained.ts";

/** Chosen on the development sets of bench/whole-corpus.ts, where a higher one gains nothing. */
const THRESHOLD = 0.95;
/** A corpus with no more posts without names than this, or than it has posts with, is read whole. */
const NAMELESS = 3000;

/**
 * A transformer that has learnt no labels is chosen to keep out all but the corpus's, so it does not get the bundled
 * model unasked. Nor does a corpus in a script for which that model has no words.
 */
function suitsBundledModel(documents: readonly Document[], { labels, scripts }: Pretrained): boolean {
  const names = documents.flatMap(({ entities = [] }) => entities);
  const foreign = scripts && letterOutside(scripts);
  return labels.length > 0 && names.filter(({ text }) => foreign?.test(text)).length < names.length / 2;
}

/** The compact recipe's model of the same posts, if the job is to have one. */
export async function trainCascade(job: TrainingJob, start: Pretrained): Promise<EncoderData["cascade"]> {
  const { base, seed, threads } = job.options;
  const { plain } = job.documents[0];
  if (plain) refuseUnused({ base }, "on the encoder recipe with a tag for every token");
  if (plain || (base === undefined && !suitsBundledModel(job.documents, start))) return undefined;
  const recipe = { name: "compact", kind: "compact" };
  const fast = await trainer.train({ ...job, recipe, options: { base, seed, threads } });
  return { fast: fast as CompactData, threshold: THRESHOLD };
}

/**
 * Without development posts, the cascade and its student take the calibration that the compact model's trial runs gave.
 * Trial runs of their own would first have to encode posts without names.
 */
export function calibrationFrom({ readers: [{ calibration, leastScore }] }: CompactData): Omit<Decoding, "labels"> {
  return { calibration, leastScore: leastScore && Math.min(leastScore, HIGHEST_FLOOR) };
}

/** Most posts without names never reach the transformer in a cascade, so it learns only from the likeliest to mislead. */
export function worthReading(documents: readonly Document[]): readonly Document[] {
  const nameless = documents.filter(({ entities }) => entities?.length === 0);
  const most = Math.max(NAMELESS, documents.length - nameless.length);
  if (nameless.length <= most) return documents;
  const ranked = mostInstructiveFirst(nameless.map(({ text }) => text));
  const skipped = new Set(ranked.slice(most).map((index) => nameless[index]));
  return documents.filter((document) => !skipped.has(document));
}
