// The network over dense vectors that something else computes for each token, such as a frozen transformer.

import type { Entity } from "../../../core/document.ts";
import { parseWith } from "../../../core/options.ts";
import type { TagSet } from "../../../core/sequence/tag-set.ts";
import { padded } from "../../../core/wasm/heap.ts";
import { singleThreadPool } from "../../../core/wasm/thread-pool.ts";
import { networkOptions } from "../../training/options.ts";
import type { CodedRows } from "../compact/data.ts";
import { ensembleScores, type Reading } from "../network/cascade.ts";
import { Decoder, type Decoding, tagsOf } from "../network/decoder.ts";
import { type Example, examplesOf, type Job } from "../network/example.ts";
import { initialNetwork } from "../network/initialise.ts";
import { Network } from "../network/network.ts";
import { type NetworkSettings, settingsOf } from "../network/options.ts";
import { layoutOf, type NetworkData } from "../network/shape.ts";
import { type Feed, fit, scoresOf } from "../network/trainer.ts";
import { tune } from "../network/tune.ts";
import { addPrior, fitLabelMap, type LabelMap, tagProbabilities } from "./label-map.ts";
import { SpellingRows } from "./spelling-rows.ts";

/** Tokens × dimensions, on any scale. */
export type TokenVectors = Float32Array | Int16Array | Int8Array;
export type DenseExample = Example & Reading & { readonly vectors: TokenVectors };

interface Standardiser {
  means: Float32Array;
  scales: Float32Array;
}

export interface HeadData extends Decoding, Standardiser {
  network: NetworkData;
  spellings: CodedRows;
  /** With it, the network's scores are added to a prior. */
  labelMap?: LabelMap;
}

interface HeadJob extends Job<DenseExample> {
  dimensions: number;
  /** The tags of a fine-tuned transformer, if each token's vector ends in its scores for them. */
  scored?: TagSet;
}

const DEFAULTS: NetworkSettings = {
  width: 128,
  hidden: 64,
  convolutions: 1,
  iterations: 8,
  learningRate: 0.002,
  dropout: 0.3,
  batch: 256,
  seed: 1,
};

/** Chosen on the development sets of W-NUT 2017 and Hindi-English. */
const SHRINKAGE = 0.8;
/** Posts enough to estimate each dimension's mean and spread. */
const SAMPLE = 1000;

function standardiserOf(examples: readonly DenseExample[], dimensions: number): Standardiser {
  const [sums, squares] = [new Float64Array(padded(dimensions)), new Float64Array(padded(dimensions))];
  let tokens = 0;
  for (let post = 0; post < examples.length; post += Math.ceil(examples.length / SAMPLE)) {
    const { vectors } = examples[post];
    for (let start = 0; start < vectors.length; start += dimensions, tokens++) {
      for (let at = 0; at < dimensions; at++) {
        sums[at] += vectors[start + at];
        squares[at] += vectors[start + at] ** 2;
      }
    }
  }
  const means = Float32Array.from(sums, (sum) => sum / (tokens || 1));
  const scales = Float32Array.from(squares, (square, at) => {
    const variance = square / tokens - (sums[at] / tokens) ** 2;
    return variance > 1e-12 ? variance ** -0.5 : 0;
  });
  return { means, scales };
}

function feedFor(
  network: Network,
  { labelMap, ...standardiser }: Standardiser & Pick<HeadData, "labelMap">,
  spellings: SpellingRows,
  dropout = 0,
): Feed<DenseExample> {
  const { inputs, shape, pool } = network;
  const { standardiseRows, dropOut } = pool.heap.kernels;
  const [means, scales] = [pool.heap.copy(standardiser.means), pool.heap.copy(standardiser.scales)];
  let loaded: readonly DenseExample[] = [];
  const load = (posts: readonly DenseExample[], random?: () => number): void => {
    loaded = posts;
    const lengths = posts.map(({ document }) => document.tokens.length);
    const tokens = lengths.reduce((total, length) => total + length, 0);
    network.arrange(lengths, tokens);
    const { view, address, columns } = inputs;
    let offset = 0;
    for (const { vectors } of posts) {
      for (let start = 0; start < vectors.length; start += shape.inputs, offset += columns) {
        view.set(vectors.subarray(start, start + shape.inputs), offset);
      }
    }
    standardiseRows(address, inputs.stride, tokens, means.address, scales.address);
    if (random) dropOut(address, address, tokens * columns, dropout, Math.floor(random() * 2 ** 31));
    spellings.add(posts.map(({ document }) => document));
  };
  const addScores = (): void => {
    const { view, columns } = network.scores;
    for (const [post, { document, vectors, marginals }] of loaded.entries()) {
      const start = network.batch.starts[post] * columns;
      const scores = view.subarray(start, start + document.tokens.length * columns);
      for (let row = 0, end = shape.inputs; labelMap && end <= vectors.length; row += columns, end += shape.inputs)
        addPrior(labelMap, tagProbabilities(vectors, end, labelMap.length), scores, row);
      if (marginals) scores.set(ensembleScores(scores, columns, marginals));
    }
  };
  return { load, addScores, learn: (rateScale) => spellings.learn(rateScale) };
}

/**
 * The network fits its training posts too closely, and a blend of it and the model that it started as beats both
 * (Wortsman et al. 2022). So each tag's lead over O is scaled down, the more the better the prior alone finds its type.
 */
function shrinkCorrections(network: Network, recalls: readonly number[]): void {
  const { offset, outputs } = layoutOf(network.shape).output;
  const { view, length } = network.weights;
  for (let row = offset; row < length; row += outputs) {
    for (let tag = recalls.length - 1; tag >= 0; tag--)
      view[row + tag] = (view[row + tag] - view[row]) * (1 - SHRINKAGE * recalls[tag]);
  }
  network.pack();
}

export async function trainHead(job: HeadJob): Promise<HeadData> {
  const settings = settingsOf(parseWith(networkOptions, job.options ?? {}), DEFAULTS);
  const { width, hidden, convolutions, seed, dropout } = settings;
  const shape = { inputs: job.dimensions, width, hidden, convolutions, tags: tagsOf(job).size };
  const examples = examplesOf(job, 0);
  const prior = job.scored && !job.plain ? fitLabelMap(examples, job.dimensions, job.scored, tagsOf(job)) : undefined;
  const start = initialNetwork(shape, seed);
  // Before it has learnt anything, the model answers as the transformer does.
  if (prior) start.weights.fill(0, layoutOf(shape).output.offset);
  const network = new Network(job.pool, start);
  const reading = { ...standardiserOf(examples, job.dimensions), labelMap: prior?.map };
  const spellings = new SpellingRows(network);
  const feed = feedFor(network, reading, spellings, dropout);
  await fit(network, feed, job, settings);
  if (prior) shrinkCorrections(network, prior.recalls);
  const { dev = [] } = job;
  const decoding = tune(
    job,
    dev.map(({ document }) => document),
    scoresOf(network, feed, dev),
  );
  return { ...decoding, ...reading, network: network.data, spellings: spellings.stored };
}

/** A trained head. It is quickest given some dozens of posts at a time. */
export class Head {
  private readonly network: Network;
  private readonly decoder: Decoder;
  private readonly feed: Feed<DenseExample>;

  constructor(data: HeadData) {
    this.network = new Network(singleThreadPool(), data.network);
    this.decoder = new Decoder(this.network.pool.heap, data);
    this.feed = feedFor(this.network, data, new SpellingRows(this.network, data.spellings));
  }

  find(posts: readonly DenseExample[]): Entity[][] {
    return this.score(posts).map((scores, post) => this.decoder.entities(scores, posts[post].document));
  }

  /** For each post, the probability of each tag at each token. */
  marginals(posts: readonly DenseExample[]): Float32Array[] {
    return this.score(posts).map((scores, post) => this.decoder.marginals(scores, this.network.batch.lengths[post]));
  }

  /** The address of each post's scores. */
  private score(posts: readonly DenseExample[]): number[] {
    const { network } = this;
    this.feed.load(posts);
    network.forward();
    this.feed.addScores?.();
    return network.batch.starts.map((row) => network.scores.addressOf(row));
  }
}
