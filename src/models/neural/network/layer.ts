import type { Block } from "../../../core/wasm/heap.ts";
import type { KernelCall, Kernels } from "../../../core/wasm/kernels.ts";
import type { ThreadPool } from "../../../core/wasm/thread-pool.ts";
import type { Rows } from "./matrix.ts";
import { biasOf, type LayerShape } from "./shape.ts";

/** Rows of a product that one thread takes at a time. */
const CHUNK = 32;

const wholePanels = (columns: number): number => (columns + 7) & ~7;

/** What the layers of one network share. */
export interface Workspace {
  pool: ThreadPool;
  weights: Block<Float32Array>;
  gradients: Block<Float32Array>;
  scratch: Block<Float32Array>;
}

/**
 * y = x · weights + bias. With three taps it is a convolution: a row of x runs on into the next, so the window around
 * a token is read in place.
 */
export class Layer {
  /** The weights in panels, and their transpose in panels. */
  readonly panels: number;
  readonly reversed: number;
  readonly bias: number;
  private readonly depth: number;
  private readonly kernels: Kernels;

  constructor(
    private readonly space: Workspace,
    private readonly shape: LayerShape,
  ) {
    const { heap } = space.pool;
    const { taps, inputs, outputs } = shape;
    this.kernels = heap.kernels;
    this.depth = taps * inputs;
    this.panels = heap.floats(this.depth * wholePanels(outputs)).address;
    this.reversed = heap.floats(taps * outputs * wholePanels(inputs)).address;
    this.bias = space.weights.addressOf(biasOf(shape));
  }

  /** Must follow any change to the weights. */
  pack(): void {
    const { offset, outputs } = this.shape;
    this.kernels.packPanels(this.panels, this.space.weights.addressOf(offset), 4 * outputs, this.depth, outputs);
  }

  /** Must come between a change to the weights and any use of `reversed`. */
  packReversed(): void {
    const { offset, taps, inputs, outputs } = this.shape;
    const size = inputs * outputs;
    const scratch = this.scratch(taps * size);
    for (let tap = 0; tap < taps; tap++) {
      const source = this.space.weights.addressOf(offset + (taps - 1 - tap) * size);
      this.kernels.transposeMatrix(scratch + 4 * tap * size, 4 * inputs, source, 4 * outputs, inputs, outputs);
    }
    this.kernels.packPanels(this.reversed, scratch, 4 * inputs, taps * outputs, inputs);
  }

  forward(x: Rows, y: Rows, rows: number): void {
    this.product(y, this.windows(x), this.panels, this.bias, rows, this.depth, this.shape.outputs);
  }

  /** Sets the gradients of the weights, and of x if `dx` is given. */
  backward(x: Rows, dy: Rows, rows: number, dx?: Rows): void {
    const { depth, kernels } = this;
    const { offset, taps, inputs, outputs } = this.shape;
    const { gradients } = this.space;
    const transposed = { address: this.scratch(rows * (depth + wholePanels(outputs))), stride: 4 * rows };
    const panels = transposed.address + 4 * rows * depth;
    kernels.transposeMatrix(transposed.address, transposed.stride, this.windows(x).address, x.stride, rows, depth);
    kernels.packPanels(panels, dy.address, dy.stride, rows, outputs);
    this.product(
      { address: gradients.addressOf(offset), stride: 4 * outputs },
      transposed,
      panels,
      0,
      depth,
      rows,
      outputs,
    );
    kernels.sumRows(gradients.addressOf(biasOf(this.shape)), dy.address, dy.stride, rows, outputs);
    if (!dx) return;
    this.packReversed();
    this.product(dx, this.windows(dy), this.reversed, 0, rows, taps * outputs, inputs);
  }

  private windows({ address, stride }: Rows): Rows {
    return { address: address - (this.shape.taps >> 1) * stride, stride };
  }

  private scratch(floats: number): number {
    this.space.scratch = this.space.pool.heap.atLeast(this.space.scratch, floats);
    return this.space.scratch.address;
  }

  private product(
    out: Rows,
    a: Rows,
    panels: number,
    bias: number,
    rows: number,
    depth: number,
    columns: number,
  ): void {
    const calls: KernelCall<"panelProduct">[] = [];
    for (let row = 0; row < rows; row += CHUNK) {
      const [to, from] = [out.address + row * out.stride, a.address + row * a.stride];
      calls.push([to, out.stride, from, a.stride, panels, bias, Math.min(CHUNK, rows - row), depth, columns]);
    }
    this.space.pool.run("panelProduct", calls);
  }
}
