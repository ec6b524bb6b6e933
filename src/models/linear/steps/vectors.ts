import * as z from "zod";
import { labelsOf } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import { normalise } from "../../../vectors/arithmetic.ts";
import { centroidsOf, cosinesTo } from "../../../vectors/centroids.ts";
import { withoutSign } from "../../../vectors/vocabulary.ts";
import {
  fingerprintsIn,
  openVectors,
  type StoredVectors,
  storeVectors,
  vectorFiles,
  vectorsSpec,
} from "../../stored-vectors.ts";
import type { Sentence } from "../features/sentence.ts";
import { goldLabels, numbersOfWords, type Step, type StepKind, type Steps, stepFields } from "../step.ts";

export const vectorsStepSpec = z.strictObject({ ...stepFields, type: z.literal("vectors"), ...vectorsSpec.shape });

/** `vectors` names the step whose vectors it reads. */
export const centroidsSpec = z.strictObject({ ...stepFields, type: z.literal("centroids"), vectors: z.string() });

/** Gives a word's vector at length 1, or zeros if it has none. */
type VectorStep = Step & { gives: "numbers"; directionOf(word: string): Float32Array };

/** Each word's vector. */
export const vectors: StepKind<z.output<typeof vectorsStepSpec>, StoredVectors> = {
  needs: vectorFiles,
  train: (spec, { job }) => storeVectors(spec, job),
  fingerprints: fingerprintsIn,

  async open(_spec, stored): Promise<VectorStep> {
    const embedding = await openVectors(stored);
    const directionOf = (word: string): Float32Array =>
      normalise(embedding.get(withoutSign(word))?.slice() ?? new Float32Array(embedding.dimensions));
    const dimensions = Array.from({ length: embedding.dimensions }, (_, index) => `${index}`);
    return { ...numbersOfWords(dimensions, directionOf), directionOf };
  },
};

function vectorStep(name: string, steps: Steps): VectorStep {
  const step = steps.get(name);
  if (step && "directionOf" in step) return step as VectorStep;
  throw new MixtagError(
    "input",
    `Centroids read "${name}", which is not an earlier step of type "vectors".`,
    "Add one.",
  );
}

function* labelledWords(
  sentences: readonly Sentence[],
  labels: string[],
  step: VectorStep,
): Generator<[number, Float32Array]> {
  for (const sentence of sentences) {
    const { text, tokens } = sentence.document;
    for (const [t, label = "O"] of goldLabels(sentence).entries()) {
      yield [labels.indexOf(label), step.directionOf(text.slice(tokens[t].start, tokens[t].end))];
    }
  }
}

/** Each word's cosine with the mean vector of each label's words, and of the words outside entities. */
export const centroids: StepKind<z.output<typeof centroidsSpec>, { labels: string[]; centroids: Float32Array[] }> = {
  reads: (spec) => [spec.vectors],
  learns: () => true,

  train(spec, { sentences, steps, job }) {
    const step = vectorStep(spec.vectors, steps);
    // From the whole corpus, so that every fold has the same dimensions.
    const labels = [...new Set(["O", ...labelsOf(job.documents)])];
    return {
      labels,
      centroids: centroidsOf(labelledWords(sentences, labels, step), labels.length, step.dimensions.length),
    };
  },

  open(spec, data, steps) {
    const { directionOf } = vectorStep(spec.vectors, steps);
    return numbersOfWords(data.labels, (word) => cosinesTo(data.centroids, directionOf(word)));
  },
};
