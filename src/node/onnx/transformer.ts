import { isMainThread } from "node:worker_threads";
import type { InferenceSession, Tensor } from "onnxruntime-node";
import { MixtagError } from "../../core/errors.ts";
import { VECTOR_UNIT } from "../../core/model/encoder.ts";
import { pause } from "../../core/util/pause.ts";
import { type Window, windowsOf } from "../../models/neural/encoder/windows.ts";
import type { PieceCutter } from "./pieces.ts";

/** Pieces in a window, between the two that frame it. */
const WINDOW = 254;
/** Pieces in a batch: enough to share the reading of the weights, few enough to stay in the processor's cache. */
const BATCH = 160;

// A few dimensions of a transformer are fifty times larger than the rest. asinh(4x) keeps both in a byte.
const TABLE_STEPS = 256;
const TABLE_LIMIT = 24 * TABLE_STEPS;
const COMPANDED = Int8Array.from({ length: 2 * TABLE_LIMIT + 1 }, (_, at) =>
  Math.round(VECTOR_UNIT * Math.asinh((4 * (at - TABLE_LIMIT)) / TABLE_STEPS)),
);

interface Job extends Window {
  post: number;
  /** Of every word in the post. */
  pieces: number[][];
  ids: number[];
}

/** Runs an ONNX graph over posts, and gives each word the mean of its pieces. */
export class Transformer {
  private constructor(
    private readonly session: InferenceSession,
    private readonly tensor: (ids: BigInt64Array, shape: number[]) => Tensor,
    private readonly cutter: PieceCutter,
    /** False for a graph whose answer for one post may depend on the others in its batch. */
    private readonly batched: boolean,
  ) {}

  static async runtime(): Promise<typeof import("onnxruntime-node")> {
    return import("onnxruntime-node").catch(() => {
      const install = "ONNXRUNTIME_NODE_INSTALL=skip npm install onnxruntime-node@1.30";
      throw new MixtagError("resource", "Encoders need ONNX Runtime, which could not be loaded.", `Run: ${install}`);
    });
  }

  static async open(file: string, cutter: PieceCutter, batched: boolean, threads?: number): Promise<Transformer> {
    const runtime = await Transformer.runtime();
    const refuse = (cause: string): never => {
      throw new MixtagError("resource", cause, "Export the model for feature extraction.", { file });
    };
    const session = await runtime.InferenceSession.create(file, {
      // 0 means every core, which a pool of threads uses already.
      intraOpNumThreads: threads ?? (isMainThread ? 0 : 1),
      logSeverityLevel: 3,
      extra: { session: { intra_op: { allow_spinning: "0" } } },
    }).catch((error: Error) => refuse(`ONNX Runtime cannot load this graph (${error.message}).`));
    if (!session.outputNames.includes("last_hidden_state")) refuse('The graph has no output "last_hidden_state".');
    return new Transformer(session, (ids, shape) => new runtime.Tensor("int64", ids, shape), cutter, batched);
  }

  /** For each post, [words × width]. */
  async encode(posts: readonly (readonly string[])[], signal?: AbortSignal): Promise<Int8Array[]> {
    const [open, close] = this.cutter.frame;
    // Windows of one length go together, so nothing is padded.
    const byLength: Job[][] = [];
    for (const [post, words] of posts.entries()) {
      const pieces = words.map((word) => this.cutter.cut(word));
      const sizes = pieces.map(({ length }) => length);
      for (const window of windowsOf(sizes, WINDOW)) {
        const ids = [open, ...pieces.slice(window.start, window.end).flat(), close];
        byLength[ids.length] ??= [];
        byLength[ids.length].push({ ...window, post, pieces, ids });
      }
    }
    const vectors = posts.map(() => new Int8Array());
    for (const jobs of Object.values(byLength)) {
      const size = this.batched ? Math.ceil(BATCH / jobs[0].ids.length) : 1;
      for (let first = 0; first < jobs.length; first += size) {
        await this.run(jobs.slice(first, first + size), vectors);
        await pause(signal);
      }
    }
    return vectors;
  }

  private async run(jobs: Job[], vectors: Int8Array[]): Promise<void> {
    const { length } = jobs[0].ids;
    const ids = BigInt64Array.from(
      jobs.flatMap((job) => job.ids),
      BigInt,
    );
    const feeds = this.session.inputNames.map((name) => {
      const values =
        name === "input_ids" ? ids : new BigInt64Array(ids.length).fill(name === "attention_mask" ? 1n : 0n);
      return [name, this.tensor(values, [jobs.length, length])];
    });
    const { last_hidden_state: output } = await this.session.run(Object.fromEntries(feeds), ["last_hidden_state"]);
    const states = output.data as Float32Array;
    const width = output.dims[2];
    for (const [index, { post, pieces, start, keepStart, keepEnd }] of jobs.entries()) {
      if (vectors[post].length === 0) vectors[post] = new Int8Array(pieces.length * width);
      const target = vectors[post];
      let row = index * length + 1;
      for (let word = start; word < keepEnd; row += pieces[word++].length) {
        if (word < keepStart) continue;
        const count = pieces[word].length;
        for (let column = 0; column < width; column++) {
          let sum = 0;
          for (let piece = row; piece < row + count; piece++) sum += states[piece * width + column];
          const at = Math.floor((sum * TABLE_STEPS) / count + TABLE_LIMIT + 0.5);
          target[word * width + column] = COMPANDED[Math.max(0, Math.min(2 * TABLE_LIMIT, at))];
        }
      }
    }
  }
}
