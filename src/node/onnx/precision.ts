// How a graph stores its large matrices and multiplies by them: in 32-bit floats, or in 8 bits.
import { FLOAT, type OnnxGraph } from "./onnx-graph.ts";
import type { Tensor } from "./safetensors.ts";

export interface Precision {
  /** The rows `ids` of a table. */
  gather(graph: OnnxGraph, table: Tensor, ids: string): string;
  /** Readies `input` [batch × pieces × in] to be multiplied by any number of [out × in] matrices. */
  multiplier(graph: OnnxGraph, input: string): (weights: Tensor) => string;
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

const float32: Precision = {
  gather: (graph, { values, shape }, ids) => graph.apply("Gather", [graph.constant(values, shape), ids]),
  multiplier: (graph, input) => (weights) =>
    graph.apply("ms.FusedMatMul", [input, graph.constant(weights.values, weights.shape)], { transB: 1 }),
};

const int8: Precision = {
  gather(graph, table, ids) {
    const apply = graph.apply.bind(graph);
    const { levels, steps } = quantise(table, 127, false);
    return apply("Mul", [
      apply("Cast", [apply("Gather", [graph.constant(levels, table.shape), ids])], { to: FLOAT }),
      apply("Gather", [graph.constant(steps, [steps.length, 1]), ids]),
    ]);
  },

  // Stock dynamic quantisation finds one range for a whole batch. A few huge activations then drown the rest, and a
  // post's vectors depend on its neighbours. Mapping each piece to [0, 1] first gives it a range of its own:
  // x·W = ((x − low) / range)·W × range + low × (the column sums of W).
  multiplier(graph, input) {
    const apply = graph.apply.bind(graph);
    const tiny = graph.constant(Float32Array.of(1e-12), []);
    const low = apply("ReduceMin", [input], { axes: [2] });
    const range = apply("Max", [apply("Sub", [apply("ReduceMax", [input], { axes: [2] }), low]), tiny]);
    const unit = apply("Div", [apply("Sub", [input, low]), range]);
    return (weights) => {
      const { levels, steps, sums } = quantise(weights, WEIGHT_LIMIT, true);
      const matrix = graph.constant(levels, [weights.shape[1], weights.shape[0]]);
      const product = apply("ms.DynamicQuantizeMatMul", [unit, matrix, graph.constant(steps)]);
      return apply("Add", [apply("Mul", [product, range]), apply("Mul", [low, graph.constant(sums)])]);
    };
  },
};

export const PRECISIONS = { float32, int8 };
