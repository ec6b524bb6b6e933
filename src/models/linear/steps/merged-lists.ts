// A recipe's word lists overlap, and a search is mostly cache misses. So once its steps are trained their indexes are
// merged, and searched once for each sentence.

import { filterOf, type PhraseData } from "../../../core/phrases/phrase-index.ts";

export interface OwnLists {
  names: string[];
  index: PhraseData;
}

/** A set of the merged index gives, at `position`, one of this step's `sets`; 0 is the empty one. */
export interface MergedLists {
  names: string[];
  sets: number[][];
  position: number;
  /** The merged index, or the name of the earlier step that holds it. */
  merged: PhraseData | string;
}

/** A merged index has only as many buckets as its smallest part, which may have this many times fewer than the largest. */
const MOST_CROWDING = 8;

const bucketCount = ({ buckets }: PhraseData): number => buckets.length - 1;

/** One index whose sets name a set of each of `indexes`. */
function mergeIndexes(indexes: readonly PhraseData[]): PhraseData {
  const sets = [indexes.map(() => 0)];
  const joins = indexes.map(() => new Map<number, number>());
  const joined = (merged: number, position: number, set: number): number => {
    const key = merged * indexes[position].sets.length + set;
    let join = joins[position].get(key);
    if (join === undefined) {
      join = sets.push(sets[merged].with(position, set)) - 1;
      joins[position].set(key, join);
    }
    return join;
  };

  const count = Math.min(...indexes.map(bucketCount));
  const buckets = new Int32Array(count + 1);
  const checks = new Int32Array(indexes.reduce((sum, index) => sum + index.checks.length, 0));
  const nodes = new Int32Array(checks.length);
  let size = 0;
  for (let bucket = 0; bucket < count; buckets[++bucket] = size) {
    for (let position = 0; position < indexes.length; position++) {
      const own = indexes[position];
      const earlier = size;
      for (let from = bucket; from < bucketCount(own); from += count) {
        for (let at = own.buckets[from]; at < own.buckets[from + 1]; at++) {
          const check = own.checks[at];
          let node = buckets[bucket];
          while (node < earlier && checks[node] !== check) node++;
          if (node === earlier) node = size++;
          checks[node] = check;
          const set = own.nodes[at] >> 1;
          const merged = set === 0 ? nodes[node] >> 1 : joined(nodes[node] >> 1, position, set);
          nodes[node] = 2 * merged + ((nodes[node] | own.nodes[at]) & 1);
        }
      }
    }
  }
  const filter = filterOf(checks.subarray(0, size));
  return { buckets, checks: checks.slice(0, size), nodes: nodes.slice(0, size), filter, sets };
}

/** New data for those of some steps, in the recipe's order, whose indexes are about as large as the largest. */
export function mergeLists(steps: readonly [name: string, lists: OwnLists][]): Record<string, MergedLists> {
  const exact = steps.filter(([, { index }]) => !index.spellings);
  const most = Math.max(...exact.map(([, { index }]) => bucketCount(index)));
  const large = exact.filter(([, { index }]) => MOST_CROWDING * bucketCount(index) >= most);
  if (large.length < 2) return {};
  const merged = mergeIndexes(large.map(([, { index }]) => index));
  return Object.fromEntries(
    large.map(([name, { names, index }], position) => [
      name,
      { names, sets: index.sets, position, merged: position === 0 ? merged : large[0][0] },
    ]),
  );
}

/** A step's own index, as a merger of one. */
export function asMerged({ names, index }: OwnLists): MergedLists {
  return { names, sets: index.sets, position: 0, merged: { ...index, sets: index.sets.map((_, set) => [set]) } };
}
