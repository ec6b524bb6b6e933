// What the trainers of all kinds of model share: the job that they are given, its options (options.ts), and the choice
// of a bias against O (bias.ts), which makes a model readier to start an entity and so trades precision for recall.

import type { Document } from "../../core/document.ts";
import type { Source } from "../../core/errors.ts";
import type { Host, ModelData } from "../../core/model/model.ts";
import type { Control } from "../../core/options.ts";
import type { VectorSelection } from "../../vectors/select.ts";
import type { WordVectors } from "../../vectors/vectors.ts";
import type { TrainSettings } from "./options.ts";
import type { TrainingSummary } from "./summary.ts";

/** A recipe as written, with its includes spliced in. Its kind's trainer validates the rest. */
export interface Recipe {
  name: string;
  kind: string;
  [field: string]: unknown;
}

/** The files that a recipe names. A missing one is an error that says how to get it. */
export interface Resources {
  has(path: string): boolean;
  /** Where the file is, for a reader of its own. */
  locate(path: string): string;
  text(path: string): Promise<string>;
  /** The paths of a folder's files, sorted. */
  list(folder: string): Promise<string[]>;
  /** Takes a path as `locate` or the user gives it. */
  vectors(path: string, selection: VectorSelection): Promise<WordVectors>;
  /** Takes a path as the user gives it. */
  model(path: string): Promise<ModelData>;
  corpus(paths: readonly string[], options?: Record<string, unknown>): Promise<Document[]>;
}

/** All that a trainer is given. */
export interface TrainingJob {
  documents: readonly Document[];
  dev: readonly Document[];
  /** Posts that no helper's corpus may hold, besides those above. */
  exclude: readonly Document[];
  /** The user's posts without labels, and lists of names, by label, with which to label them. */
  unlabelled?: readonly Document[];
  names?: Record<string, string[]>;
  recipe: Recipe;
  /** The recipe's file, for errors. */
  source: Source;
  options: TrainSettings;
  resources: Resources;
  host: Host;
  control: Control;
  onSummary?: (summary: TrainingSummary) => void;
}

/** What a recipe makes use of. Any other option is refused. */
export interface Uses {
  /** Names from `trainOptions`, and `dev`, `exclude`, `names` and `unlabelled`. Every recipe takes `seed` and `threads`. */
  options: string[];
  /** The files and folders that it names, as `Resources` takes them. */
  files: string[];
  /** The choice within the recipe that rules out some options, such as "the crf learner". */
  choice?: string;
}

/** How one kind of model is trained. */
export interface Trainer {
  uses(job: Pick<TrainingJob, "recipe" | "source" | "options">): Uses;
  train(job: TrainingJob): Promise<ModelData>;
}
