import type { Document, Entity, TokenizedDocument } from "../../../core/document.ts";
import { Heap } from "../../../core/wasm/heap.ts";
import { f1Of, matchesOf } from "../../../evaluate/score.ts";
import { bestBiasIndex } from "../../training/bias.ts";
import { fitCalibration, type Outcome } from "./calibration.ts";
import { Decoder, type Decoding } from "./decoder.ts";

const BIASES = Array.from({ length: 23 }, (_, step) => -2 + step / 4);
/** The gain in F1 that a unit of bias must bring, times the root of the number of entities that show it. */
const CAUTION = 0.1;
/** The most that the model's own threshold may be. Filtering above it is left to the caller's `minScore`. */
export const HIGHEST_FLOOR = 0.3;

/** Whether each prediction was right. Types that a post was not labelled for cannot be judged, and are left out. */
export function outcomesOf({ entities = [], labelled }: Document, found: readonly Entity[]): Outcome[] {
  const right = new Set(matchesOf(entities, found).map(([, entity]) => entity));
  return found
    .filter(({ label }) => labelled?.includes(label) ?? true)
    .map((entity) => ({ score: entity.score ?? 1, correct: right.has(entity) }));
}

/** Chooses the bias against O for F1 on held-out posts, given their scores, then calibrates what it finds. */
export function tune(
  { labels, plain }: Decoding,
  posts: readonly TokenizedDocument[],
  scores: readonly Float32Array[],
): Decoding {
  if (posts.length === 0) return { labels, plain };
  const heap = new Heap();
  const gold = posts.reduce((total, { entities = [] }) => total + entities.length, 0);
  const trials = (plain || gold === 0 ? [0] : BIASES).map((outsideBias) => {
    const decoder = new Decoder(heap, { labels, plain, outsideBias });
    const outcomes = posts.flatMap((post, index) =>
      outcomesOf(post, decoder.entities(decoder.hold(scores[index]), post)),
    );
    const correct = outcomes.filter((outcome) => outcome.correct).length;
    return { outsideBias, outcomes, f1: f1Of({ gold, predicted: outcomes.length, correct }) };
  });
  const biases = trials.map(({ outsideBias }) => outsideBias);
  const scored = trials.map(({ f1 }) => f1);
  const { outsideBias, outcomes, f1 } =
    trials[bestBiasIndex(biases, scored, (bias) => (CAUTION * Math.abs(bias)) / Math.sqrt(gold + 1))];
  // A span raises F1 only if its chance of being right is above half of F1 (Lipton et al. 2014).
  const leastScore = plain ? undefined : Math.min(f1 / 2, HIGHEST_FLOOR);
  return { labels, plain, outsideBias, calibration: fitCalibration(outcomes), leastScore };
}
