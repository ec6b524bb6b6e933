import type { Span } from "../core/document.ts";

export type LabelledSpan = Span & { label: string };

/** Counts of entities. Those of separate posts, folds or threads add up. */
export interface Counts {
  gold: number;
  predicted: number;
  correct: number;
}

/** Each ratio runs from 0 to 1, and is 0 where it would divide by 0. */
export interface Score extends Counts {
  precision: number;
  recall: number;
  f1: number;
}

/** The micro average over all entities, the unweighted means over types, and each type's own score. */
export interface Scores extends Score {
  macroPrecision: number;
  macroRecall: number;
  macroF1: number;
  /** Every type that is in the gold posts or was predicted. */
  labels: Record<string, Score>;
}

export const ratio = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);

export const f1Of = ({ gold, predicted, correct }: Counts): number => ratio(2 * correct, gold + predicted);

function scoreOf(counts: Counts): Score {
  const { gold, predicted, correct } = counts;
  const [precision, recall] = [ratio(correct, predicted), ratio(correct, gold)];
  return { precision, recall, f1: f1Of(counts), gold, predicted, correct };
}

export function addCounts(all: readonly Counts[]): Counts {
  const total = { gold: 0, predicted: 0, correct: 0 };
  for (const { gold, predicted, correct } of all) {
    total.gold += gold;
    total.predicted += predicted;
    total.correct += correct;
  }
  return total;
}

/** Scores from counts by type. A type may be listed more than once. */
export function scoresOf(counts: Iterable<readonly [label: string, counts: Counts]>): Scores {
  const byLabel = new Map<string, Counts[]>();
  for (const [label, part] of counts) byLabel.get(label)?.push(part) ?? byLabel.set(label, [part]);
  const entries = [...byLabel.keys()]
    .sort()
    .map((label) => [label, scoreOf(addCounts(byLabel.get(label) ?? []))] as const)
    .filter(([, { gold, predicted }]) => gold + predicted > 0);
  const scores = entries.map(([, score]) => score);
  const mean = (measure: keyof Score): number =>
    ratio(
      scores.reduce((total, score) => total + score[measure], 0),
      scores.length,
    );
  return {
    ...scoreOf(addCounts(scores)),
    macroPrecision: mean("precision"),
    macroRecall: mean("recall"),
    macroF1: mean("f1"),
    labels: Object.fromEntries(entries),
  };
}

/** The scores of several disjoint sets of posts taken together. */
export function addScores(parts: readonly Scores[]): Scores {
  return scoresOf(parts.flatMap(({ labels }) => Object.entries(labels)));
}

/** The predictions of one post that have a gold entity's span and type. A gold entity is matched at most once. */
export function matchesOf<Found extends LabelledSpan>(
  gold: readonly LabelledSpan[],
  predicted: readonly Found[],
): [gold: LabelledSpan, predicted: Found][] {
  if (gold.length === 0 || predicted.length === 0) return [];
  const keyOf = ({ start, end, label }: LabelledSpan): string => `${start} ${end} ${label}`;
  const waiting = new Map<string, LabelledSpan[]>();
  for (const entity of gold) waiting.get(keyOf(entity))?.push(entity) ?? waiting.set(keyOf(entity), [entity]);
  return predicted.flatMap((entity) => {
    const match = waiting.get(keyOf(entity))?.pop();
    return match ? [[match, entity] as [LabelledSpan, Found]] : [];
  });
}

/** Exact-match scores, as conlleval counts them. Both arguments hold one list of entities for each post. */
export function scoreEntities(
  gold: readonly (readonly LabelledSpan[])[],
  predicted: readonly (readonly LabelledSpan[])[],
): Scores {
  if (gold.length !== predicted.length) {
    throw new RangeError(`There are ${gold.length} gold posts and ${predicted.length} predicted.`);
  }
  const counts = new Map<string, Counts>();
  const count = ({ label }: LabelledSpan, kind: keyof Counts): void => {
    const ofLabel = counts.get(label) ?? { gold: 0, predicted: 0, correct: 0 };
    ofLabel[kind]++;
    counts.set(label, ofLabel);
  };
  for (const [post, wanted] of gold.entries()) {
    for (const entity of wanted) count(entity, "gold");
    for (const entity of predicted[post]) count(entity, "predicted");
    for (const [entity] of matchesOf(wanted, predicted[post])) count(entity, "correct");
  }
  return scoresOf(counts);
}
