import { type Block, type Heap, padded } from "../../../core/wasm/heap.ts";
import type { Kernels } from "../../../core/wasm/kernels.ts";
import { biasOf, type LayerShape, layoutOf } from "../network/shape.ts";
import type { HeadData } from "./data.ts";

/** The integer that stands for an activation of 1 (kernels/quantised.ts). */
const UNIT = 1024;

/** The network in 16-bit integers, a post at a time. Its first layer runs once for each word, not for each token. */
export class IntegerNetwork {
  /** Where a word's row is summed before `project`, which leaves it empty. */
  readonly row: Block<Float32Array>;
  private readonly kernels: Kernels;
  private readonly levelWidth: number;
  private readonly scoreWidth: number;
  /** Each layer is the address of an IntegerLayer. */
  private readonly gates: number;
  private readonly recurrent: number[];
  private readonly convolutions: number[];
  private readonly output: number;
  private readonly exit?: number;
  /** The biases of the gates and of the recurrent layers together. */
  private readonly gateBias: number;
  private readonly work: number;
  /** The gates' inputs for each slot. */
  private projected: Block<Int16Array>;
  /** For each token, the address of what its context adds to the gates' inputs, or 0. */
  private addends: Block<Int32Array>;
  private readonly projectedContexts = new Map<number, number>();
  private readonly zeros: number;
  /** A row for each token, between two rows of zeros. */
  private level: Block<Int16Array>;
  /** Addresses of work space with a row for each token. */
  private spare = { sums: 0, exits: 0, windows: 0, centres: 0, scores: 0 };

  /** `fillContext` adds the rows of a context (see context.ts) to `row`. */
  constructor(
    private readonly heap: Heap,
    { network: { shape, weights }, exit }: Pick<HeadData, "network" | "exit">,
    private readonly fillContext?: (context: number) => void,
  ) {
    const layout = layoutOf(shape);
    const floats = heap.copy(weights);
    this.kernels = heap.kernels;
    const quantise = (layer: LayerShape, source = floats): number => {
      const { offset, taps, inputs, outputs } = layer;
      const panels = heap.allocate(Int16Array, taps * inputs * (outputs + 4));
      const bias = source.addressOf(biasOf(layer));
      const { address } = heap.copy(Int32Array.of(panels.address, bias, taps * inputs, outputs, 0));
      this.kernels.quantiseLayer(address, source.addressOf(offset));
      return address;
    };
    this.gates = quantise(layout.gates);
    this.recurrent = layout.recurrent.map((layer) => quantise(layer));
    this.convolutions = layout.convolutions.map((layer) => quantise(layer));
    this.output = quantise(layout.output);
    if (exit) this.exit = quantise({ offset: 0, taps: 1, inputs: exit.length - 1, outputs: 1 }, heap.copy(exit));
    const gateBias = layout.recurrent.flatMap((layer, side) =>
      Array.from(
        { length: layer.outputs },
        (_, at) => weights[biasOf(layer) + at] + weights[biasOf(layout.gates) + side * layer.outputs + at],
      ),
    );
    this.gateBias = heap.copy(Float32Array.from(gateBias)).address;
    this.kernels.toActivations(this.gateBias, this.gateBias, gateBias.length);
    this.levelWidth = 2 * shape.hidden;
    this.scoreWidth = padded(shape.tags);
    this.row = heap.floats(shape.width);
    this.work = heap.floats(8 * shape.hidden).address;
    this.projected = heap.allocate<Int16Array>(Int16Array, 0);
    this.level = heap.allocate<Int16Array>(Int16Array, 0);
    this.addends = heap.integers(0);
    this.zeros = heap.floats(4 * shape.hidden).address;
  }

  /** Makes room for this many words. */
  reserve(words: number): void {
    this.projected = this.heap.grown(this.projected, words * 4 * this.levelWidth);
  }

  /** Keeps the projection of `row` under a slot. */
  project(slot: number): void {
    const out = this.projected.addressOf(slot * 4 * this.levelWidth);
    this.kernels.projectRow(out, this.gateBias, this.row.address, this.gates);
  }

  /** Runs the LSTM over a post of projected words. */
  read(slots: Block<Int32Array>, length: number, contexts?: Int32Array): void {
    const { kernels, levelWidth: width } = this;
    if (length >= this.addends.length) this.makeRoom(2 * length + 64);
    for (let token = 0, addends = this.addends.view; contexts && token < length; token++) {
      const addend = contexts[token] && this.projectedContext(contexts[token]);
      // Projecting a new context may grow the heap.
      if (addend !== 0) addends = this.addends.view;
      addends[token] = addend;
    }
    for (let side = 0; side < 2; side++) {
      kernels.integerLstm(
        this.level.addressOf(width),
        this.projected.address,
        slots.address,
        this.addends.address,
        length,
        side,
        this.recurrent[side],
        this.work,
      );
    }
  }

  /** What `read` has just made of a post: [tokens × 2·hidden], between -1 and 1. */
  states(length: number): Float32Array {
    const { level, levelWidth: width } = this;
    return new Float32Array(level.view.subarray(width, (length + 1) * width)).map((value) => value / UNIT);
  }

  /** The address of the scores of the post that `read` has just read. It overwrites the states. */
  score(length: number): number {
    const { kernels, levelWidth: width, exit } = this;
    const { sums, exits, windows, centres, scores } = this.spare;
    const level = this.level.addressOf(width);
    if (exit === undefined) {
      this.convolve(level, this.level.address, 2 * width, length);
      return sums;
    }
    this.convolve(centres, windows, 6 * width, kernels.gatherUnsure(windows, centres, level, exit, exits, length));
    kernels.scatterScores(scores, sums, 4 * this.scoreWidth, exits, length);
    return scores;
  }

  /** Writes to `sums` the scores of some rows, whose windows of three tokens are `stride` bytes apart. */
  private convolve(rows: number, windows: number, stride: number, count: number): void {
    const { kernels, levelWidth: width } = this;
    const { sums } = this.spare;
    for (let layer = 0; layer < this.convolutions.length; layer++) {
      kernels.integerProduct(sums, windows, stride, count, this.convolutions[layer]);
      kernels.addRectifiedIntegers(rows, sums, count * width);
    }
    kernels.integerProduct(sums, rows, 2 * width, count, this.output);
  }

  private makeRoom(tokens: number): void {
    const { heap, levelWidth: width, scoreWidth } = this;
    const rows = (floats: number): number => heap.floats(padded(tokens) * floats).address;
    this.addends = heap.integers(tokens);
    this.level = heap.allocate<Int16Array>(Int16Array, (tokens + 5) * width);
    this.spare = {
      sums: rows(Math.max(width, scoreWidth)),
      exits: rows(1),
      windows: rows((3 * width) / 2),
      centres: rows(width / 2),
      scores: rows(scoreWidth),
    };
  }

  /** The first layer is linear, so a context is projected once and added to any word. A model's lists allow only so many. */
  private projectedContext(context: number): number {
    let address = this.projectedContexts.get(context);
    if (address === undefined) {
      address = this.heap.allocate(Int16Array, 4 * this.levelWidth).address;
      this.fillContext?.(context);
      this.kernels.projectRow(address, this.zeros, this.row.address, this.gates);
      this.projectedContexts.set(context, address);
    }
    return address;
  }
}
