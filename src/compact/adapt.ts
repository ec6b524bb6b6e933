import { MixtagError } from "../errors.ts";
import { examplesOf, type Job, tokenCount } from "../neural/example.ts";
import { Network } from "../neural/network.ts";
import { networkOptions, settingsOf } from "../neural/options.ts";
import { parseWith } from "../options.ts";
import { addRow } from "./coded-rows.ts";
import type { CompactData, ReaderData } from "./data.ts";
import { type Groundwork, WordFeed } from "./feed.ts";
import { foldWords } from "./fold.ts";
import { relabel } from "./relabel.ts";
import { trainReader, usesIn } from "./train-reader.ts";
import { WordTable } from "./word-table.ts";

const ROW_RATE = 0.1;

/** Trains on from a model's first network, with any labels. Its word rows stay as they are, under a layer of changes. */
export async function adapt({ words, readers: [old] }: CompactData, job: Job): Promise<ReaderData> {
  const examples = examplesOf(job, 0);
  const tokens = tokenCount(examples);
  const { width, hidden, convolutions } = old.network.shape;
  const settings = settingsOf(parseWith(networkOptions, job.options ?? {}), {
    width,
    hidden,
    convolutions,
    seed: 1,
    iterations: Math.round(Math.min(Math.max(12 * (4000 / tokens) ** 0.25, 3), 30)),
    batch: Math.round(Math.min(Math.max(2 * Math.sqrt(tokens), 32), 512)),
    learningRate: 0.0012,
    dropout: 0.25,
  });

  if (settings.width !== width || settings.hidden !== hidden || settings.convolutions !== convolutions) {
    const cause = `The model to start from has width ${width}, ${hidden} hidden units and ${convolutions} convolutions.`;
    throw new MixtagError("usage", cause, "Keep its size, or train from scratch.");
  }

  const network = new Network(job.team, relabel(words, old, job, examples));
  const table = new WordTable(words, ...old.learnt);
  const groundwork: Groundwork = {
    has: table.has,
    fill: (hashes, slot) => table.addMean(hashes, network.embedded.view, slot * width),
  };
  const feed = new WordFeed(network, groundwork, { uses: usesIn(examples, 1), rate: ROW_RATE });
  for (const row of old.spellings.scales.keys()) addRow(old.spellings, row, 1, feed.table.view, row * width);

  const reader = await trainReader(network, feed, job, settings);
  return { ...reader, learnt: [...old.learnt, foldWords(network, feed, feed.ownRows.keys(), 8)] };
}
