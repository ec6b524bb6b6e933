// Turns each recipe or ready-made model of a sweep into the trials that it needs.

import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { Document } from "../../../core/document.ts";
import { findOptions } from "../../../core/model/find-options.ts";
import { type Control, givenNames, parseWith, pickOptions, refuseUnused } from "../../../core/options.ts";
import { fingerprintsOf } from "../../../core/text/fingerprint.ts";
import { checkTypes, seenAmong } from "../../../evaluate/evaluate.ts";
import { type MatchOptions, matchOptions } from "../../../evaluate/options.ts";
import { pairTypes, selectEntities, typesOf } from "../../../evaluate/select.ts";
import { BASELINE } from "../../../experiment/results.ts";
import type { Method } from "../../../experiment/run.ts";
import { type Choices, setupsOf } from "../../../experiment/setups.ts";
import type { Round } from "../../../experiment/splits.ts";
import type { Scoring, Trial } from "../../../experiment/trial.ts";
import { customise, mainTaggers } from "../../../models/linear/customise.ts";
import { linearRecipe } from "../../../models/linear/recipe.ts";
import type { TrainingJob } from "../../../models/training/job.ts";
import {
  CLASSIFIERS,
  type ClassifierName,
  LEARNERS,
  type LearnerName,
  type TrainSettings,
  trainOptions,
} from "../../../models/training/options.ts";
import { FEATURES, type FeatureName, THESIS_FEATURES } from "../../../models/typing/features.ts";
import { typingRecipe } from "../../../models/typing/recipe.ts";
import { type MatrixMaker, matrixMaker } from "../../../models/typing/sweep-input.ts";
import { customise as customiseTyping } from "../../../models/typing/train.ts";
import { nodeHost } from "../../host/host.ts";
import { checkResources, type Plan, usesOf } from "../../host/recipe-options.ts";
import { trainingResources } from "../../host/train.ts";
import { contentHash, pathHash } from "../../io/content-hash.ts";
import { readLists } from "../../io/name-files.ts";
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

export type SweepMethod = Method<Trial> & {
  typing?: boolean;
  /** What each setup is trained with, before the options that it does not take are left out. */
  plans?: Plan[];
  /** The types that a ready-made model gives. */
  labels?: readonly string[];
};

const matchOf = (settings: SweepSettings): MatchOptions => matchOptions.strip().parse(settings);

const scoringOf = ({ settings, posts }: SweepContext): Scoring => ({ ...matchOf(settings), goldTypes: typesOf(posts) });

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

/** Sums up a recipe and the contents of the files that it reads. A missing one is for training to report. */
async function stampOf(job: TrainingJob): Promise<string> {
  const { recipe, resources, options } = job;
  const named = (await usesOf(job)).files.filter(resources.has).map(resources.locate);
  const given = [options.vectors, options.base, options.encoder ?? recipe.encoder].filter(
    (path): path is string => typeof path === "string" && existsSync(path),
  );
  const hashes: string[] = [];
  for (const path of [...named, ...given]) hashes.push(await pathHash(path));
  return contentHash(JSON.stringify([recipe, hashes]));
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
async function trainingMethod(name: string, job: TrainingJob, context: SweepContext): Promise<SweepMethod> {
  const { settings, runner } = context;
  const isLinear = job.recipe.kind === "linear";
  // A network has no learners or groups, and joins a comparison of them as it is.
  const setups = setupsOf(choicesOf(job), isLinear || (settings.recipe?.length ?? 0) < 2 ? settings : {});
  const { gazetteer, ignore, fuzzy } = settings;
  const hasLists = givenNames({ gazetteer, ignore, fuzzy }).length > 0;
  const lists = hasLists ? await runner.share(await pack(await readLists({ gazetteer, ignore, fuzzy }))) : undefined;
  const match = { ...scoringOf(context), ...findOptions.strip().parse(settings) };
  const shared = { kind: "train", recipe: name, stamp: await stampOf(job), lists, match } as const;
  const plans = setups.map(({ learner, groups }) => ({
    ...job,
    options: { ...job.options, ...(isLinear && { groups, learner: settings.learner && (learner as LearnerName) }) },
  }));
  const taken = await Promise.all(plans.map(async (plan) => (await usesOf(plan)).options));
  return {
    recipe: job.recipe.name,
    setups,
    plans,
    async prepare(round) {
      const train = await sharePosts(runner, round.train);
      const dev = round.dev && (await sharePosts(runner, round.dev));
      const scored = await shareScored(runner, round);
      return (setup) => {
        const at = setups.indexOf(setup);
        const options = pickOptions(plans[at].options, taken[at]) as TrainSettings;
        const excludes = taken[at].includes("exclude");
        return { ...shared, train, dev: taken[at].includes("dev") ? dev : undefined, scored, options, excludes };
      };
    },
  };
}

/** Features are computed once a round, and each trial fits a classifier to some of their columns. */
function typingMethod(job: TrainingJob, { settings, runner }: SweepContext): SweepMethod {
  const recipe = customiseTyping(parseWith(typingRecipe, job.recipe, job.source), job);
  const { strict, minScore, values, handles, gazetteer, ignore, fuzzy, classifier } = settings;
  refuseUnused(
    { strict, minScore, values, handles, gazetteer, ignore, fuzzy },
    "on a typing recipe, which is given its spans",
  );
  if (settings.learner) refuseUnused({ classifier }, "with --learner");
  const own = FEATURES.filter((name) => name in recipe.features);
  const isThesis = own.every((name) => THESIS_FEATURES.some((known) => known === name));
  const usual: Choices["usual"] = { learner: [settings.classifier ?? "all"], vary: [isThesis ? "subsets" : "all"] };
  const groups = settings.groups ?? [...(isThesis ? THESIS_FEATURES : own)];
  const setups = setupsOf(
    { recipe: recipe.name, learners: CLASSIFIERS, groups: FEATURES, usual },
    { ...settings, groups },
  );
  const options = { ...recipe.settings, seed: job.options.seed };
  const match = matchOf(settings);
  let current: { posts: readonly Document[]; makeMatrices: MatrixMaker } | undefined;
  return {
    recipe: recipe.name,
    typing: true,
    plans: setups.map(({ learner, groups }) => ({
      ...job,
      options: { ...job.options, groups, classifier: learner as ClassifierName },
    })),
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
      const input = await runner.share(await pack({ ...(await current.makeMatrices(train, sets)), overlaps }));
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
  const [base, encoder] = [settings.base, settings.encoder].map((name) =>
    name && existsSync(name) ? resolve(name) : name,
  );
  const fixed = { ...fixedOptions.strip().parse(settings), resources, vectors, base, encoder };
  const job: TrainingJob = {
    documents: [],
    dev: [],
    exclude: [],
    recipe,
    source: { file },
    options: trainOptions.parse({ ...fixed, seed: settings.seed, threads: 1 }),
    resources: trainingResources(resources, dirname(file), control),
    host: nodeHost,
    control,
  };
  await checkResources(job);
  if (recipe.kind === "typing") return typingMethod(job, context);
  return trainingMethod(recipeNames().includes(name) ? name : file, job, context);
}

export async function baselineMethod(source: string, context: SweepContext): Promise<SweepMethod> {
  const { runner, control } = context;
  const tagger = await taggerOf(source, control);
  const match = scoringOf(context);
  const pairing = pairTypes(match.goldTypes, tagger.labels, match);
  checkTypes(tagger, pairing, (message) => control.onWarning?.(`${source}: ${message}`));
  const model = await runner.share(await tagger.toBytes());
  return {
    recipe: basename(source),
    labels: tagger.labels,
    setups: [{ learner: BASELINE, groups: [] }],
    async prepare(round) {
      const scored = await shareScored(runner, round);
      return () => ({ kind: "baseline", model, scored, match });
    },
  };
}
