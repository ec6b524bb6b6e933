import { MixtagError } from "../../core/errors.ts";
import type { FineTuning } from "../../core/model/classifier.ts";
import { dequantiseAdapter } from "../../models/neural/transformer/adapters.ts";
import { nativeCall } from "../io/native-calls.ts";
import { OnnxGraph } from "./onnx-graph.ts";
import type { TensorReader } from "./safetensors.ts";
import { onnxRuntime, sessionOptions } from "./session.ts";

const ADAPTABLE =
  /^encoder\.layer\.(\d+)\.(?:attention\.self\.(?:query|key|value)|(?:attention\.output|intermediate|output)\.dense)$/;

/** Reads a base as if it had been saved after fine-tuning: with its adapters merged, and the head as `classifier`. */
export async function fineTuned(read: TensorReader, { depth, adapters, head }: FineTuning): Promise<TensorReader> {
  const refuse = (cause: string): never => {
    throw new MixtagError("model", cause, "Build the model again, on this base.");
  };
  const stray = Object.keys(adapters).find((name) => !(Number(ADAPTABLE.exec(name)?.[1]) < depth));
  if (stray !== undefined) refuse(`The adapter "${stray}" belongs to no matrix of the ${depth} layers that are kept.`);

  const runtime = await onnxRuntime();
  const graph = new OnnxGraph();
  const inputs = ["up", "down", "base"].map((name) => graph.input(name, "Float32Array"));
  const { model } = graph.finish(graph.apply("Gemm", inputs), "merged");
  const merger = await nativeCall(() => runtime.InferenceSession.create(model, sessionOptions(1)));
  const tags = head.bias.length;

  return async (name) => {
    if (name === "classifier.weight") return { shape: [tags, head.weights.length / tags], values: head.weights };
    if (name === "classifier.bias") return { shape: [tags], values: head.bias };
    const { shape, values } = await read(name);
    const matrix = name.replace(/\.weight$/, "");
    if (!Object.hasOwn(adapters, matrix)) return { shape, values };
    const { up, down } = dequantiseAdapter(adapters[matrix]);
    if (up.rows !== shape[0] || down.columns !== shape[1]) {
      refuse(`The adapter "${matrix}" is ${up.rows} × ${down.columns}, and its matrix ${shape.join(" × ")}.`);
    }
    const feeds = {
      up: new runtime.Tensor(up.values, [up.rows, up.columns]),
      down: new runtime.Tensor(down.values, [down.rows, down.columns]),
      base: new runtime.Tensor(values, shape),
    };
    const { merged } = await nativeCall(() => merger.run(feeds));
    return { shape, values: merged.data as Float32Array };
  };
}
