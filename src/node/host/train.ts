import { dirname } from "node:path";
import type * as z from "zod";
import type { Document } from "../../core/document.ts";
import { type Control, otherOptions, parseWith } from "../../core/options.ts";
import { type ReadOptions, readOptions } from "../../corpus/options.ts";
import { defaultRecipe, trainModel } from "../../models/train.ts";
import type { Resources } from "../../models/training/job.ts";
import { trainOptions } from "../../models/training/options.ts";
import { Tagger } from "../../tagger/tagger.ts";
import { type Paths, readCorpus } from "../io/corpus.ts";
import { type RecipeSource, readRecipe } from "../io/recipes.ts";
import { openResources } from "../io/resources.ts";
import { nodeHost } from "./host.ts";
import { readModelData } from "./models.ts";

/** Posts, or the files that hold them. */
export type Corpus = Paths | readonly Document[];

export type TrainOptions = z.input<typeof trainOptions> &
  ReadOptions & {
    recipe?: RecipeSource;
    /** Held-out posts, for early stopping and the bias against O. */
    dev?: Corpus;
    /** Posts to keep out of helpers' corpora, such as a test set. */
    exclude?: Corpus;
  };

export async function documentsOf(corpus: Corpus, options?: ReadOptions): Promise<readonly Document[]> {
  return typeof corpus === "string" || typeof corpus[0] === "string"
    ? readCorpus(corpus as Paths, options)
    : (corpus as Document[]);
}

/** A recipe's files, and models by any name that `load` takes. */
export function trainingResources(folder: string | undefined, recipeFolder: string, control: Control): Resources {
  return { ...openResources(folder, recipeFolder, control), model: (name) => readModelData(name, control) };
}

/** Trains a model. `save` writes it to a file. */
export async function train(corpus: Corpus, options: TrainOptions = {}): Promise<Tagger> {
  const { recipe: wanted, dev = [], exclude = [], signal, onProgress, onWarning, onProblem, ...given } = options;
  const control = { signal, onProgress, onWarning };
  const reading = { ...parseWith(readOptions, given), ...control, onProblem };
  const settings = parseWith(trainOptions, otherOptions(given, readOptions));

  const named = wanted === undefined ? undefined : await readRecipe(wanted);
  const documents = await documentsOf(corpus, reading);
  const { recipe, file } = named ?? (await readRecipe(defaultRecipe(documents, settings)));
  const data = await trainModel({
    documents,
    dev: await documentsOf(dev, reading),
    exclude: await documentsOf(exclude, control),
    recipe,
    source: { file },
    options: settings,
    resources: trainingResources(settings.resources, dirname(file), control),
    host: nodeHost,
    control,
  });
  return Tagger.open(data, nodeHost);
}
