// How a graph stores its large matrices and multiplies by them: in 32-bit floats, or in 8 bits.
import { FLOAT, type OnnxGraph } from "./onnx-graph.ts";
import type { Tensor } from "./safetensors.ts";

export interface Precision {
  /** The rows `ids` of a table. */
  gather(graph: OnnxGraph, table: Tensor, ids: string): string;
  /**
   * `input` [pieces × in] times each of some [out × in] matrices. Its `outliers` are the dimensions that may be
   * far larger than the rest.
   */
  multiply(graph: OnnxGraph, input: string, matrices: Tensor[], outliers: number[]): string[];
}

/**
 * The largest level of a weight. Without VNNI, x86 adds pairs of products with signed weights in 16 bits, which larger
 * ones could overflow. Unsigned weights are widened first, and so have all eight bits on any processor.
 */
const LIMITS = { signed: 64, unsigned: 127 };
const ZERO_POINT = 128;

/** Makes signed levels unsigned, in place. */
function shifted(levels: Int8Array): Uint8Array {
  const bytes = new Uint8Array(levels.buffer);
  for (let at = 0; at < bytes.length; at++) bytes[at] += ZERO_POINT;
  return bytes;
}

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
  multiply: (graph, input, matrices) =>
    matrices.map(({ values, shape }) =>
      graph.apply("ms.FusedMatMul", [input, graph.constant(values, shape)], { transB: 1 }),
    ),
};

function gatherLevels(graph: OnnxGraph, table: Tensor, ids: string): string {
  const apply = graph.apply.bind(graph);
  const { levels, steps } = quantise(table, 127, false);
  return apply("Mul", [
    apply("Cast", [apply("Gather", [graph.constant(levels, table.shape), ids])], { to: FLOAT }),
    apply("Gather", [graph.constant(steps, [steps.length, 1]), ids]),
  ]);
}

/** A few columns of the input, [pieces × few], and of each matrix, [few × out], to be multiplied in floats. */
interface FloatColumns {
  input: string;
  matrices: number[][];
}

function floatColumns(graph: OnnxGraph, input: string, matrices: Tensor[], columns: number[]): FloatColumns {
  return {
    input: graph.apply("Gather", [input, graph.integers(...columns)], { axis: 1 }),
    matrices: matrices.map(({ shape: [rows, width], values }) =>
      columns.flatMap((column) => Array.from({ length: rows }, (_, row) => values[row * width + column])),
    ),
  };
}

/**
 * Stock dynamic quantisation finds one range for a whole batch. A few huge activations then drown the rest, and a
 * post's vectors depend on its neighbours. Mapping each piece to [0, 1] first gives it a range of its own:
 * x·W = ((x − low) / range)·W × range + low × (the column sums of W). The last term is one more column in floats.
 */
function multiplyLevels(
  graph: OnnxGraph,
  input: string,
  matrices: Tensor[],
  kind: keyof typeof LIMITS,
  floats?: FloatColumns,
): string[] {
  const apply = graph.apply.bind(graph);
  const tiny = graph.constant(Float32Array.of(1e-12), []);
  const low = apply("ReduceMin", [input], { axes: [1] });
  const range = apply("Max", [apply("Sub", [apply("ReduceMax", [input], { axes: [1] }), low]), tiny]);
  const unit = apply("Div", [apply("Sub", [input, low]), range]);
  const floatInput = floats ? apply("Concat", [low, floats.input], { axis: 1 }) : low;
  return matrices.map((weights, at) => {
    const { levels, steps, sums } = quantise(weights, LIMITS[kind], true);
    const stored = kind === "signed" ? levels : shifted(levels);
    const zero = kind === "signed" ? [] : [graph.constant(Uint8Array.of(ZERO_POINT), [])];
    const matrix = graph.constant(stored, [weights.shape[1], weights.shape[0]]);
    const product = apply("ms.DynamicQuantizeMatMul", [unit, matrix, graph.constant(steps), ...zero]);
    const rows = Float32Array.from([...sums, ...(floats?.matrices[at] ?? [])]);
    const floatMatrix = graph.constant(rows, [rows.length / sums.length, sums.length]);
    return apply("Gemm", [floatInput, floatMatrix, apply("Mul", [product, range])]);
  });
}

const int8: Precision = {
  gather: gatherLevels,
  multiply: (graph, input, matrices) => multiplyLevels(graph, input, matrices, "signed"),
};

/** The most dimensions that are mixed together. Twice as many would double the cost for little gain. */
const MIXED = 32;

/** Multiplies each run of `size` values by the orthonormal Hadamard matrix, in place. */
function hadamard(values: Float32Array, size: number): Float32Array {
  for (let half = 1; half < size; half *= 2) {
    for (let start = 0; start < values.length; start += 2 * half) {
      for (let at = start; at < start + half; at++) {
        const other = values[at + half];
        values[at + half] = (values[at] - other) * Math.SQRT1_2;
        values[at] = (values[at] + other) * Math.SQRT1_2;
      }
    }
  }
  return values;
}

/**
 * 8 bits with far less error, for a head that was trained without any. The outliers are multiplied in floats,
 * as in LLM.int8(). The other dimensions are rotated, as in QuaRot, which spreads their peaks: x·W = (x·H)·(Hᵀ·W).
 */
const rotatedUint8: Precision = {
  gather: gatherLevels,
  multiply(graph, input, matrices, outliers) {
    const apply = graph.apply.bind(graph);
    const width = matrices[0].shape[1];
    const size = Math.min(MIXED, width & -width);
    const kept = new Float32Array(width).map((_, at) => (outliers.includes(at) ? 0 : 1));
    const rest = outliers.length > 0 ? apply("Mul", [input, graph.constant(kept)]) : input;
    const identity = new Float32Array(size * size).map((_, at) => (at % (size + 1) === 0 ? 1 : 0));
    const runs = apply("Reshape", [rest, graph.integers(-1, size)]);
    const mixed = apply("MatMul", [runs, graph.constant(hadamard(identity, size), [size, size])]);
    const rotated = matrices.map(({ shape, values }) => {
      const copy = values.slice();
      for (let row = 0; row < copy.length; row += width) for (const column of outliers) copy[row + column] = 0;
      return { shape, values: hadamard(copy, size) };
    });
    const floats = outliers.length > 0 ? floatColumns(graph, input, matrices, outliers) : undefined;
    return multiplyLevels(graph, apply("Reshape", [mixed, graph.integers(-1, width)]), rotated, "unsigned", floats);
  },
};

export const PRECISIONS = { float32, int8, rotatedUint8 };
