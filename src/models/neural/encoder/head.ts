// The network over dense vectors that something else computes for each token, such as a frozen transformer.

import type { Entity } from "../../../core/document.ts";
import { parseWith } from "../../../core/options.ts";
import { padded } from "../../../core/wasm/heap.ts";
import { singleThreadPool } from "../../../core/wasm/thread-pool.ts";
import { networkOptions } from "../../training/options.ts";
import type { CodedRows } from "../compact/data.ts";
import { Decoder, type Decoding, tagsOf } from "../network/decoder.ts";
import { type Example, examplesOf, type Job } from "../network/example.ts";
import { initialNetwork } from "../network/initialise.ts";
import { Network } from "../network/network.ts";
import { type NetworkSettings, settingsOf } from "../network/options.ts";
import type { NetworkData } from "../network/shape.ts";
import { type Feed, fit, scoresOf } from "../network/trainer.ts";
import { tune } from "../network/tune.ts";
import { SpellingRows } from "./spelling-rows.ts";

/** Tokens × dimensions, on any scale. */
export type TokenVectors = Float32Array | Int16Array | Int8Array;
export type DenseExample = Example & { readonly vectors: TokenVectors };

interface Standardiser {
  means: Float32Array;
  scales: Float32Array;
}

export interface HeadData extends Decoding, Standardiser {
  network: NetworkData;
  spellings: CodedRows;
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
  standardiser: Standardiser,
  spellings: SpellingRows,
  dropout = 0,
): Feed<DenseExample> {
  const { inputs, shape, pool } = network;
  const { standardiseRows, dropOut } = pool.heap.kernels;
  const [means, scales] = [pool.heap.copy(standardiser.means), pool.heap.copy(standardiser.scales)];
  const load = (posts: readonly DenseExample[], random?: () => number): void => {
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
  return { load, learn: (rateScale) => spellings.learn(rateScale) };
}

export async function trainHead(job: Job<DenseExample> & { dimensions: number }): Promise<HeadData> {
  const settings = settingsOf(parseWith(networkOptions, job.options ?? {}), DEFAULTS);
  const { width, hidden, convolutions, seed, dropout } = settings;
  const shape = { inputs: job.dimensions, width, hidden, convolutions, tags: tagsOf(job).size };
  const network = new Network(job.pool, initialNetwork(shape, seed));
  const standardiser = standardiserOf(examplesOf(job, 0), job.dimensions);
  const spellings = new SpellingRows(network);
  const feed = feedFor(network, standardiser, spellings, dropout);
  await fit(network, feed, job, settings);
  const { dev = [] } = job;
  const decoding = tune(
    job,
    dev.map(({ document }) => document),
    scoresOf(network, feed, dev),
  );
  return { ...decoding, ...standardiser, network: network.data, spellings: spellings.stored };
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
    return network.batch.starts.map((row) => network.scores.addressOf(row));
  }
}
