// What a trial is, as plain data, and the part of running one that needs no platform.

import type { Document } from "../core/document.ts";
import { selectColumns } from "../core/matrix/matrix.ts";
import type { FindOptions } from "../core/model/find-options.ts";
import { confusionOf } from "../evaluate/confusion.ts";
import { evaluate } from "../evaluate/evaluate.ts";
import type { MatchOptions } from "../evaluate/options.ts";
import { scoredLabel } from "../evaluate/select.ts";
import type { ClassifierName, TrainSettings } from "../models/training/options.ts";
import { fitClassifier } from "../models/typing/classifiers/classifier.ts";
import { type ClassifierOptions, settingsFor } from "../models/typing/classifiers/options.ts";
import type { MentionMatrices } from "../models/typing/sweep-input.ts";
import type { Tagger } from "../tagger/tagger.ts";
import type { Tally } from "./results.ts";

/** Posts, models and matrices are named by the hash of their contents, so equal trials give equal outcomes. */
export type Trial = TrainingTrial | BaselineTrial | TypingTrial;

/** A fold may lack a type that its corpus has, so the corpus's types go with it. */
export type Scoring = MatchOptions & FindOptions & { goldTypes: string[] };

export interface TrainingTrial {
  kind: "train";
  train: string;
  dev?: string;
  scored: string[];
  /** A recipe's name or path. */
  recipe: string;
  /** Changes when the recipe or a file that it names does. */
  stamp: string;
  options: TrainSettings;
  /** Whether the scored posts are to be kept out of helpers' corpora. */
  excludes: boolean;
  /** Of the `Lists` that are added to the model. */
  lists?: string;
  match: Scoring;
}

export interface BaselineTrial {
  kind: "baseline";
  model: string;
  scored: string[];
  match: Scoring;
}

export interface TypingTrial {
  kind: "typing";
  /** Of a `TypingInput`. */
  input: string;
  classifier: ClassifierName;
  groups: string[];
  options: ClassifierOptions;
  match: MatchOptions;
}

/** The features of a round's mentions, computed once, and the overlap of each scored set with its training posts. */
export type TypingInput = MentionMatrices & { overlaps: number[] };

export async function tallyModel(model: Tagger, posts: readonly Document[], match: Scoring): Promise<Tally> {
  const { confusion, overlap } = await evaluate(posts, { ...match, model, samples: 0 });
  return { confusion: confusion.entities, overlap: overlap?.posts ?? 0 };
}

export function tallyTyping(trial: TypingTrial, { columns, train, others, overlaps }: TypingInput): Tally[] {
  const picks = trial.groups.flatMap((group) => columns[group]);
  const classifier = fitClassifier(
    trial.classifier,
    selectColumns(train.matrix, picks),
    train.labels,
    settingsFor(trial.classifier, trial.options),
  );
  return others.map(({ matrix, labels }, set) => {
    const pairs = classifier
      .predict(selectColumns(matrix, picks))
      .map((found, row) => [scoredLabel(labels[row], trial.match), scoredLabel(found, trial.match)] as const);
    return { confusion: confusionOf(pairs), overlap: overlaps[set] };
  });
}
