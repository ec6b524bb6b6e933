import { isMainThread } from "node:worker_threads";
import type { InferenceSession } from "onnxruntime-node";
import { MixtagError } from "../../core/errors.ts";
import { groupBy } from "../../core/util/groups.ts";
import { pause } from "../../core/util/pause.ts";
import { nativeCall } from "../io/native-calls.ts";
import { importUnbundled } from "../io/unbundled.ts";

type Runtime = typeof import("onnxruntime-node");

/** Pieces in a batch, with their padding: enough to share the reading of the weights, few enough to stay in the processor's cache. */
const BATCH = 512;
/** A sequence is padded to a multiple of this, whatever its neighbours, so that not even its rounding depends on them. */
const LENGTH_STEP = 8;

export async function onnxRuntime(): Promise<Runtime> {
  return importUnbundled("onnxruntime-node").catch(() => {
    const install = "ONNXRUNTIME_NODE_INSTALL=skip npm install onnxruntime-node@1.30";
    throw new MixtagError("resource", "Transformers need ONNX Runtime, which could not be loaded.", `Run: ${install}`);
  });
}

export function sessionOptions(threads?: number): InferenceSession.SessionOptions {
  return {
    // 0 means every core, which a pool of threads uses already.
    intraOpNumThreads: threads ?? (isMainThread ? 0 : 1),
    logSeverityLevel: 4,
    extra: { session: { intra_op: { allow_spinning: "0" } } },
  };
}

export interface SessionSettings {
  output: "last_hidden_state" | "logits";
  /** False for a graph whose answer for one sequence may depend on its padding, or on the others in its batch. */
  batched: boolean;
  threads?: number;
}

/** An ONNX graph from sequences of ids to a row of values for each piece. */
export class Session {
  private constructor(
    private readonly runtime: Runtime,
    private readonly session: InferenceSession,
    private readonly file: string,
    private readonly settings: SessionSettings,
  ) {}

  static async open(file: string, settings: SessionSettings): Promise<Session> {
    const runtime = await onnxRuntime();
    const session = await nativeCall(() =>
      runtime.InferenceSession.create(file, sessionOptions(settings.threads)),
    ).catch((error: Error) => {
      const cause = `ONNX Runtime cannot load this graph (${error.message.trim()}).`;
      throw new MixtagError("resource", cause, "Delete it and fetch, export or compile it again.", { file });
    });
    const opened = new Session(runtime, session, file, settings);
    if (!session.outputNames.includes(settings.output)) opened.refuse(`The graph has no output "${settings.output}".`);
    return opened;
  }

  /** Yields each sequence's index and its [pieces × width] values, in no set order. */
  async *run(sequences: readonly (readonly number[])[], signal?: AbortSignal): AsyncGenerator<[number, Float32Array]> {
    const { batched } = this.settings;
    const step = batched ? LENGTH_STEP : 1;
    const byLength = groupBy(sequences.keys(), (index) => Math.ceil(sequences[index].length / step) * step);
    for (const [length, group] of byLength) {
      const size = batched ? Math.ceil(group.length / Math.ceil((group.length * length) / BATCH)) : 1;
      for (let first = 0; first < group.length; first += size) {
        const indices = group.slice(first, first + size);
        const batch = indices.map((index) => sequences[index]);
        const values = await this.runBatch(batch, length);
        const width = values.length / (batch.length * length);
        for (const [at, index] of indices.entries()) {
          yield [index, values.subarray(at * length * width, (at * length + batch[at].length) * width)];
        }
        await pause(signal);
      }
    }
  }

  private async runBatch(batch: (readonly number[])[], length: number): Promise<Float32Array> {
    const { output } = this.settings;
    const shape = [batch.length, length];
    const padded = (value: (id: number) => number): number[] =>
      batch.flatMap((ids) => Array.from({ length }, (_, at) => (at < ids.length ? value(ids[at]) : 0)));
    const feeds = this.session.inputMetadata.map((input) => {
      const values = padded((id) => (input.name === "input_ids" ? id : Number(input.name === "attention_mask")));
      const narrow = input.isTensor && input.type === "int32";
      const data = narrow ? Int32Array.from(values) : BigInt64Array.from(values, BigInt);
      return [input.name, new this.runtime.Tensor(data, shape)];
    });
    const { [output]: result } = await nativeCall(() => this.session.run(Object.fromEntries(feeds), [output])).catch(
      (error: Error) => this.refuse(`ONNX Runtime cannot run this graph (${error.message.trim()}).`),
    );
    if (result.type !== "float32" || result.dims.length !== 3 || result.dims[1] !== shape[1]) {
      this.refuse(`Its "${output}" is not a row of 32-bit floats for each piece.`);
    }
    return result.data as Float32Array;
  }

  private refuse(cause: string): never {
    const task = this.settings.output === "logits" ? "token-classification" : "feature-extraction";
    throw new MixtagError("resource", cause, `Give a model for the task ${task}, with its own tokenizer.`, {
      file: this.file,
    });
  }
}
