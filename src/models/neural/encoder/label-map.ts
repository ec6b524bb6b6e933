// A fine-tuned transformer has tags of its own. How often each of them stands for each of a corpus's tags turns its
// answers into a prior for that corpus (as in LEEP, Nguyen et al. 2020), so that the network has only to correct it.

import { SCORE_UNIT } from "../../../core/model/encoder.ts";
import type { TagSet } from "../../../core/sequence/tag-set.ts";
import { alignEntities } from "../../../core/text/align.ts";
import { groupBy } from "../../../core/util/groups.ts";
import type { DenseExample } from "./head.ts";

/** [the transformer's tags × the corpus's]: the probability of each of the latter, given the former. */
export type LabelMap = Float32Array[];

const ROUNDS = 12;
/** What is assumed before any token is counted, in tokens. */
const PSEUDOCOUNTS = { any: 0.05, outside: 0.5, sameName: 3 };

/** 0 for O, and then each label in turn. */
const typeOf = (tag: number): number => (tag + 1) >> 1;
/** 0 for O, 1 for B and 2 for I. */
const prefixOf = (tag: number): number => tag && 2 - (tag & 1);

function normalised(values: readonly number[]): number[] {
  const sum = values.reduce((total, value) => total + value, 0);
  return values.map((value) => value / sum);
}

/** The probabilities of the transformer's `tags`, which end at `end` in a post's vectors. */
export function tagProbabilities(vectors: DenseExample["vectors"], end: number, tags: number): number[] {
  return normalised(Array.from(vectors.subarray(end - tags, end), (score) => Math.exp(score / SCORE_UNIT)));
}

function priorOf(map: LabelMap, given: readonly number[], tag: number): number {
  let prior = 0;
  for (let source = 0; source < map.length; source++) prior += given[source] * map[source][tag];
  return prior;
}

/**
 * Fits the map by expectation maximisation. It is the product of a map of types and one of prefixes, so that a type
 * seen only in names of one word may still have longer ones. For each tag, `recalls` has the mean probability that the
 * prior gives to the tokens of its type.
 */
export function fitLabelMap(
  examples: readonly DenseExample[],
  dimensions: number,
  from: TagSet,
  to: TagSet,
): { map: LabelMap; recalls: number[] } {
  const tokens = examples.flatMap(({ document, vectors }) => {
    const path = to.encode(alignEntities(document).spans, new Int32Array(document.tokens.length));
    return Array.from(path, (tag, at) => ({ tag, given: tagProbabilities(vectors, (at + 1) * dimensions, from.size) }));
  });
  const [sources, targets] = [from, to].map(({ labels }) => ["", ...labels.map((label) => label.toLowerCase())]);
  let map: LabelMap = from.names.map(() => new Float32Array(to.size).fill(1));
  for (let round = 0; round < ROUNDS; round++) {
    const { any, outside, sameName } = PSEUDOCOUNTS;
    const types = sources.map((source) => targets.map((own) => (own === source ? sameName : own ? any : outside)));
    // For O, B and I, the counts of B and I.
    const prefixes = [
      [1, 1],
      [sameName, any],
      [any, sameName],
    ];
    for (const { tag, given } of tokens) {
      const total = given.reduce((sum, share, source) => sum + share * map[source][tag], 0);
      for (let source = 0; source < from.size; source++) {
        const share = (given[source] * map[source][tag]) / total;
        types[typeOf(source)][typeOf(tag)] += share;
        if (tag > 0) prefixes[prefixOf(source)][prefixOf(tag) - 1] += share;
      }
    }
    map = from.names.map((_, source) => {
      const [type, prefix] = [normalised(types[typeOf(source)]), normalised(prefixes[prefixOf(source)])];
      return Float32Array.from(to.names, (_, tag) => type[typeOf(tag)] * (tag > 0 ? prefix[prefixOf(tag) - 1] : 1));
    });
  }
  const byType = groupBy(tokens, ({ tag }) => typeOf(tag));
  const recalls = to.names.map((_, tag) => {
    const own = byType.get(typeOf(tag)) ?? [];
    return own.reduce((sum, token) => sum + priorOf(map, token.given, token.tag) / own.length, 0);
  });
  return { map, recalls };
}

/** Adds the logarithm of a token's prior to its row of `scores`, which starts at `row`. */
export function addPrior(map: LabelMap, given: readonly number[], scores: Float32Array, row: number): void {
  for (let tag = 0; tag < map[0].length; tag++) scores[row + tag] += Math.log(priorOf(map, given, tag));
}
