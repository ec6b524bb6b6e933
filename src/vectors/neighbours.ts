import { normalise } from "./arithmetic.ts";
import { cosinesTo } from "./centroids.ts";
import type { VectorVisitor } from "./parse.ts";

export interface Neighbour {
  word: string;
  cosine: number;
}

/** Keeps, for each query, the `count` nearest of the first `limit` rows that go by, leaving out the query's own word. */
export function neighbourSearch(
  queries: readonly [word: string, vector: Float32Array][],
  count: number,
  limit: number,
): VectorVisitor & { found: Neighbour[][] } {
  const directions = queries.map(([, vector]) => normalise(vector.slice()));
  const found = queries.map((): Neighbour[] => []);
  let seen = 0;
  return {
    found,
    wants: () => true,
    isDone: () => seen >= limit,
    take(word, row) {
      seen++;
      for (const [index, cosine] of cosinesTo(directions, row).entries()) {
        const nearest = found[index];
        if (word === queries[index][0] || (nearest.length === count && cosine <= nearest[count - 1].cosine)) continue;
        nearest.splice(nearest.findLastIndex((other) => other.cosine >= cosine) + 1, 0, { word, cosine });
        if (nearest.length > count) nearest.pop();
      }
    },
  };
}
