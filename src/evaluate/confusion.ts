import type { Document, Entity, Span } from "../core/document.ts";
import { splitTokens } from "../core/text/align.ts";
import { tokenize } from "../core/text/tokenize.ts";
import { touched } from "./line-up.ts";
import { ratio, type Scores, scoresOf } from "./score.ts";

/** The label of what is no entity. */
export const OUTSIDE = "O";

/** `counts[g][p]` is how often gold `labels[g]` was predicted as `labels[p]`. */
export interface Confusion {
  labels: string[];
  counts: number[][];
}

export type LabelPair = readonly [gold: string, predicted: string, times?: number];

/** Labels are sorted, with O last. */
export function confusionOf(pairs: Iterable<LabelPair>): Confusion {
  const rows = new Map<string, Map<string, number>>();
  for (const [gold, predicted, times = 1] of pairs) {
    if (times === 0) continue;
    for (const label of [gold, predicted]) if (!rows.has(label)) rows.set(label, new Map());
    const row = rows.get(gold) as Map<string, number>;
    row.set(predicted, (row.get(predicted) ?? 0) + times);
  }
  const labels = [...rows.keys()].sort().sort((a, b) => Number(a === OUTSIDE) - Number(b === OUTSIDE));
  return { labels, counts: labels.map((gold) => labels.map((predicted) => rows.get(gold)?.get(predicted) ?? 0)) };
}

/** Every cell of a matrix. Those of several matrices make their sum. */
export function cellsOf({ labels, counts }: Confusion): Required<LabelPair>[] {
  return counts.flatMap((row, gold) => row.map((times, found) => [labels[gold], labels[found], times] as const));
}

/** The scores that a matrix of entities implies. */
export function scoreConfusion(confusion: Confusion): Scores {
  return scoresOf(
    cellsOf(confusion)
      .flatMap(([gold, predicted, times]) => [
        [gold, { gold: times, predicted: 0, correct: gold === predicted ? times : 0 }] as const,
        [predicted, { gold: 0, predicted: times, correct: 0 }] as const,
      ])
      .filter(([label]) => label !== OUTSIDE),
  );
}

/** One gold entity and the prediction that stands for it, or either alone. */
export type Pairing = [gold: Entity | undefined, predicted: Entity | undefined];

/** Pairs the entities of one post that have the same span, those of the same type first. */
export function pairBySpan(gold: readonly Entity[], predicted: readonly Entity[]): Pairing[] {
  const keyOf = ({ start, end }: Span): string => `${start} ${end}`;
  const waiting = new Map<string, Entity[]>();
  for (const entity of predicted) waiting.get(keyOf(entity))?.push(entity) ?? waiting.set(keyOf(entity), [entity]);
  const takeSameType = (entity: Entity): Entity | undefined => {
    const rivals = waiting.get(keyOf(entity)) ?? [];
    const at = rivals.findIndex(({ label }) => label === entity.label);
    return at < 0 ? undefined : rivals.splice(at, 1)[0];
  };
  const pairs = gold
    .map(takeSameType)
    .map((match, at): Pairing => [gold[at], match ?? waiting.get(keyOf(gold[at]))?.pop()]);
  return [...pairs, ...[...waiting.values()].flat().map((entity): Pairing => [undefined, entity])];
}

/** An entity with no counterpart on the same span is counted against O. */
export function entityConfusion(pairings: readonly Pairing[]): Confusion {
  return confusionOf(pairings.map(([gold, predicted]) => [gold?.label ?? OUTSIDE, predicted?.label ?? OUTSIDE]));
}

/** For each token, the type of the entity over it and whether that entity starts there. */
function coverOf(tokens: readonly Span[], entities: readonly Entity[]): { types: string[]; starts: Uint8Array } {
  const types = new Array<string>(tokens.length).fill(OUTSIDE);
  const starts = new Uint8Array(tokens.length);
  for (const entity of entities) {
    const [first, last] = touched(tokens, entity);
    types.fill(entity.label, first, last + 1);
    if (first <= last) starts[first] = 1;
  }
  return { types, starts };
}

/** Accuracy is over BIO tags, whatever scheme the files use; the matrix is over types. */
export function compareTokens(
  posts: readonly Document[],
  gold: readonly Entity[][],
  predicted: readonly Entity[][],
): { tokens: number; accuracy: number; confusion: Confusion } {
  let [total, right] = [0, 0];
  function* pairs(): Generator<LabelPair> {
    for (const [post, { text, tokens: own }] of posts.entries()) {
      const tokens = splitTokens(own ?? tokenize(text), gold[post]);
      const [wanted, found] = [coverOf(tokens, gold[post]), coverOf(tokens, predicted[post])];
      for (const [at, type] of wanted.types.entries()) {
        total++;
        if (type === found.types[at] && wanted.starts[at] === found.starts[at]) right++;
        yield [type, found.types[at]];
      }
    }
  }
  const confusion = confusionOf(pairs());
  return { tokens: total, accuracy: ratio(right, total), confusion };
}
