import * as z from "zod";
import type { Entity } from "../../core/document.ts";
import type { Vocabulary } from "../../core/phrases/vocabulary.ts";
import { alignEntities } from "../../core/text/align.ts";
import { WordCache } from "../../core/text/word-cache.ts";
import type { TrainingJob } from "../training/job.ts";
import type { TrainSettings } from "../training/options.ts";
import type { Layer, Reading, Sentence } from "./features/sentence.ts";

/** What every step of a recipe has. */
export const stepFields = {
  name: z.string().regex(/^[A-Za-z][\w-]*$/, "expected letters, digits, - and _"),
  /** Left out, with the features that read it, when a file that it needs is missing. */
  optional: z.boolean().optional(),
};

/** A step ready to run. One that gives a view has nothing to annotate: templates apply it to each distinct word. */
export type Step = Reading & {
  /** The labels of its entities, if it finds any. */
  labels?: string[];
  plain?: boolean;
  /** An earlier step without whose entities this one has none. */
  gate?: string;
  /** Its layer must hold `entities` only when they are `wanted`, and anything else only when it is `read`. */
  annotate?(sentence: Sentence, wanted: boolean, read: boolean): Layer;
};

/** The steps before the one at hand, by name. */
export type Steps = ReadonlyMap<string, Step>;

export interface StepTraining {
  /** Annotated by every step that this one reads, if it learns. */
  sentences: readonly Sentence[];
  dev: readonly Sentence[];
  steps: Steps;
  job: TrainingJob;
  /** Whether its entities are, or go straight into, the model's answer. */
  answers: boolean;
}

export interface StepKind<Spec, Data> {
  /** The names that it reads; those that are not steps are ignored. */
  reads?(spec: Spec): string[];
  /** The files and folders that it needs. */
  needs?(spec: Spec, options: TrainSettings): string[];
  /** Whether it learns from the sentences. Later steps then learn from what it says out of fold. */
  learns?(spec: Spec): boolean;
  /** What the model file must hold for it, besides the spec. */
  train?(spec: Spec, training: StepTraining): Data | Promise<Data>;
  /** Fingerprints of labelled posts that reached its data by way of another model. */
  fingerprints?(data: Data): Float64Array;
  open(spec: Spec, data: Data, steps: Steps, vocabulary: Vocabulary): Step | Promise<Step>;
}

/** The layer of a step that finds spans. Its tags are BIO. */
export function layerOf({ document }: Sentence, entities: Entity[], read: boolean): Layer {
  if (!read) return { entities };
  const tags = document.tokens.map(() => "O");
  let t = 0;
  for (const { start, end, label } of entities) {
    while (t < tags.length && document.tokens[t].end <= start) t++;
    for (let prefix = "B-"; t < tags.length && document.tokens[t].start < end; prefix = "I-")
      tags[t++] = prefix + label;
  }
  return { tags, entities };
}

/** A step whose numbers depend on the word alone, and so are worked out once for each. */
export function numbersOfWords(
  dimensions: string[],
  numbersOf: (word: string) => ArrayLike<number>,
): Step & { gives: "numbers" } {
  const cached: ArrayLike<number>[] = [];
  const words = new WordCache(2 ** 15, (word, slot) => {
    cached[slot] = numbersOf(word);
  });
  return {
    gives: "numbers",
    dimensions,
    annotate({ document: { text, tokens } }) {
      const slots = words.slotsOf(text, tokens);
      const numbers = new Float32Array(tokens.length * dimensions.length);
      for (let t = 0; t < tokens.length; t++) numbers.set(cached[slots[t]], t * dimensions.length);
      return { numbers };
    },
  };
}

/** The gold label of each token, if it has one. */
export function goldLabels({ document }: Sentence): (string | undefined)[] {
  const labels: (string | undefined)[] = document.tokens.map(() => undefined);
  for (const { first, last, label } of alignEntities(document).spans) labels.fill(label, first, last + 1);
  return labels;
}
