// `sweep` on files and threads. It reads the corpora, has methods.ts describe the trials, runs experiment/run.ts over a
// pool or a queue, and keeps finished trials in a journal so that a run can resume.

import { basename, dirname, join, parse, resolve } from "node:path";
import type * as z from "zod";
import manifest from "../../../../package.json" with { type: "json" };
import type { Document } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import { type Control, otherOptions, parseWith, refuseUnused } from "../../../core/options.ts";
import { type CleanOptions, postFilters } from "../../../corpus/clean.ts";
import { type ReadOptions, readOptions } from "../../../corpus/options.ts";
import { checkLabelled } from "../../../evaluate/evaluate.ts";
import { checkNames, typesOf } from "../../../evaluate/select.ts";
import { reportPage } from "../../../experiment/report/page.ts";
import { type Sweep, sweepOf, type Tally } from "../../../experiment/results.ts";
import { runExperiment, type TrialRunner } from "../../../experiment/run.ts";
import { type NamedCorpus, splitsOf } from "../../../experiment/splits.ts";
import type { Trial } from "../../../experiment/trial.ts";
import { defaultRecipe } from "../../../models/train.ts";
import { VALUE_LABELS } from "../../../rules/values.ts";
import { checkOptions } from "../../host/recipe-options.ts";
import { type Corpus, cleanCorpora, documentsOf, readTogether } from "../../host/train.ts";
import { contentHash } from "../../io/content-hash.ts";
import { Journal } from "../../io/journal.ts";
import { writeAtomically } from "../../io/streams.ts";
import { openRunner } from "../../parallel/open.ts";
import { checkRunnerOptions, type RunnerOptions, runnerOptions } from "../../parallel/options.ts";
import type { Runner } from "../../parallel/runner.ts";
import { resultsCsv } from "./csv.ts";
import { baselineMethod, recipeMethod, type SweepContext, type SweepMethod } from "./methods.ts";
import { fixedOptions, type SweepSettings, sweepOptions } from "./options.ts";

export type SweepOptions = z.input<typeof sweepOptions> &
  RunnerOptions &
  ReadOptions & {
    /** One for each training corpus, or one for all. */
    dev?: readonly Corpus[];
    test?: readonly Corpus[];
    /** The folder for the journal and the report. Without it nothing is written, and nothing resumes. */
    output?: string;
  };

export const SWEEP_FILES = { journal: "journal.jsonl", csv: "results.csv", page: "report.html" } as const;

/** The folders' names if they tell the corpora apart, and otherwise the files'. */
function namesOf(corpora: readonly Corpus[]): string[] {
  const paths = corpora.map((corpus) => (typeof corpus === "string" ? corpus : corpus[0]));
  if (!paths.every((path) => typeof path === "string")) return corpora.map((_, at) => `corpus ${at + 1}`);
  const folders = paths.map((path) => basename(dirname(resolve(path))));
  return new Set(folders).size === paths.length && !folders.includes("")
    ? folders
    : paths.map((path) => parse(path).name);
}

async function readCorpora(
  train: readonly Corpus[],
  { dev, test, names = namesOf(train) }: Pick<SweepOptions, "dev" | "test" | "names">,
  reading: ReadOptions,
  filters: CleanOptions,
): Promise<NamedCorpus[]> {
  if (!Array.isArray(train) || train.length === 0) {
    throw new MixtagError("usage", "There is nothing to train on.", "Give a list of one or more corpora.");
  }
  for (const [option, list] of Object.entries({ dev, test, names })) {
    if (!list || (Array.isArray(list) && (list.length === train.length || (list.length === 1 && list !== names))))
      continue;
    const cause = `--${option} does not match the ${train.length} training corpora.`;
    throw new MixtagError("usage", cause, "Give a list with one entry for each, in the same order.");
  }
  const read = async (corpora: readonly Corpus[] = []): Promise<(readonly Document[])[]> => {
    const parts = [];
    for (const corpus of corpora) parts.push(...cleanCorpora([await documentsOf(corpus, reading)], filters, reading));
    for (const posts of parts) checkLabelled(posts);
    return parts;
  };
  const [trains, devs, tests] = [await read(train), await read(dev), await read(test)];
  return names.map((name, at) => ({ name, train: trains[at], dev: devs[at] ?? devs[0], test: tests[at] ?? tests[0] }));
}

async function methodsOf(context: SweepContext): Promise<SweepMethod[]> {
  const { settings, posts, control } = context;
  const fixed = fixedOptions.strip().parse(settings);
  const { learner, groups, vary } = settings;
  const usual = defaultRecipe(posts, { ...fixed, learner: learner || groups || vary ? "crf" : undefined, seed: 0 });
  const methods: SweepMethod[] = [];
  for (const name of settings.recipe ?? [usual]) methods.push(await recipeMethod(name, context));
  if (methods.some(({ typing }) => typing !== methods[0].typing)) {
    const cause = "A typing recipe is given the spans that a tagger has to find, so their scores do not compare.";
    throw new MixtagError("usage", cause, "Sweep them apart.");
  }
  await checkOptions(
    fixed,
    methods.flatMap(({ plans = [] }) => plans),
  );
  const canVary = methods.some(({ plans = [] }) =>
    plans.some(({ recipe }) => ["linear", "typing"].includes(recipe.kind)),
  );
  if (!canVary) refuseUnused({ learner, groups, vary }, "on networks", "Add a linear recipe, or leave it out.");
  for (const source of settings.baseline ?? []) methods.push(await baselineMethod(source, context));
  const added = settings.values ? VALUE_LABELS : [];
  checkNames([...typesOf(posts), ...added, ...methods.flatMap(({ labels = [] }) => labels)], settings, control);
  const twin = methods.find(({ recipe }, at) => methods.findIndex((other) => other.recipe === recipe) < at);
  if (twin) throw new MixtagError("usage", `Two recipes or baselines are named "${twin.recipe}".`, "Rename one.");
  return methods;
}

function trialRunnerOf(runner: Runner, journal: Journal<Tally[]> | undefined, control: Control): TrialRunner<Trial> {
  const keyOf = (trial: Trial): string => contentHash(JSON.stringify([manifest.version, trial])).slice(0, 32);
  // Many trials give the same warning; it is passed on once.
  const said = new Set<string>();
  const onWarning = (message: string): void => {
    if (!said.has(message)) control.onWarning?.(message);
    said.add(message);
  };
  return {
    get window() {
      return runner.window;
    },
    recall: (trial) => journal?.get(keyOf(trial)),
    async run(trial) {
      const tallies = await runner.run("trial", trial, { signal: control.signal, onWarning });
      journal?.add(keyOf(trial), tallies);
      return tallies;
    },
  };
}

/** Trains and scores every combination of corpus, split, recipe, learner and feature set that the options ask for. */
export async function sweep(corpora: readonly Corpus[], options: SweepOptions = {}): Promise<Sweep> {
  const { dev, test, output, signal, onProgress, onWarning, onProblem, ...given } = otherOptions(
    options,
    readOptions,
    runnerOptions,
  );
  const control = { signal, onProgress, onWarning };
  const settings: SweepSettings = parseWith(sweepOptions, given);
  checkRunnerOptions(options);
  if (/\.(?:csv|html|jsonl?|xlsx)$/i.test(output ?? "")) {
    const remedy = `Name one, to hold ${SWEEP_FILES.csv} and ${SWEEP_FILES.page}.`;
    throw new MixtagError("usage", "A sweep writes to a folder.", remedy, { file: `${output}` });
  }
  const reading = { ...parseWith(readOptions, options), ...control, onProblem };
  const named = await readTogether(reading, (how) =>
    readCorpora(corpora, { dev, test, names: settings.names }, how, postFilters.parse(settings)),
  );
  const splits = splitsOf(named, settings);
  const posts = [...new Set(named.flatMap(({ train, dev = [], test = [] }) => [train, dev, test].flat()))];

  const runner = await openRunner(options, control);
  let journal: Journal<Tally[]> | undefined;
  try {
    const methods = await methodsOf({ settings, posts, runner, control });
    journal = output === undefined ? undefined : new Journal(join(output, SWEEP_FILES.journal));
    const results = await runExperiment(splits, methods, trialRunnerOf(runner, journal, control), control);
    const done = sweepOf(results, settings.rank ?? (methods[0].typing ? "macroF1" : "f1"));
    if (output !== undefined) {
      await writeAtomically(join(output, SWEEP_FILES.csv), resultsCsv(done));
      await writeAtomically(join(output, SWEEP_FILES.page), reportPage(done));
    }
    return done;
  } finally {
    await runner.close();
    journal?.close();
  }
}
