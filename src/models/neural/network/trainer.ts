import { MixtagError } from "../../../core/errors.ts";
import { Lattice } from "../../../core/sequence/lattice.ts";
import { pause } from "../../../core/util/pause.ts";
import { type Random, seededRandom, shuffle } from "../../../core/util/random.ts";
import { Adam } from "./adam.ts";
import { tagsOf } from "./decoder.ts";
import { type Example, examplesOf, inBatches, type Job } from "./example.ts";
import { Loss } from "./loss.ts";
import type { Network } from "./network.ts";
import type { NetworkSettings } from "./options.ts";

/** The share of training over which the step grows; it then falls in a straight line to nothing. */
const WARM_UP = 0.04;
const BATCHES_BETWEEN_REPORTS = 16;

/** Turns examples into a network's inputs. */
export interface Feed<Kind extends Example> {
  /** Arranges the batch and fills in its inputs. `random` is given while training. */
  load(examples: readonly Kind[], random?: Random): void;
  /** Adds to the network's scores for that batch. */
  addScores?(): void;
  /** Updates the feed's own weights from `embeddedGradient`; `rateScale` is the schedule's height, up to 1. */
  learn?(rateScale: number): void;
}

export async function fit<Kind extends Example>(
  network: Network,
  feed: Feed<Kind>,
  job: Job<Kind>,
  { iterations, learningRate, dropout, batch, seed }: NetworkSettings,
): Promise<void> {
  const loss = new Loss(network, new Lattice(network.pool.heap, tagsOf(job)));
  const adam = new Adam(network);
  const random = seededRandom(seed + 1);
  let steps = 0;
  for (let pass = 0; pass < iterations; pass++) {
    const examples = shuffle([...examplesOf(job, pass)], random);
    let [posts, total] = [0, 0];
    for (const group of inBatches(examples, batch)) {
      const progress = (pass + (posts + group.length / 2) / examples.length) / iterations;
      const rateScale = Math.min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP));
      feed.load(group, random);
      network.forward({ rate: dropout, random });
      feed.addScores?.();
      total += loss.of(group);
      posts += group.length;
      if (!Number.isFinite(total)) {
        throw new MixtagError("failure", "The training loss is no longer a number.", "Lower the learning rate.");
      }
      network.backward();
      adam.step(rateScale * learningRate);
      feed.learn?.(rateScale);
      if (++steps % BATCHES_BETWEEN_REPORTS > 0 && posts < examples.length) continue;
      job.control?.onProgress?.({
        task: "training",
        done: pass * examples.length + posts,
        total: iterations * examples.length,
        detail: `pass ${pass + 1} of ${iterations}, loss ${(total / posts).toFixed(3)}`,
      });
      await pause(job.control?.signal);
    }
  }
}

/** Each example's scores, tokens × padded tags. */
export function scoresOf<Kind extends Example>(
  network: Network,
  feed: Feed<Kind>,
  examples: readonly Kind[],
): Float32Array[] {
  const { scores, batch } = network;
  return [...inBatches(examples, 512)].flatMap((group) => {
    feed.load(group);
    network.forward();
    feed.addScores?.();
    return batch.starts.map((row, post) =>
      scores.view.slice(row * scores.columns, (row + batch.lengths[post]) * scores.columns),
    );
  });
}
