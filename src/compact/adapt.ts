import { alignEntities } from "../corpus/align.ts";
import type { Span } from "../corpus/document.ts";
import { MixtagError } from "../errors.ts";
import { type Example, examplesOf, type Job, tokenCount } from "../neural/example.ts";
import { Network } from "../neural/network.ts";
import { networkOptions, settingsOf } from "../neural/options.ts";
import { parseWith } from "../options.ts";
import { HashtagSplitter } from "../text/hashtags.ts";
import { addRow } from "./coded-rows.ts";
import type { CompactData, ReaderData } from "./data.ts";
import { type Groundwork, WordFeed } from "./feed.ts";
import { foldWords } from "./fold.ts";
import { relabel } from "./relabel.ts";
import { isHandle } from "./spelling.ts";
import { trainReader, usesIn } from "./train-reader.ts";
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
export async function adapt(base: CompactData, job: Job): Promise<ReaderData> {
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

  const network = new Network(job.team, relabel(base, job, examples));
  const table = new WordTable(words, ...old.learnt);
  const groundwork: Groundwork = {
    has: table.has,
    fill: (hashes, slot) => table.addMean(hashes, network.embedded.view, slot * width),
  };
  const masksHandles = !job.plain && !labelsHandles(examples);
  const splitter = segmenter && new HashtagSplitter(segmenter);
  const feed = new WordFeed(network, groundwork, { uses: usesIn(examples, 1), rate: ROW_RATE, masksHandles, splitter });
  for (const row of old.spellings.scales.keys()) addRow(old.spellings, row, 1, feed.table.view, row * width);

  const reader = await trainReader(network, feed, job, settings);
  return { ...reader, masksHandles, learnt: [...old.learnt, foldWords(network, feed, feed.ownRows.keys(), 8)] };
}
