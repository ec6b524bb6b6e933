// What is trained on and what is scored, for every kind of experiment.

import type { Document } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import { refuseUnused } from "../core/options.ts";
import { crossFolds, splitCorpus } from "../corpus/split.ts";
import type { ExperimentOptions } from "./options.ts";
import { FULL } from "./results.ts";

type Posts = readonly Document[];

export interface NamedCorpus {
  name: string;
  train: Posts;
  dev?: Posts;
  test?: Posts;
}

export interface ScoredSet {
  posts: Posts;
  /** The corpus whose test set this is. Without it, these are development posts. */
  test?: string;
}

/** One training run's worth of data. */
export interface Round {
  train: Posts;
  /** For the learner's own tuning. It is never the part that a fold or ratio holds out. */
  dev?: Posts;
  scored: ScoredSet[];
}

/** The counts of its rounds are pooled into one result. */
export interface Split {
  corpus: string;
  name: string;
  rounds: Round[];
  /** All that the corpus's splits use: the same array in each of them. */
  posts: Posts;
}

const USUAL_FOLDS = 5;

/** Corpora may share one development or test set, which then counts once. */
function combined(corpora: readonly NamedCorpus[]): NamedCorpus {
  const joined = (part: "train" | "dev" | "test"): Document[] | undefined =>
    corpora.every((corpus) => corpus[part]) ? [...new Set(corpora.flatMap((corpus) => corpus[part] ?? []))] : undefined;
  const name = corpora.map((corpus) => corpus.name).join("+");
  return { name, train: joined("train") ?? [], dev: joined("dev"), test: joined("test") };
}

function check(corpora: readonly NamedCorpus[], { cross, ratios, ratiosOn = [] }: ExperimentOptions): void {
  if (!ratios?.length) refuseUnused({ ratiosOn }, "without --ratios");
  const names = corpora.map(({ name }) => name);
  const repeated = names.find((name, at) => names.indexOf(name) < at);
  if (repeated) throw new MixtagError("usage", `Two corpora are named "${repeated}".`, "Name them with --names.");
  const unknown = ratiosOn.find((name) => !names.includes(name));
  if (unknown) throw new MixtagError("usage", `There is no corpus "${unknown}".`, `Choose from ${names.join(", ")}.`);
  if (cross && (corpora.length < 2 || corpora.some(({ test }) => !test))) {
    throw new MixtagError("usage", "--cross needs several corpora with test sets.", "Give two or more, and --test.");
  }
}

export function splitsOf(given: readonly NamedCorpus[], options: ExperimentOptions): Split[] {
  check(given, options);
  const { cross, ratiosOn, seed } = options;
  const corpora = cross ? [...given, combined(given)] : given;
  return corpora.flatMap((corpus): Split[] => {
    const { name, train, dev } = corpus;
    const heldOut = (rest: Posts, posts: Posts): Round => ({ train: rest, dev, scored: [{ posts }] });

    const tests = (cross ? corpora : [corpus]).flatMap(({ name, test }) => (test ? [{ posts: test, test: name }] : []));
    const scored = [...(dev ? [{ posts: dev }] : []), ...tests];
    const posts = [...new Set([...train, ...scored.flatMap((set) => set.posts)])];
    const split = (label: string, rounds: Round[]): Split => ({ corpus: name, name: label, rounds, posts });
    const ratios = ratiosOn?.includes(name) === false ? [] : [...new Set(options.ratios)];
    // A winner is never chosen on test data, so something else must be held out.
    const folds = options.folds ?? (dev || ratios.length > 0 ? undefined : USUAL_FOLDS);
    const splits = scored.length > 0 ? [split(FULL, [{ train, dev, scored }])] : [];
    if (folds)
      splits.push(
        split(
          `${folds}-fold`,
          crossFolds(train, folds, seed).map((fold) => heldOut(fold.train, fold.test)),
        ),
      );
    for (const ratio of ratios) {
      const [kept, held] = splitCorpus(train, { ratio: [ratio, 100 - ratio], seed });
      splits.push(split(`${ratio}/${100 - ratio}`, [heldOut(kept, held)]));
    }
    return splits;
  });
}
