// Turns each recipe or ready-made model of a sweep into the trials that it needs.

import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Document } from "../../../core/document.ts";
import { type Control, parseWith } from "../../../core/options.ts";
import { fingerprintsOf } from "../../../core/text/fingerprint.ts";
import { seenAmong } from "../../../evaluate/evaluate.ts";
import { type MatchOptions, matchOptions } from "../../../evaluate/options.ts";
import { checkLabels, selectEntities } from "../../../evaluate/select.ts";
import { BASELINE } from "../../../experiment/results.ts";
import type { Method } from "../../../experiment/run.ts";
import { type Choices, setupsOf } from "../../../experiment/setups.ts";
import type { Round } from "../../../experiment/splits.ts";
import type { Trial } from "../../../experiment/trial.ts";
import { customise, mainTaggers } from "../../../models/linear/customise.ts";
import { linearRecipe } from "../../../models/linear/recipe.ts";
import type { TrainingJob } from "../../../models/training/job.ts";
import { CLASSIFIERS, type ClassifierName, LEARNERS } from "../../../models/training/options.ts";
import { FEATURES, type FeatureName, THESIS_FEATURES } from "../../../models/typing/features.ts";
import { typingRecipe } from "../../../models/typing/recipe.ts";
import { type MatrixMaker, matrixMaker } from "../../../models/typing/sweep-input.ts";
import { customise as customiseTyping } from "../../../models/typing/train.ts";
import { nodeHost } from "../../host/host.ts";
import { trainingResources } from "../../host/train.ts";
import { contentHash } from "../../io/content-hash.ts";
import { readRecipe, recipeNames } from "../../io/recipes.ts";
import { pack } from "../../parallel/jobs/packing.ts";
import type { Runner } from "../../parallel/runner.ts";
import { taggerOf } from "../evaluate.ts";
import { fixedOptions, type SweepSettings } from "./options.ts";

export interface SweepContext {
  settings: SweepSettings;
  /** Every post of every corpus. */
  posts: readonly Document[];
  runner: Runner;
  control: Control;
}

export type SweepMethod = Method<Trial> & { typing?: boolean };

const matchOf = (settings: SweepSettings): MatchOptions => matchOptions.strip().parse(settings);

/** A post's place is kept for messages, and made absolute so that a run resumes from any folder. */
async function sharePosts(runner: Runner, posts: readonly Document[]): Promise<string> {
  const portable = posts.map(({ fields: _fields, source, ...post }) => ({
    ...post,
    source: source && { ...source, file: resolve(source.file) },
  }));
  return runner.share(await pack(portable));
}

const shareScored = (runner: Runner, { scored }: Round): Promise<string[]> =>
  Promise.all(scored.map(({ posts }) => sharePosts(runner, posts)));

/** Sums up a recipe, and the size and age of the files that it names. */
function stampOf({ recipe, resources, options }: TrainingJob): string {
  const describe = (path: string): unknown => {
    const stats = statSync(path);
    return stats.isDirectory()
      ? readdirSync(path).map((name) => describe(join(path, name)))
      : [stats.size, stats.mtimeMs];
  };
  const dated = (path: string): unknown => {
    try {
      return [path, describe(resources.locate(path))];
    } catch {
      // If the file is needed, training will say that it is missing.
      return path;
    }
  };
  const text = JSON.stringify([recipe, { file: options.vectors }], (key, value) =>
    value && /^(?:files?|folders?|exclude)$/.test(key) ? [value].flat().map(dated) : value,
  );
  return contentHash(text);
}

function choicesOf(job: TrainingJob): Choices {
  const { recipe, source } = job;
  if (recipe.kind !== "linear") {
    return {
      recipe: recipe.name,
      learners: [recipe.kind],
      groups: [],
      usual: { learner: [recipe.kind], vary: ["all"] },
    };
  }
  const taggers = mainTaggers(customise(parseWith(linearRecipe, recipe, source), job));
  // A group is empty when all that it reads is an optional resource that was not given.
  const filled = taggers.flatMap(({ features }) => Object.keys(features).filter((name) => features[name].length > 0));
  const usual: Choices["usual"] = { learner: [taggers.at(-1)?.learner ?? "crf"], vary: ["all"] };
  return { recipe: recipe.name, learners: LEARNERS, groups: [...new Set(filled)], usual };
}

/** Each trial is a call of `train`. */
function trainingMethod(name: string, job: TrainingJob, { settings, runner }: SweepContext): SweepMethod {
  const isLinear = job.recipe.kind === "linear";
  const shared = { kind: "train", recipe: name, stamp: stampOf(job), match: matchOf(settings) } as const;
  return {
    recipe: job.recipe.name,
    // A network has no learners or groups, and joins a comparison of them as it is.
    setups: setupsOf(choicesOf(job), isLinear || (settings.recipe?.length ?? 0) < 2 ? settings : {}),
    async prepare(round) {
      const train = await sharePosts(runner, round.train);
      const dev = round.dev && (await sharePosts(runner, round.dev));
      const scored = await shareScored(runner, round);
      return (setup) => {
        const learner = isLinear && settings.learner ? (setup.learner as (typeof LEARNERS)[number]) : undefined;
        const options = { ...job.options, learner, groups: isLinear ? setup.groups : undefined };
        return { ...shared, train, dev, scored, options };
      };
    },
  };
}

/** Features are computed once a round, and each trial fits a classifier to some of their columns. */
function typingMethod(job: TrainingJob, { settings, runner }: SweepContext): SweepMethod {
  const recipe = customiseTyping(parseWith(typingRecipe, job.recipe, job.source), job);
  const own = FEATURES.filter((name) => name in recipe.features);
  const isThesis = own.every((name) => THESIS_FEATURES.some((known) => known === name));
  const usual: Choices["usual"] = { learner: ["all"], vary: [isThesis ? "subsets" : "all"] };
  const groups = settings.groups ?? [...(isThesis ? THESIS_FEATURES : own)];
  const setups = setupsOf(
    { recipe: recipe.name, learners: CLASSIFIERS, groups: FEATURES, usual },
    { ...settings, groups },
  );
  const options = { ...recipe.settings, seed: settings.seed };
  const match = matchOf(settings);
  let current: { posts: readonly Document[]; makeMatrices: MatrixMaker } | undefined;
  return {
    recipe: recipe.name,
    typing: true,
    setups,
    async prepare({ train, scored }, { posts: documents }) {
      if (current?.posts !== documents) {
        const makeMatrices = await matrixMaker({ ...job, documents }, setups[0].groups as FeatureName[]);
        current = { posts: documents, makeMatrices };
      }
      const sets = scored.map(({ posts }) =>
        posts.map((post) => ({
          ...post,
          entities: selectEntities(post, post.entities ?? [], { skipHandles: match.skipHandles }),
        })),
      );
      const known = fingerprintsOf(train);
      const overlaps = sets.map((posts) => seenAmong(posts, known).filter(Boolean).length);
      const input = await runner.share(await pack({ ...current.makeMatrices(train, sets), overlaps }));
      return ({ learner, groups }) => ({
        kind: "typing",
        input,
        classifier: learner as ClassifierName,
        groups,
        options,
        match,
      });
    },
  };
}

export async function recipeMethod(name: string, context: SweepContext): Promise<SweepMethod> {
  const { settings, control } = context;
  const { recipe, file } = await readRecipe(name);
  // Paths are made absolute for the sake of workers that run in another folder.
  const [resources, vectors] = [settings.resources, settings.vectors].map((path) => path && resolve(path));
  const job: TrainingJob = {
    documents: [],
    dev: [],
    exclude: [],
    recipe,
    source: { file },
    options: { ...fixedOptions.strip().parse(settings), resources, vectors, seed: settings.seed, threads: 1 },
    resources: trainingResources(resources, dirname(file), control),
    host: nodeHost,
    control,
  };
  if (recipe.kind === "typing") return typingMethod(job, context);
  return trainingMethod(recipeNames().includes(name) ? name : file, job, context);
}

export async function baselineMethod(
  source: string,
  { settings, posts, runner, control }: SweepContext,
): Promise<SweepMethod> {
  const tagger = await taggerOf(source, control);
  const match = matchOf(settings);
  checkLabels(posts, tagger.labels, match, (message) => control.onWarning?.(`${source}: ${message}`));
  const model = await runner.share(await tagger.toBytes());
  return {
    recipe: basename(source),
    setups: [{ learner: BASELINE, groups: [] }],
    async prepare(round) {
      const scored = await shareScored(runner, round);
      return () => ({ kind: "baseline", model, scored, match });
    },
  };
}
