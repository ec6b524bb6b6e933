import type { Document } from "../../src/core/document.ts";
import { seededRandom, shuffle } from "../../src/core/util/random.ts";
import type { Outcome } from "../../src/models/neural/network/calibration.ts";
import { type TrainOptions, train } from "../../src/node/host/train.ts";
import { readCorpus } from "../../src/node/io/corpus.ts";
import type { Tagger } from "../../src/tagger/tagger.ts";
import { dataPath } from "../harness.ts";

export const base = process.env.MIXTAG_MODEL ?? "models/bundled.mixtag";
export const onDev = process.argv.includes("--dev");
export const SEEDS = (process.env.DRAWS ?? "1,2,3").split(",").map(Number);
export const FINE_TYPES = onDev
  ? ["Drink", "Symptom", "AnatomicalStructure"]
  : ["Food", "Medication/Vaccine", "Disease"];
const BINS = 10;
const SIMULATIONS = 200;

export const read = (...paths: string[]): Promise<Document[]> => readCorpus(paths.map((path) => dataPath(path)));

/** All of MultiCoNER 2's English sentences. */
export const multiconer = (): Promise<Document[]> =>
  read(...["train90", "train10", "dev"].map((part) => `multiconer2/en_${part}.conll`));

export const withOnly = (posts: Document[], type: string): Document[] =>
  posts.map(({ text, tokens, entities }) => ({
    text,
    tokens,
    entities: entities?.filter(({ label }) => label === type),
  }));

export const holding = (posts: Document[], seed: number): Document[] =>
  shuffle(
    posts.filter(({ entities }) => entities?.length),
    seededRandom(seed),
  );

/** Trains on one thread, and gives the processor time. */
export async function timedTrain(
  posts: Document[],
  options: TrainOptions,
): Promise<{ model: Tagger; seconds: number }> {
  const start = process.cpuUsage();
  const model = await train(posts, { base, threads: 1, ...options });
  return { model, seconds: process.cpuUsage(start).user / 1e6 };
}

/** The mean gap between score and precision, over bins of equal width. */
export function calibrationError(outcomes: readonly Outcome[]): number {
  const gaps = new Float64Array(BINS);
  for (const { score, correct } of outcomes)
    gaps[Math.min(Math.floor(score * BINS), BINS - 1)] += score - Number(correct);
  return gaps.reduce((total, gap) => total + Math.abs(gap), 0) / outcomes.length;
}

/** The mean error of scores that are exactly right: what chance alone gives with these scores and this many finds. */
export function errorByChance(outcomes: readonly Outcome[]): number {
  const random = seededRandom(1);
  const errors = Array.from({ length: SIMULATIONS }, () =>
    calibrationError(outcomes.map(({ score }) => ({ score, correct: random() < score }))),
  );
  return errors.reduce((total, error) => total + error) / SIMULATIONS;
}

/** Rows for several draws as one, with each figure of every draw. */
export function joinDraws(
  draws: Record<string, number>[],
  decimals: Record<string, number> = {},
): Record<string, string> {
  return Object.fromEntries(
    Object.keys(draws[0]).map((name) => [
      name,
      draws.map((draw) => draw[name].toFixed(decimals[name] ?? 1)).join(", "),
    ]),
  );
}
