import { kindOf } from "../../../core/text/words.ts";
import { hashString } from "../../../core/util/hash.ts";
import { type Example, examplesOf, type Job } from "../network/example.ts";
import type { Network } from "../network/network.ts";
import type { NetworkSettings } from "../network/options.ts";
import { fit, scoresOf } from "../network/trainer.ts";
import { tune } from "../network/tune.ts";
import type { HeadData } from "./data.ts";
import type { WordFeed } from "./feed.ts";
import { withoutProjection } from "./fold.ts";
import { keyOf } from "./keys.ts";
import { piecesOf } from "./pieces.ts";

/** The uses of the `most` commonest keys that have at least `least`. */
export function usesIn(
  examples: readonly Example[],
  least: number,
  most = Number.POSITIVE_INFINITY,
): Map<number, number> {
  const written = new Map<string, number>();
  for (const { document } of examples) {
    for (const { start, end } of document.tokens) {
      const word = document.text.slice(start, end);
      written.set(word, (written.get(word) ?? 0) + 1);
    }
  }
  const uses = new Map<number, number>();
  for (const [word, count] of written) {
    const hash = hashString(keyOf(word));
    if (kindOf(word) !== "url") uses.set(hash, (uses.get(hash) ?? 0) + count);
  }
  return new Map(
    [...uses]
      .filter(([, count]) => count >= least)
      .sort((a, b) => b[1] - a[1])
      .slice(0, most),
  );
}

export function fitPosts(network: Network, feed: WordFeed, job: Job, settings: NetworkSettings): Promise<void> {
  return fit(network, feed, { ...job, examples: (pass) => examplesOf(job, pass).flatMap(piecesOf) }, settings);
}

/** Tunes a trained network on the development posts, and packs all but the words' rows. */
export function headOf(network: Network, feed: WordFeed, job: Job): HeadData {
  const { dev = [] } = job;
  return {
    ...tune(
      job,
      dev.map(({ document }) => document),
      scoresOf(network, feed, dev),
    ),
    network: withoutProjection(network.data),
    ...feed.shared,
    learnt: [],
  };
}
