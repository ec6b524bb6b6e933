import type { Span } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import { parseWith } from "../../../core/options.ts";
import { alignEntities } from "../../../core/text/align.ts";
import { HashtagSplitter } from "../../../core/text/hashtags.ts";
import { networkOptions } from "../../training/options.ts";
import { type Example, examplesOf, type Job, tokenCount } from "../network/example.ts";
import { Network } from "../network/network.ts";
import { settingsOf } from "../network/options.ts";
import type { CompactData, HeadData } from "./data.ts";
import { type FixedEmbedding, WordFeed } from "./feed.ts";
import { foldWords } from "./fold.ts";
import { relabel } from "./relabel.ts";
import { isHandle } from "./spelling.ts";
import { trainHead, usesIn } from "./train-head.ts";
import { WordTable } from "./word-table.ts";

const ROW_RATE = 0.15;
/** Where fewer of the handles are in entities, those are slips or cannot be told from the rest. */
const LEAST_LABELLED_HANDLES = 0.1;

function labelsHandles(examples: readonly Example[]): boolean {
  let [handles, labelled] = [0, 0];
  for (const { document } of examples) {
    const { tokens, spans } = alignEntities(document);
    const count = (some: Span[]): number =>
      some.filter(({ start, end }) => isHandle(document.text.slice(start, end))).length;
    handles += count(tokens);
    for (const { first, last } of spans) labelled += count(tokens.slice(first, last + 1));
  }
  return labelled > LEAST_LABELLED_HANDLES * handles;
}

/** Trains on from a model's first network, with any labels. Its word rows stay as they are, under a layer of changes. */
export async function adapt(base: CompactData, job: Job): Promise<HeadData> {
  const {
    words,
    segmenter,
    readers: [old],
  } = base;
  const examples = examplesOf(job, 0);
  const tokens = tokenCount(examples);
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
    rate: ROW_RATE,
    masksHandles,
    splitter,
    context,
  });
  feed.restore(old);

  const head = await trainHead(network, feed, job, settings);
  return { ...head, masksHandles, learnt: [...old.learnt, foldWords(network, feed, feed.ownRows.keys(), 8)] };
}
