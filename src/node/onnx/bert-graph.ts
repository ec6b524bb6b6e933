// Turns the weights of a BERT or RoBERTa into an 8-bit ONNX graph, so that neither Python nor an export is needed.
import { FLOAT, OnnxGraph } from "./onnx-graph.ts";
import type { Tensor, TensorReader } from "./safetensors.ts";

/** The fields of a Hugging Face config.json that shape the graph. */
export interface BertConfig {
  model_type: string;
  num_attention_heads: number;
  layer_norm_eps: number;
  pad_token_id: number;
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

/**
 * A graph from `input_ids` [batch × pieces], without padding, to `last_hidden_state`, which here holds the outputs
 * of `layers` side by side.
 */
export async function bertGraph(read: TensorReader, config: BertConfig, layers: number[]): Promise<Uint8Array> {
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
      {
        epsilon: config.layer_norm_eps,
      },
    );
  const closeBlock = async (input: string, skip: string, name: string): Promise<string> =>
    normalise(await projector(input)(`${name}.dense`), skip, `${name}.LayerNorm`, await vector(`${name}.dense.bias`));

  const ids = graph.input("input_ids", "BigInt64Array", ["batch", "pieces"]);
  const table = await read("embeddings.word_embeddings.weight");
  const [vocabulary, width] = table.shape;
  const { levels, steps } = quantise(table, 127, false);
  const words = apply("Mul", [
    apply("Cast", [apply("Gather", [graph.constant(levels, table.shape), ids])], { to: FLOAT }),
    apply("Gather", [graph.constant(steps, [vocabulary, 1]), ids]),
  ]);
  // RoBERTa counts positions from just past its padding id.
  const firstPosition = config.model_type === "bert" ? 0 : config.pad_token_id + 1;
  const positionTable = (await read("embeddings.position_embeddings.weight")).values.subarray(firstPosition * width);
  const positions = apply("Slice", [
    graph.constant(positionTable, [1, positionTable.length / width, width]),
    integers(0),
    apply("Shape", [ids], { start: 1 }),
    integers(1),
  ]);
  const firstSegment = graph.constant(
    (await read("embeddings.token_type_embeddings.weight")).values.subarray(0, width),
  );
  let hidden = await normalise(words, positions, "embeddings.LayerNorm", firstSegment);

  const outputs: string[] = [];
  for (let layer = 0; layer < Math.max(...layers); layer++) {
    const name = `encoder.layer.${layer}`;
    const project = projector(hidden);
    const parts: string[] = [];
    const biases: number[] = [];
    for (const part of ["query", "key", "value"]) {
      parts.push(await project(`${name}.attention.self.${part}`));
      biases.push(...(await read(`${name}.attention.self.${part}.bias`)).values);
    }
    const attended = apply("ms.MultiHeadAttention", [...parts, graph.constant(Float32Array.from(biases))], {
      num_heads: config.num_attention_heads,
    });
    hidden = await closeBlock(attended, hidden, `${name}.attention.output`);
    const expanded = apply("ms.BiasGelu", [
      await projector(hidden)(`${name}.intermediate.dense`),
      await vector(`${name}.intermediate.dense.bias`),
    ]);
    hidden = await closeBlock(expanded, hidden, `${name}.output`);
    outputs.push(hidden);
  }
  const chosen = layers.map((layer) => outputs[layer - 1]);
  return graph.finish(apply("Concat", chosen, { axis: 2 }), "last_hidden_state", ["batch", "pieces", "width"]);
}
