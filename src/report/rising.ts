// What the latest posts name more often than the earlier ones did.

import type { Rising } from "./types.ts";

/** The latest periods are those that hold this share of the dated posts. */
const RECENT_SHARE = 0.2;
const LEAST_POSTS = 3;
const LEAST_RATIO = 1.5;
/** Chance gives this log-likelihood ratio once in a thousand. */
const LEAST_SURPRISE = 10.83;
const MOST_RISING = 20;

/** The first of the latest periods, given the posts of each. At least one period comes before it. */
export function firstRecentPeriod(posts: ReadonlyMap<number, number>): number | undefined {
  const periods = [...posts].sort(([a], [b]) => b - a);
  let left = RECENT_SHARE * periods.reduce((sum, [, count]) => sum + count, 0);
  const latest = periods.slice(0, -1).filter(([, count]) => {
    left -= count;
    return left + count > 0;
  });
  return latest.at(-1)?.[0];
}

/** Dunning's log-likelihood ratio for a count in each of two samples. */
function surprise({ recent, earlier }: Rising, totals: Pick<Rising, "recent" | "earlier">): number {
  const rate = (recent + earlier) / (totals.recent + totals.earlier);
  const term = (count: number, total: number): number => count && count * Math.log(count / (rate * total));
  return 2 * (term(recent, totals.recent) + term(earlier, totals.earlier));
}

/** The things whose rise chance explains least, first. `totals` are all the posts of the two spans. */
export function risingAmong(things: Iterable<Rising>, totals: Pick<Rising, "recent" | "earlier">): Rising[] {
  const rising: [Rising, number][] = [];
  for (const thing of things) {
    const ratio = thing.recent / totals.recent / (thing.earlier / totals.earlier);
    const score = surprise(thing, totals);
    if (thing.recent < LEAST_POSTS || ratio < LEAST_RATIO || score < LEAST_SURPRISE) continue;
    rising.push([thing.earlier > 0 ? { ...thing, ratio: Math.round(10 * ratio) / 10 } : thing, score]);
  }
  rising.sort((a, b) => b[1] - a[1]);
  return rising.slice(0, MOST_RISING).map(([thing]) => thing);
}
