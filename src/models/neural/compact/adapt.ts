import type { Span } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import { parseWith } from "../../../core/options.ts";
import { alignEntities } from "../../../core/text/align.ts";
import { HashtagSplitter } from "../../../core/text/hashtags.ts";
import { networkOptions } from "../../training/options.ts";
import { type Example, examplesOf, type Job, likeliestTags, tokenCount } from "../network/example.ts";
import { Network } from "../network/network.ts";
import { settingsOf } from "../network/options.ts";
import type { CompactData, HeadData } from "./data.ts";
import { type FixedEmbedding, WordFeed } from "./feed.ts";
import { foldWords } from "./fold.ts";
import { relabel } from "./relabel.ts";
import { isHandle } from "./spelling.ts";
import { fitPosts, headOf, usesIn } from "./train-head.ts";
import { WordTable } from "./word-table.ts";

export const ROW_RATE = 0.15;
/** Where fewer of the handles are in entities, those are slips or cannot be told from the rest. */
const LEAST_LABELLED_HANDLES = 0.1;

export function labelsHandles(examples: readonly Example[]): boolean {
  let [handles, labelled] = [0, 0];
  for (const { document, soft } of examples) {
    const { tokens, spans } = alignEntities(document);
    const count = (some: Span[]): number =>
      some.filter(({ start, end }) => isHandle(document.text.slice(start, end))).length;
    handles += count(tokens);
    if (soft) {
      const path = likeliestTags(soft, tokens.length);
      labelled += count(tokens.filter((_, token) => path[token] > 0));
    } else for (const { first, last } of spans) labelled += count(tokens.slice(first, last + 1));
  }
  return labelled > LEAST_LABELLED_HANDLES * handles;
}

/** A network that has been trained on from a base. */
export interface Adapted {
  network: Network;
  feed: WordFeed;
  head(): HeadData;
}

/**
 * Moves a run part of the way to another from the same base. The mean of such runs' weights is usually better than any
 * of them. A word that only the first learnt keeps its row.
 */
export function blend({ network, feed }: Adapted, other: Adapted, share: number): void {
  const { width } = network.shape;
  const { heap } = network.pool;
  const mix = (ours: number, theirs: number, length: number): void =>
    heap.kernels.combine(ours, 1 - share, ours, share, theirs, length);
  const [ours, theirs] = [feed.rows.table, other.feed.rows.table];
  mix(network.weights.address, other.network.weights.address, network.weights.length);
  mix(ours.address, theirs.address, ours.length - feed.ownRows.size * width);
  for (const [hash, row] of feed.ownRows) {
    const same = other.feed.ownRows.get(hash);
    if (same !== undefined) mix(ours.addressOf(row * width), theirs.addressOf(same * width), width);
  }
  network.pack();
}

/**
 * Trains on from a model's first network, with any labels. Its word rows stay as they are, under a layer of changes for
 * the words of the user's own `examples`.
 */
export async function fitFrom(
  base: CompactData,
  job: Job,
  examples = examplesOf(job, 0),
  rowRate = ROW_RATE,
): Promise<Adapted> {
  const {
    words,
    segmenter,
    readers: [old],
  } = base;
  const tokens = tokenCount(examplesOf(job, 0));
  const { width, hidden, convolutions } = old.network.shape;
  const settings = settingsOf(parseWith(networkOptions, job.options ?? {}), {
    width,
    hidden,
    convolutions,
    seed: 1,
    iterations: Math.round(Math.min(Math.max(8 * (4000 / tokens) ** 0.2, 4), 30)),
    batch: Math.round(Math.min(Math.max(2 * Math.sqrt(tokens), 32), 512)),
    learningRate: 0.002,
    dropout: 0.25,
  });

  if (settings.width !== width || settings.hidden !== hidden || settings.convolutions !== convolutions) {
    const cause = `The model to start from has width ${width}, ${hidden} hidden units and ${convolutions} convolutions.`;
    throw new MixtagError("usage", cause, "Keep its size, or train from scratch.");
  }

  const network = new Network(job.pool, relabel(base, job, examples));
  const table = new WordTable(words, ...old.learnt);
  const fixed: FixedEmbedding = {
    has: table.has,
    stems: table.stems,
    fill: (hashes, slot) => table.addMean(hashes, network.embedded.view, slot * width),
  };
  const masksHandles = !job.plain && !labelsHandles(examples);
  const splitter = segmenter && new HashtagSplitter(segmenter);
  const context = old.contexts && { phrases: base.phrases };
  const feed = new WordFeed(network, fixed, {
    uses: usesIn(examples, 1),
    rate: rowRate,
    masksHandles,
    splitter,
    context,
  });
  feed.restore(old);

  await fitPosts(network, feed, job, settings);
  return {
    network,
    feed,
    head: () => ({
      ...headOf(network, feed, job),
      masksHandles,
      learnt: [...old.learnt, foldWords(network, feed, feed.ownRows.keys(), 8)],
    }),
  };
}
