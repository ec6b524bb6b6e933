import { dirname } from "node:path";
import * as z from "zod";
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
import type { TrainingSummary } from "../../models/training/summary.ts";
import { namesOnly } from "../../rules/options.ts";
import { Tagger } from "../../tagger/tagger.ts";
import { type Paths, readCorpus } from "../io/corpus.ts";
import { readLists } from "../io/name-files.ts";
import { type RecipeSource, readRecipe } from "../io/recipes.ts";
import { openResources } from "../io/resources.ts";
import { nodeHost } from "./host.ts";
import { readModelData } from "./models.ts";
import { checkOptions, checkResources } from "./recipe-options.ts";

/** Posts, or the files that hold them. */
export type Corpus = Paths | readonly Document[];

const nameLists = z.object({ names: z.record(z.string().min(1), z.array(z.string().min(1)).min(1)) });

export type TrainOptions = z.input<typeof trainOptions> &
  CleanOptions &
  ReadOptions & {
    recipe?: RecipeSource;
    /** Held-out posts, for early stopping and the bias against O. */
    dev?: Corpus;
    /** Posts to keep out of helpers' corpora, such as a test set. */
    exclude?: Corpus;
    /** Posts like those to be tagged, which serve as counter-examples. Any labels that they have are ignored. */
    unlabelled?: Corpus;
    /** Names with which to label the corpus's unlabelled posts: gazetteer files, or a list for each label. */
    names?: string | string[] | Record<string, string[]>;
    /** Hears how well a compact or encoder model learnt its types, and what to label next. */
    onSummary?: (summary: TrainingSummary) => void;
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

async function namesOf(names: TrainOptions["names"]): Promise<TrainingJob["names"]> {
  if (names === undefined) return undefined;
  if (typeof names !== "string" && !Array.isArray(names)) return parseWith(nameLists, { names }).names;
  return namesOnly((await readLists({ gazetteer: names })).gazetteer ?? {});
}

/** Trains a model. `save` writes it to a file. */
export async function train(corpus: Corpus, options: TrainOptions = {}): Promise<Tagger> {
  const { recipe: wanted, dev = [], exclude = [], unlabelled = [], names: lists, ...rest } = options;
  const { signal, onProgress, onWarning, onProblem, onSummary, ...given } = rest;
  const control = { signal, onProgress, onWarning };
  const reading = { ...parseWith(readOptions, given), ...control, onProblem };
  const settings = parseWith(trainOptions, otherOptions(given, readOptions, cleanOptions));
  const cleaning = parseWith(cleanOptions, given);

  const named = wanted === undefined ? undefined : await readRecipe(wanted);
  const read = await readTogether(reading, async (how) => [
    await documentsOf(corpus, how),
    await documentsOf(dev, how),
  ]);
  const [posts, held] = cleanCorpora(read, cleaning, control);
  const names = await namesOf(lists);
  // A corpus that labels none of the listed types says nothing about them.
  const isSilent = names && !labelsOf(posts).some((label) => label in names);
  const isOpen = ({ entities, predicted }: Document): boolean => !!names && (!!isSilent || !entities || !!predicted);
  const documents = posts.filter((post) => !isOpen(post));
  const { recipe, file } = named ?? (await readRecipe(defaultRecipe(documents, settings)));
  const job: TrainingJob = {
    documents,
    dev: held,
    exclude: await documentsOf(exclude, control),
    unlabelled: [...posts.filter(isOpen), ...(await documentsOf(unlabelled, { ...control, ignoreLabels: true }))],
    names,
    recipe,
    source: { file },
    options: settings,
    resources: trainingResources(settings.resources, dirname(file), control),
    host: nodeHost,
    control,
    onSummary,
  };
  await checkOptions({ ...settings, dev, exclude, names, unlabelled }, [job]);
  await checkResources(job);
  return Tagger.open(await trainModel(job), nodeHost);
}
