// Turns the weights of a BERT-like encoder into an ONNX graph, so that neither Python nor an export is needed.
import { MixtagError } from "../../core/errors.ts";
import type { Control } from "../../core/options.ts";
import type { Architecture } from "./architecture.ts";
import { type GraphFiles, INT32, OnnxGraph } from "./onnx-graph.ts";
import { PRECISIONS } from "./precision.ts";
import type { TensorReader } from "./safetensors.ts";

/** What a graph gives for each piece. */
export interface GraphOutput {
  /** The layers whose outputs stand side by side, counted from 1. */
  layers: number[];
  /** For `logits`, they go through the weights' `classifier`. */
  name: "last_hidden_state" | "logits";
  precision: keyof typeof PRECISIONS;
}

const OUTLIERS = 16;

/** A few dimensions of the hidden states are fifty times the rest. The normalisations' largest biases show which. */
async function outlierDimensions(read: TensorReader, depth: number): Promise<number[]> {
  const sizes: number[] = [];
  for (let layer = 0; layer < depth; layer++) {
    for (const block of ["attention.output", "output"]) {
      const { values } = await read(`encoder.layer.${layer}.${block}.LayerNorm.bias`);
      for (const [at, bias] of values.entries()) sizes[at] = (sizes[at] ?? 0) + Math.abs(bias);
    }
  }
  return [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a]).slice(0, OUTLIERS);
}

/**
 * Moves rows between padded sequences, [batch × length], and their real pieces laid end to end. Only attention needs
 * the first; everything else works on the second, so sequences of any length share one matrix product.
 */
function packingOf(graph: OnnxGraph, mask: string) {
  const apply = graph.apply.bind(graph);
  const flatMask = apply("Reshape", [mask, graph.integers(-1)]);
  const places = apply("Reshape", [apply("NonZero", [flatMask]), graph.integers(-1)]);
  const counts = apply("CumSum", [flatMask, graph.integers(0)]);
  // Padding repeats the piece before it.
  const pieces = apply("Reshape", [apply("Sub", [counts, graph.integers(1)]), apply("Shape", [mask])]);
  return {
    positions: apply("Mod", [places, apply("Shape", [mask], { start: 1 })]),
    pack: (padded: string, ...row: number[]): string =>
      apply("Gather", [apply("Reshape", [padded, graph.integers(-1, ...row)]), places]),
    pad: (packed: string): string => apply("Gather", [packed, pieces]),
  };
}

/** A graph from `input_ids` and `attention_mask`, [batch × length] and padded at the end, to [batch × length × width]. */
export async function bertGraph(
  read: TensorReader,
  { heads, epsilon, firstPosition, segments }: Architecture,
  output: GraphOutput,
  { signal, onProgress }: Control,
): Promise<GraphFiles> {
  const depth = Math.max(...output.layers);
  onProgress?.({ task: "compiling layers", done: 0, total: depth });
  const graph = new OnnxGraph();
  const apply = graph.apply.bind(graph);
  const vector = async (name: string): Promise<string> => graph.constant((await read(name)).values);
  const precision = PRECISIONS[output.precision];
  const outliers = await outlierDimensions(read, depth);
  const project = async (input: string, names: string[], large: number[] = []): Promise<string[]> =>
    precision.multiply(graph, input, await Promise.all(names.map((name) => read(`${name}.weight`))), large);
  const normalise = async (input: string, skip: string, name: string, bias: string): Promise<string> =>
    apply(
      "ms.SkipLayerNormalization",
      [input, skip, await vector(`${name}.weight`), await vector(`${name}.bias`), bias],
      { epsilon },
    );
  async function closeBlock(input: string, skip: string, name: string): Promise<string> {
    const [product] = await project(input, [`${name}.dense`]);
    return normalise(product, skip, `${name}.LayerNorm`, await vector(`${name}.dense.bias`));
  }

  const ids = graph.input("input_ids", "BigInt64Array");
  const mask = graph.input("attention_mask", "BigInt64Array");
  const keyMask = apply("Cast", [mask], { to: INT32 });
  const { positions, pack, pad } = packingOf(graph, mask);
  const table = await read("embeddings.word_embeddings.weight");
  const width = table.shape[1];
  const words = precision.gather(graph, table, pack(ids));
  const positionTable = (await read("embeddings.position_embeddings.weight")).values.subarray(firstPosition * width);
  const places = apply("Gather", [graph.constant(positionTable, [positionTable.length / width, width]), positions]);
  const firstSegment = graph.constant(
    segments
      ? (await read("embeddings.token_type_embeddings.weight")).values.subarray(0, width)
      : new Float32Array(width),
  );
  let hidden = await normalise(words, places, "embeddings.LayerNorm", firstSegment);

  const outputs: string[] = [];
  for (let layer = 0; layer < depth; layer++) {
    signal?.throwIfAborted();
    const name = `encoder.layer.${layer}`;
    const names = ["query", "key", "value"].map((part) => `${name}.attention.self.${part}`);
    const parts = await project(hidden, names, outliers);
    const biases: number[] = [];
    for (const part of names) biases.push(...(await read(`${part}.bias`)).values);
    const bias = graph.constant(Float32Array.from(biases));
    const attended = apply("ms.MultiHeadAttention", [...parts.map(pad), bias, keyMask], { num_heads: heads });
    hidden = await closeBlock(pack(attended, width), hidden, `${name}.attention.output`);
    const expanded = apply("ms.BiasGelu", [
      ...(await project(hidden, [`${name}.intermediate.dense`], outliers)),
      await vector(`${name}.intermediate.dense.bias`),
    ]);
    hidden = await closeBlock(expanded, hidden, `${name}.output`);
    outputs.push(hidden);
    onProgress?.({ task: "compiling layers", done: layer + 1, total: depth });
  }
  const chosen = output.layers.map((layer) => outputs[layer - 1]);
  const states = apply("Concat", chosen, { axis: 1 });
  if (output.name === "last_hidden_state") return graph.finish(pad(states), output.name);

  const head = await read("classifier.weight");
  if (head.shape[1] !== width) {
    const cause = `The head reads ${head.shape[1]} values, and the layer under it gives ${width}.`;
    throw new MixtagError("model", cause, "Build the model again, on this base.");
  }
  const [product] = PRECISIONS.float32.multiply(graph, states, [head], []);
  return graph.finish(pad(apply("Add", [product, await vector("classifier.bias")])), output.name);
}
