import { dirname } from "node:path";
import type * as z from "zod";
import { type Document, labelsOf } from "../../core/document.ts";
import { type Control, otherOptions, parseWith } from "../../core/options.ts";
import { Cleaner, type CleanOptions, cleanOptions } from "../../corpus/clean.ts";
import type { InputFormat } from "../../corpus/format-names.ts";
import { type ReadOptions, readOptions } from "../../corpus/options.ts";
import { refuseUnread } from "../../corpus/unused-options.ts";
import { checkNames } from "../../evaluate/select.ts";
import { defaultRecipe, trainModel } from "../../models/train.ts";
import type { Resources, TrainingJob } from "../../models/training/job.ts";
import { trainOptions } from "../../models/training/options.ts";
import { Tagger } from "../../tagger/tagger.ts";
import { type Paths, readCorpus } from "../io/corpus.ts";
import { type RecipeSource, readRecipe } from "../io/recipes.ts";
import { openResources } from "../io/resources.ts";
import { nodeHost } from "./host.ts";
import { readModelData } from "./models.ts";
import { checkOptions, checkResources } from "./recipe-options.ts";

/** Posts, or the files that hold them. */
export type Corpus = Paths | readonly Document[];

export type TrainOptions = z.input<typeof trainOptions> &
  CleanOptions &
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

/** Runs `read`, which reads several corpora with the same options, and refuses an option that fits none of them. */
export async function readTogether<Result>(
  options: ReadOptions,
  read: (options: ReadOptions) => Promise<Result>,
): Promise<Result> {
  const formats: InputFormat[] = [];
  const result = await read({ ...options, onFormat: (format) => formats.push(format) });
  refuseUnread(options, formats);
  return result;
}

/** Some corpora as `options` clean them. A copy of a post in an earlier corpus counts as a duplicate. */
export function cleanCorpora(
  corpora: readonly (readonly Document[])[],
  options: CleanOptions,
  { onWarning }: Control,
): Document[][] {
  checkNames(labelsOf(corpora.flat()), options, { onWarning });
  const cleaner = new Cleaner(options);
  const cleaned = corpora.map((posts) => cleaner.clean(posts));
  if (cleaner.losses) onWarning?.(cleaner.losses);
  return cleaned;
}

/** Trains a model. `save` writes it to a file. */
export async function train(corpus: Corpus, options: TrainOptions = {}): Promise<Tagger> {
  const { recipe: wanted, dev = [], exclude = [], signal, onProgress, onWarning, onProblem, ...given } = options;
  const control = { signal, onProgress, onWarning };
  const reading = { ...parseWith(readOptions, given), ...control, onProblem };
  const settings = parseWith(trainOptions, otherOptions(given, readOptions, cleanOptions));
  const cleaning = parseWith(cleanOptions, given);

  const named = wanted === undefined ? undefined : await readRecipe(wanted);
  const read = await readTogether(reading, async (how) => [
    await documentsOf(corpus, how),
    await documentsOf(dev, how),
  ]);
  const [documents, held] = cleanCorpora(read, cleaning, control);
  const { recipe, file } = named ?? (await readRecipe(defaultRecipe(documents, settings)));
  const job: TrainingJob = {
    documents,
    dev: held,
    exclude: await documentsOf(exclude, control),
    recipe,
    source: { file },
    options: settings,
    resources: trainingResources(settings.resources, dirname(file), control),
    host: nodeHost,
    control,
  };
  await checkOptions({ ...settings, dev, exclude }, [job]);
  await checkResources(job);
  return Tagger.open(await trainModel(job), nodeHost);
}
