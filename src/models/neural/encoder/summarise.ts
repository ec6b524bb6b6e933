// How well an encoder model learnt its types. It has no trial runs, so it can be scored only on development posts.

import type { TokenizedDocument } from "../../../core/document.ts";
import type { TrainingJob } from "../../training/job.ts";
import type { TrainingSummary } from "../../training/summary.ts";
import { summariseTypes } from "../../training/type-summaries.ts";
import { inBatches } from "../network/example.ts";
import { type DenseExample, Head } from "./head.ts";
import { cascadeOf, type EncoderData } from "./model.ts";

const BATCH_TOKENS = 512;

interface Evidence {
  /** The development posts, and those of them that reach the transformer, with their vectors. */
  dev: readonly TokenizedDocument[];
  unsure: readonly DenseExample[];
  /** Of the compact model in the cascade. */
  compact?: TrainingSummary;
}

export async function summarise(
  { documents }: TrainingJob,
  model: EncoderData,
  { dev, unsure, compact }: Evidence,
): Promise<TrainingSummary> {
  if (dev.length === 0 && compact) return { ...compact, scored: "compact" };
  const taught = documents.flatMap(({ entities = [] }) =>
    entities.map(({ label, text }) => ({ label, key: text.toLowerCase() })),
  );
  const learnt = new Set(taught.map(({ key }) => key));
  const head = new Head(model.head);
  const found = await cascadeOf(model).findAll(dev, async () =>
    [...inBatches(unsure, BATCH_TOKENS)].flatMap((batch) => head.find(batch)),
  );
  const posts = dev.map((document, at) => ({ document, found: found[at], learnt }));
  const types = summariseTypes(model.labels, taught, posts);
  return { types, listed: false, suggestions: [], scored: dev.length === 0 ? "nothing" : undefined };
}
