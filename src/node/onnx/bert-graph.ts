// Turns the weights of a BERT-like encoder into an 8-bit ONNX graph, so that neither Python nor an export is needed.
import { MixtagError } from "../../core/errors.ts";
import type { Control } from "../../core/options.ts";
import type { Architecture } from "./architecture.ts";
import { FLOAT, OnnxGraph } from "./onnx-graph.ts";
import type { Tensor, TensorReader } from "./safetensors.ts";

/** What a graph gives for each piece. */
export interface GraphOutput {
  /** The layers whose outputs stand side by side, counted from 1. */
  layers: number[];
  /** For `logits`, they go through the weights' `classifier`. */
  name: "last_hidden_state" | "logits";
}

/** Without VNNI, x86 adds pairs of products in 16 bits; weights this small cannot overflow that. */
const WEIGHT_LIMIT = 64;

/** Rounds each row of a [rows × columns] tensor to ±`limit`, and gives each row's step and rounded sum. */
function quantise({ shape: [rows, columns], values }: Tensor, limit: number, transpose: boolean) {
  const levels = new Int8Array(values.length);
  const steps = new Float32Array(rows);
  const sums = new Float32Array(rows);
  const [rowStride, columnStride] = transpose ? [1, rows] : [columns, 1];
  for (let row = 0; row < rows; row++) {
    let largest = 1e-12;
    for (let column = 0; column < columns; column++)
      largest = Math.max(largest, Math.abs(values[row * columns + column]));
    const step = largest / limit;
    let sum = 0;
    for (let column = 0; column < columns; column++) {
      const level = Math.floor(values[row * columns + column] / step + 0.5);
      levels[row * rowStride + column * columnStride] = level;
      sum += level;
    }
    steps[row] = step;
    sums[row] = sum * step;
  }
  return { levels, steps, sums };
}

/** A graph from `input_ids` [batch × pieces], without padding, to [batch × pieces × width]. */
export async function bertGraph(
  read: TensorReader,
  { heads, epsilon, firstPosition, segments }: Architecture,
  output: GraphOutput,
  { signal, onProgress }: Control,
): Promise<Uint8Array> {
  const depth = Math.max(...output.layers);
  onProgress?.({ task: "compiling layers", done: 0, total: depth });
  const graph = new OnnxGraph();
  const apply = graph.apply.bind(graph);
  const vector = async (name: string): Promise<string> => graph.constant((await read(name)).values);
  const integers = (...values: number[]): string => graph.constant(BigInt64Array.from(values, BigInt));
  const tiny = graph.constant(Float32Array.of(1e-12), []);

  // Stock dynamic quantisation finds one range for a whole batch. A few huge activations then drown the rest, and a
  // post's vectors depend on its neighbours. Mapping each piece to [0, 1] first gives it a range of its own:
  // x·W = ((x − low) / range)·W × range + low × (the column sums of W).
  const projector = (input: string): ((name: string) => Promise<string>) => {
    const low = apply("ReduceMin", [input], { axes: [2] });
    const range = apply("Max", [apply("Sub", [apply("ReduceMax", [input], { axes: [2] }), low]), tiny]);
    const unit = apply("Div", [apply("Sub", [input, low]), range]);
    return async (name) => {
      const weights = await read(`${name}.weight`);
      const { levels, steps, sums } = quantise(weights, WEIGHT_LIMIT, true);
      const matrix = graph.constant(levels, [weights.shape[1], weights.shape[0]]);
      const product = apply("ms.DynamicQuantizeMatMul", [unit, matrix, graph.constant(steps)]);
      return apply("Add", [apply("Mul", [product, range]), apply("Mul", [low, graph.constant(sums)])]);
    };
  };
  const normalise = async (input: string, skip: string, name: string, bias: string): Promise<string> =>
    apply(
      "ms.SkipLayerNormalization",
      [input, skip, await vector(`${name}.weight`), await vector(`${name}.bias`), bias],
      { epsilon },
    );
  const closeBlock = async (input: string, skip: string, name: string): Promise<string> =>
    normalise(await projector(input)(`${name}.dense`), skip, `${name}.LayerNorm`, await vector(`${name}.dense.bias`));

  const ids = graph.input("input_ids", "BigInt64Array");
  const table = await read("embeddings.word_embeddings.weight");
  const [vocabulary, width] = table.shape;
  const { levels, steps } = quantise(table, 127, false);
  const words = apply("Mul", [
    apply("Cast", [apply("Gather", [graph.constant(levels, table.shape), ids])], { to: FLOAT }),
    apply("Gather", [graph.constant(steps, [vocabulary, 1]), ids]),
  ]);
  const positionTable = (await read("embeddings.position_embeddings.weight")).values.subarray(firstPosition * width);
  const positions = apply("Slice", [
    graph.constant(positionTable, [1, positionTable.length / width, width]),
    integers(0),
    apply("Shape", [ids], { start: 1 }),
    integers(1),
  ]);
  const firstSegment = graph.constant(
    segments
      ? (await read("embeddings.token_type_embeddings.weight")).values.subarray(0, width)
      : new Float32Array(width),
  );
  let hidden = await normalise(words, positions, "embeddings.LayerNorm", firstSegment);

  const outputs: string[] = [];
  for (let layer = 0; layer < depth; layer++) {
    signal?.throwIfAborted();
    const name = `encoder.layer.${layer}`;
    const project = projector(hidden);
    const parts: string[] = [];
    const biases: number[] = [];
    for (const part of ["query", "key", "value"]) {
      parts.push(await project(`${name}.attention.self.${part}`));
      biases.push(...(await read(`${name}.attention.self.${part}.bias`)).values);
    }
    const attended = apply("ms.MultiHeadAttention", [...parts, graph.constant(Float32Array.from(biases))], {
      num_heads: heads,
    });
    hidden = await closeBlock(attended, hidden, `${name}.attention.output`);
    const expanded = apply("ms.BiasGelu", [
      await projector(hidden)(`${name}.intermediate.dense`),
      await vector(`${name}.intermediate.dense.bias`),
    ]);
    hidden = await closeBlock(expanded, hidden, `${name}.output`);
    outputs.push(hidden);
    onProgress?.({ task: "compiling layers", done: layer + 1, total: depth });
  }
  const chosen = output.layers.map((layer) => outputs[layer - 1]);
  const states = apply("Concat", chosen, { axis: 2 });
  if (output.name === "last_hidden_state") return graph.finish(states, output.name);

  const head = await read("classifier.weight");
  if (head.shape[1] !== width) {
    const cause = `The head reads ${head.shape[1]} values, and the layer under it gives ${width}.`;
    throw new MixtagError("model", cause, "Build the model again, on this base.");
  }
  const columns = apply("Transpose", [graph.constant(head.values, head.shape)]);
  return graph.finish(apply("Add", [apply("MatMul", [states, columns]), await vector("classifier.bias")]), output.name);
}
