import type { Document } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import type { Matrix } from "../../core/matrix/matrix.ts";
import { applyScaling, standardScaling } from "../../core/matrix/scaling.ts";
import type { ModelData } from "../../core/model/model.ts";
import { fingerprint } from "../../core/text/fingerprint.ts";
import { tokenize } from "../../core/text/tokenize.ts";
import { hashString } from "../../core/util/hash.ts";
import { seededRandom, shuffle } from "../../core/util/random.ts";
import { keyOf } from "../../things/keys.ts";
import { centroidsOf } from "../../vectors/centroids.ts";
import { bundledIn, type Fitted, type MentionEncoder } from "./encoder.ts";
import type { FeatureName } from "./features.ts";
import type { Mention } from "./mentions.ts";

export interface Example extends Mention {
  label: string;
}

const FOLDS = 10;

export function examplesOf(encoder: MentionEncoder, documents: readonly Document[]): Example[] {
  return documents.flatMap(({ text, tokens, entities = [] }) => {
    const mentions = entities.length > 0 ? encoder.mentions({ text, tokens: tokens ?? tokenize(text) }, entities) : [];
    return mentions.map((mention, index) => ({ ...mention, label: entities[index].label }));
  });
}

/** A random sample that has each name with each label at most `repeats` times. */
function withoutRepeats(examples: Example[], repeats: number | undefined, seed: number): Example[] {
  if (repeats === undefined) return examples;
  const seen = new Map<string, number>();
  return shuffle([...examples], seededRandom(seed)).filter(({ text, label }) => {
    const key = `${keyOf(text)} ${label}`;
    const times = (seen.get(key) ?? 0) + 1;
    seen.set(key, times);
    return times <= repeats;
  });
}

export function requireMentions(documents: readonly Document[]): void {
  if (documents.some(({ entities }) => entities?.length)) return;
  const { source } = documents[0] ?? {};
  throw new MixtagError(
    "input",
    "There are no mentions to learn from.",
    "Give a corpus with labelled entities.",
    source && { file: source.file },
  );
}

export function unseenBy({ fingerprints }: ModelData, documents: readonly Document[]): Document[] {
  const learnt = new Set(fingerprints);
  return documents.filter(({ text }) => !learnt.has(fingerprint(text)));
}

/** At least one example to learn from, none of them described by a tagger that knows its label. */
export function trainingExamples(
  encoder: MentionEncoder,
  documents: readonly Document[],
  repeats: number | undefined,
  seed: number,
): Example[] {
  const tagger = encoder.resources.features.includes("tagger") && bundledIn(encoder.resources);
  const usable = tagger ? unseenBy(tagger, documents) : documents;
  requireMentions(usable);
  return withoutRepeats(examplesOf(encoder, usable), repeats, seed);
}

export interface TrainingRows {
  fitted: Fitted;
  matrix: Matrix;
  /** The columns of each feature. */
  columns: Record<string, number[]>;
}

/**
 * Fits centroids and scaling to at least one example, and gives their rows. An example's cosines are to centroids that
 * hold neither it nor any other mention of its name, as with a new name at test time.
 */
export function fitRows(
  encoder: MentionEncoder,
  examples: readonly Example[],
  weights: Partial<Record<FeatureName, number>> = {},
): TrainingRows {
  const { features } = encoder.resources;
  const labels = [...new Set(examples.map(({ label }) => label))].sort();
  const folds = examples.map(({ text }) => (hashString(keyOf(text)) >>> 0) % FOLDS);
  const members = examples.map(({ label, vector }): [number, Float32Array] => [labels.indexOf(label), vector]);
  const centroidsWithout = (fold: number): Float32Array[] =>
    features.includes("cosine")
      ? centroidsOf(
          members.filter((_, index) => folds[index] !== fold),
          labels.length,
          examples[0].vector.length,
        )
      : [];
  const centroids = centroidsWithout(-1);
  const outOfFold = Array.from({ length: FOLDS }, (_, fold) => centroidsWithout(fold));
  const raw = encoder.rawRows(examples, (index) => outOfFold[folds[index]]);

  const scaling = standardScaling(raw);
  const columns: Record<string, number[]> = {};
  let column = 0;
  for (const [index, { length }] of encoder.describe(examples[0], centroids).entries()) {
    const name = features[index];
    columns[name] = Array.from({ length }, () => column++);
    for (const own of columns[name]) scaling.factors[own] *= weights[name] ?? 1;
  }
  return { fitted: { centroids, scaling }, matrix: applyScaling(raw, scaling), columns };
}
