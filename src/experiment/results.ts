import { type Confusion, cellsOf, confusionOf, scoreConfusion } from "../evaluate/confusion.ts";
import type { Scores } from "../evaluate/score.ts";
import type { Setup } from "./setups.ts";

/** The split that trains on the whole training file. */
export const FULL = "full";
/** The learner of a model that was only scored. */
export const BASELINE = "baseline";

/** What a trial gives for each set of posts that it scores. */
export interface Tally {
  confusion: Confusion;
  /** How many of the posts the model had been trained on. */
  overlap: number;
}

export interface Measure extends Scores, Tally {
  /** Micro F1 in each fold, where the counts of several were pooled. */
  folds?: number[];
}

/** One setup on one split of one corpus. */
export interface Result extends Setup {
  corpus: string;
  /** `full`, a cross-validation such as `5-fold`, or a ratio such as `80/20`. */
  split: string;
  recipe: string;
  /** On the development file, or on what the split held out of the training file. */
  dev?: Measure;
  /** By the name of the corpus whose test file was scored. */
  tests: Record<string, Measure>;
}

export type Rank = "f1" | "macroF1";

export interface Sweep {
  rank: Rank;
  results: Result[];
  /** For each corpus, the setup with the best development score, and that setup's test scores. */
  winners: Result[];
}

export function measureOf(tallies: readonly Tally[]): Measure {
  const confusion = confusionOf(tallies.flatMap((tally) => cellsOf(tally.confusion)));
  const overlap = tallies.reduce((total, tally) => total + tally.overlap, 0);
  const folds = tallies.length > 1 ? tallies.map((tally) => scoreConfusion(tally.confusion).f1) : undefined;
  return { ...scoreConfusion(confusion), confusion, overlap, folds };
}

/** Items by key, in order of first appearance. */
export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): [key: string, items: Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return [...groups];
}

export const byCorpus = (rows: readonly Result[]): [string, Result[]][] => groupBy(rows, ({ corpus }) => corpus);

const setupKey = ({ recipe, learner, groups }: Result): string => JSON.stringify([recipe, learner, groups]);

/** Best first on development data; of equals, the one with fewer feature groups. Test scores play no part. */
export function ranked(results: readonly Result[], rank: Rank): Result[] {
  const score = ({ dev }: Result): number => dev?.[rank] ?? 0;
  return results.toSorted((a, b) => score(b) - score(a) || a.groups.length - b.groups.length);
}

/**
 * One row for each setup of each corpus: its scores on the first split that has development data, with the test
 * scores of the same setup trained on the whole training file.
 */
export function standings(results: readonly Result[]): Result[] {
  return byCorpus(results).flatMap(([, ofCorpus]) => {
    const choosing = ofCorpus.find(({ dev }) => dev)?.split ?? FULL;
    const tests = new Map(ofCorpus.filter(({ split }) => split === FULL).map((row) => [setupKey(row), row.tests]));
    return ofCorpus
      .filter(({ split }) => split === choosing)
      .map((row) => ({ ...row, tests: tests.get(setupKey(row)) ?? {} }));
  });
}

export const isTrained = ({ learner }: Result): boolean => learner !== BASELINE;

export function sweepOf(results: Result[], rank: Rank): Sweep {
  const candidates = byCorpus(standings(results).filter(isTrained));
  return { rank, results, winners: candidates.map(([, rows]) => ranked(rows, rank)[0]) };
}

/** The score on the test file of the corpus that was trained on. */
export const ownTest = ({ tests, corpus }: Result): Measure | undefined =>
  Object.hasOwn(tests, corpus) ? tests[corpus] : undefined;

/** Averages describe the results and choose nothing, so they use the test set where there is one. */
export const described = (row: Result): Measure => (ownTest(row) ?? row.dev) as Measure;

/** Whether the row comes from dividing the training file in a ratio. */
export const isRatio = ({ split }: Result): boolean => split.includes("/");

export function mean(values: readonly number[]): number | undefined {
  return values.length > 0 ? values.reduce((total, value) => total + value, 0) / values.length : undefined;
}

/** The sample standard deviation of F1 over folds. */
export function foldDeviation(measure?: Measure): number | undefined {
  if (!measure?.folds) return undefined;
  const { folds } = measure;
  const centre = mean(folds) as number;
  return Math.sqrt(folds.reduce((total, f1) => total + (f1 - centre) ** 2, 0) / (folds.length - 1));
}
