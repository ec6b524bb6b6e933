// The network that compact and encoder models share (shape.ts gives its layers). trainer.ts feeds it batches, and
// follows the gradient of loss.ts with adam.ts. decoder.ts turns its scores into entities, with the bias and
// calibration that tune.ts chooses on held-out posts.

import type { Random } from "../../../core/util/random.ts";
import { type Block, padded } from "../../../core/wasm/heap.ts";
import type { KernelCall, Kernels } from "../../../core/wasm/kernels.ts";
import type { ThreadPool } from "../../../core/wasm/thread-pool.ts";
import { Batch } from "./batch.ts";
import { Layer, type Workspace } from "./layer.ts";
import { Matrix } from "./matrix.ts";
import { type LayerShape, layoutOf, type NetworkData, type Shape } from "./shape.ts";

/** All but the last argument of `lstmBackward`. */
type LstmArguments = KernelCall<"lstmBackward"> extends [...infer Common, number] ? Common : never;

/** Floats of work space that an LSTM kernel needs for each unit. */
const LSTM_WORK = 24;

export interface Dropout {
  rate: number;
  random: Random;
}

/**
 * The network in floating point, a batch at a time: `arrange`, fill `inputs` and add to `embedded`, then `forward`.
 * To learn, overwrite `scores` with their gradient and call `backward`.
 */
export class Network {
  readonly shape: Shape;
  readonly batch: Batch;
  readonly weights: Block<Float32Array>;
  readonly gradients: Block<Float32Array>;
  /** A row for each distinct input: its dense values, its row, and the gradient of that. */
  readonly inputs: Matrix;
  readonly embedded: Matrix;
  readonly embeddedGradient: Matrix;
  /** A row for each row of the batch. */
  readonly scores: Matrix;

  private readonly kernels: Kernels;
  private readonly layers: Layer[] = [];
  private readonly projection?: Layer;
  private readonly gateLayer: Layer;
  private readonly recurrent: Layer[];
  private readonly convolutions: { layer: Layer; sums: Matrix }[];
  private readonly output: Layer;
  private readonly byWord: Matrix[] = [];
  private readonly byRow: Matrix[] = [];
  private readonly projected: Matrix;
  private readonly gates: Matrix;
  private readonly cells: Matrix;
  private readonly states: Matrix;
  /** The input of each convolution, then of the output layer. */
  private readonly levels: Matrix[];
  private readonly levelGradient: Matrix;
  private readonly spare: Matrix;
  private readonly work: Matrix;
  /** The last forward pass's dropout, for the backward pass to repeat. */
  private dropped = { rate: 0, seeds: [0, 0] };

  constructor(
    readonly pool: ThreadPool,
    { shape, weights }: NetworkData,
  ) {
    const { heap } = pool;
    const layout = layoutOf(shape);
    this.shape = shape;
    this.kernels = heap.kernels;
    this.batch = new Batch(heap);
    this.weights = heap.copy(weights);
    this.gradients = heap.floats(layout.size);

    const space: Workspace = { pool, weights: this.weights, gradients: this.gradients, scratch: heap.floats(0) };
    const layer = (place: LayerShape): Layer => this.layers[this.layers.push(new Layer(space, place)) - 1];
    const matrix = (group: Matrix[], columns: number): Matrix => group[group.push(new Matrix(heap, columns)) - 1];
    const level = (): Matrix => matrix(this.byRow, 2 * shape.hidden);
    if (shape.inputs > 0) this.projection = layer(layout.projection);
    this.gateLayer = layer(layout.gates);
    this.recurrent = layout.recurrent.map(layer);
    this.convolutions = layout.convolutions.map((place) => ({ layer: layer(place), sums: level() }));
    this.output = layer(layout.output);

    this.inputs = matrix(this.byWord, padded(shape.inputs));
    this.embedded = matrix(this.byWord, shape.width);
    this.embeddedGradient = matrix(this.byWord, shape.width);
    this.projected = matrix(this.byWord, 8 * shape.hidden);
    this.gates = matrix(this.byRow, 8 * shape.hidden);
    this.scores = matrix(this.byRow, padded(shape.tags));
    [this.cells, this.states, this.levelGradient, this.spare] = [level(), level(), level(), level()];
    this.levels = Array.from({ length: shape.convolutions + 1 }, level);
    this.work = new Matrix(heap, LSTM_WORK * shape.hidden);
    this.pack();
  }

  get data(): NetworkData {
    return { shape: this.shape, weights: this.weights.view.slice() };
  }

  /** Must follow any change to the weights. */
  pack(): void {
    for (const layer of this.layers) layer.pack();
  }

  /** Makes room for a batch (see Batch.arrange), and clears `inputs` and `embedded`. */
  arrange(lengths: readonly number[], words: number, slots?: readonly number[]): void {
    const { batch } = this;
    batch.arrange(lengths, words, slots);
    for (const matrix of this.byWord) matrix.reserve(batch.words);
    for (const matrix of this.byRow) matrix.reserve(batch.rows);
    this.work.reserve(padded(lengths.length) / 2);
    for (const matrix of [this.inputs, this.embedded]) matrix.view.fill(0, 0, batch.words * matrix.columns);
  }

  /** Adds the projection of `inputs` to `embedded`. */
  embed(): void {
    if (!this.projection) return;
    const { embedded, embeddedGradient: projected, batch } = this;
    this.projection.forward(this.inputs, projected, batch.words);
    this.kernels.combine(embedded.address, 1, embedded.address, 1, projected.address, batch.words * embedded.columns);
  }

  forward(dropout?: Dropout): void {
    const { batch, levels, kernels } = this;
    const { rows, words } = batch;
    const seed = (): number => (dropout ? Math.floor(dropout.random() * 2 ** 31) : 0);
    this.dropped = { rate: dropout?.rate ?? 0, seeds: [seed(), seed()] };

    this.embed();
    this.drop(0, this.embedded, this.embedded, words);
    this.gateLayer.forward(this.embedded, this.projected, words);
    this.clearGaps(this.cells, this.states);
    this.pool.run(
      "lstmForward",
      this.lstmCalls("panels").map(({ side, column, common }) => [
        ...common,
        this.states.addressOf(0, column),
        this.recurrent[side].bias,
        this.projected.addressOf(0, 4 * column),
        batch.slots.address,
      ]),
    );
    this.drop(1, levels[0], this.states, rows);
    for (const [depth, { layer, sums }] of this.convolutions.entries()) {
      layer.forward(levels[depth], sums, rows);
      this.clearGaps(sums);
      kernels.addRectified(levels[depth + 1].address, levels[depth].address, sums.address, rows * sums.columns);
    }
    this.output.forward(levels[levels.length - 1], this.scores, rows);
  }

  /** Sets `gradients` and `embeddedGradient`. */
  backward(): void {
    const { batch, levels, levelGradient: gradient, spare, gates, projected, kernels } = this;
    const { rows, words } = batch;
    const length = rows * gradient.columns;

    this.clearGaps(this.scores, gates);
    this.output.backward(levels[levels.length - 1], this.scores, rows, gradient);
    for (const [depth, { layer, sums }] of [...this.convolutions.entries()].reverse()) {
      kernels.rectifiedGradient(sums.address, gradient.address, length);
      layer.backward(levels[depth], sums, rows, spare);
      kernels.combine(gradient.address, 1, gradient.address, 1, spare.address, length);
    }
    this.drop(1, gradient, gradient, rows);
    for (const layer of this.recurrent) layer.packReversed();
    this.pool.run(
      "lstmBackward",
      this.lstmCalls("reversed").map(({ column, common }) => [...common, gradient.addressOf(0, column)]),
    );
    for (const [side, layer] of this.recurrent.entries()) {
      const column = side * this.shape.hidden;
      layer.backward(this.states.from(side ? 1 : -1, column), gates.from(0, 4 * column), rows);
    }
    projected.view.fill(0, 0, words * projected.columns);
    kernels.addBySlot(projected.address, gates.address, gates.stride, batch.slots.address, rows);
    this.gateLayer.backward(this.embedded, projected, words, this.embeddedGradient);
    this.drop(0, this.embeddedGradient, this.embeddedGradient, words);
    this.projection?.backward(this.inputs, this.embeddedGradient, words);
  }

  private drop(place: 0 | 1, out: Matrix, source: Matrix, rows: number): void {
    this.kernels.dropOut(out.address, source.address, rows * out.columns, this.dropped.rate, this.dropped.seeds[place]);
  }

  private clearGaps(...matrices: Matrix[]): void {
    const { slots, rows } = this.batch;
    for (const { address, stride } of matrices) this.kernels.clearGaps(address, stride, slots.address, rows);
  }

  /** The arguments that both LSTM kernels begin with, for each direction of each four posts. */
  private lstmCalls(matrix: "panels" | "reversed"): { side: number; column: number; common: LstmArguments }[] {
    const { hidden } = this.shape;
    const calls = [];
    for (let post = 0; post < this.batch.lengths.length; post += 4) {
      for (const [side, layer] of this.recurrent.entries()) {
        const column = side * hidden;
        const common: LstmArguments = [
          this.batch.posts.addressOf(2 * post),
          side,
          hidden,
          layer[matrix],
          this.gates.addressOf(0, 4 * column),
          this.cells.addressOf(0, column),
          this.work.addressOf(calls.length),
        ];
        calls.push({ side, column, common });
      }
    }
    return calls;
  }
}
