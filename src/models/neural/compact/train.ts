import { MixtagError } from "../../../core/errors.ts";
import { parseWith } from "../../../core/options.ts";
import { fingerprintsOf } from "../../../core/text/fingerprint.ts";
import type { TokenStyle } from "../../../core/text/token-style.ts";
import { networkOptions } from "../../training/options.ts";
import { tagsOf } from "../network/decoder.ts";
import { examplesOf, type Job } from "../network/example.ts";
import { initialNetwork } from "../network/initialise.ts";
import { Network } from "../network/network.ts";
import { type NetworkSettings, settingsOf } from "../network/options.ts";
import { layoutOf } from "../network/shape.ts";
import { fitFrom } from "./adapt.ts";
import { CONTEXT_ROWS } from "./context.ts";
import type { CompactData } from "./data.ts";
import { type FixedEmbedding, WordFeed } from "./feed.ts";
import { bytesPerWord, foldWords } from "./fold.ts";
import { type Knowledge, Lexicon } from "./lexicon.ts";
import { bytesOfIndex, indexNames } from "./listed-names.ts";
import { SPELLING_BUCKETS } from "./spelling.ts";
import { fitPosts, headOf, usesIn } from "./train-head.ts";

export interface CompactJob extends Job, Knowledge {
  /** How the examples were cut, so that listed names are cut alike. */
  tokenStyle?: TokenStyle;
  /** Further lists that are only matched in posts: the names that recur in the examples, by label. */
  recurring?: readonly (readonly string[])[];
  /** The most that rows, weights and listed names may take. The rarest words are left out to fit. */
  maxBytes?: number;
  /** A model to go on from, whose word rows and size are kept. */
  base?: CompactData;
}

const DEFAULTS: NetworkSettings = {
  width: 128,
  hidden: 48,
  convolutions: 1,
  iterations: 6,
  learningRate: 0.003,
  dropout: 0.15,
  batch: 512,
  seed: 1,
};

const ROW_RATE = 0.1;
/** Leaves room under 25 MB for a hashtag segmenter and fingerprints. */
const MAX_BYTES = 23_800_000;

async function fromScratch(job: CompactJob): Promise<Pick<CompactData, "words" | "phrases" | "readers">> {
  const settings = settingsOf(parseWith(networkOptions, job.options ?? {}), DEFAULTS);
  const { width, hidden, convolutions, seed } = settings;
  const { names = {}, texts = [], tokenStyle = [], maxBytes = MAX_BYTES } = job;
  const lexicon = new Lexicon(job);
  const phrases = indexNames(Object.values(names), texts, tokenStyle, job.recurring);
  const shape = { inputs: lexicon.dimensions, width, hidden, convolutions, tags: tagsOf(job).size };

  const room =
    maxBytes -
    4 * layoutOf({ ...shape, inputs: 0 }).size -
    (SPELLING_BUCKETS + CONTEXT_ROWS) * (width + 4) -
    (phrases ? bytesOfIndex(phrases) : 0);
  if (room < 0) {
    throw new MixtagError(
      "usage",
      `The network and the listed names alone take ${maxBytes - room} bytes.`,
      "Allow more, or make the network narrower or the lists shorter.",
    );
  }
  const most = Math.floor(room / bytesPerWord(width, 4));
  const uses = usesIn(examplesOf(job, 0), 2, most);
  const vocabulary = new Set(uses.keys());
  for (const hash of lexicon.ranked()) if (vocabulary.size < most) vocabulary.add(hash);

  const network = new Network(job.pool, initialNetwork(shape, seed));
  const fixed: FixedEmbedding = {
    has: (hash) => vocabulary.has(hash),
    stems: true,
    fill(hashes, slot) {
      const { view, columns } = network.inputs;
      for (const hash of hashes) lexicon.addInputs(hash, 1 / hashes.length, view, slot * columns);
    },
  };
  const feed = new WordFeed(network, fixed, { uses, rate: ROW_RATE, context: { phrases } });
  await fitPosts(network, feed, job, settings);
  const head = headOf(network, feed, job);
  const bits = vocabulary.size * bytesPerWord(width, 8) <= room ? 8 : 4;
  return { words: { ...foldWords(network, feed, vocabulary, bits, fixed), stems: true }, phrases, readers: [head] };
}

export async function trainCompact(job: CompactJob): Promise<CompactData> {
  const { base, labels, plain } = job;
  const gold = examplesOf(job, 0).flatMap(({ document, soft }) => (soft ? [] : [document]));
  return {
    kind: "compact",
    labels,
    plain,
    recipe: { name: "compact" },
    fingerprints: fingerprintsOf(gold, ...(base ? [base.fingerprints] : [])),
    ...(base
      ? {
          words: base.words,
          phrases: base.phrases,
          segmenter: base.segmenter,
          readers: [(await fitFrom(base, job)).head()],
        }
      : await fromScratch(job)),
  };
}
