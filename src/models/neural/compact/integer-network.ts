import { type Block, type Heap, padded } from "../../../core/wasm/heap.ts";
import type { Kernels } from "../../../core/wasm/kernels.ts";
import { biasOf, type LayerShape, layoutOf, type NetworkData } from "../network/shape.ts";

/** The network in 16-bit integers, a post at a time. Its first layer runs once for each word, not for each token. */
export class IntegerNetwork {
  /** Where a word's row is put before `project`. */
  readonly row: Block<Float32Array>;
  private readonly kernels: Kernels;
  private readonly levelWidth: number;
  private readonly sumWidth: number;
  /** Each layer is the address of an IntegerLayer. */
  private readonly gates: number;
  private readonly recurrent: number[];
  private readonly convolutions: number[];
  private readonly output: number;
  /** The biases of the gates and of the recurrent layers together. */
  private readonly gateBias: number;
  private readonly work: number;
  /** The gates' inputs for each slot. */
  private projected: Block<Int16Array>;
  private slots: Block<Int32Array>;
  /** For each token, the address of what its context adds to the gates' inputs, or 0. */
  private addends: Block<Int32Array>;
  private readonly projectedContexts = new Map<number, number>();
  private readonly zeros: number;
  private level: Block<Int16Array>;
  private sums: Block<Float32Array>;

  /** `fillContext` adds the rows of a context (see context.ts) to an empty row. */
  constructor(
    private readonly heap: Heap,
    { shape, weights }: NetworkData,
    private readonly fillContext?: (context: number, row: Float32Array) => void,
  ) {
    const layout = layoutOf(shape);
    const floats = heap.copy(weights);
    this.kernels = heap.kernels;
    const quantise = (layer: LayerShape): number => {
      const { offset, taps, inputs, outputs } = layer;
      const panels = heap.allocate(Int16Array, taps * inputs * (outputs + 4));
      const bias = floats.addressOf(biasOf(layer));
      const { address } = heap.copy(Int32Array.of(panels.address, bias, taps * inputs, outputs, 0));
      this.kernels.quantiseLayer(address, floats.addressOf(offset));
      return address;
    };
    this.gates = quantise(layout.gates);
    this.recurrent = layout.recurrent.map(quantise);
    this.convolutions = layout.convolutions.map(quantise);
    this.output = quantise(layout.output);
    const gateBias = layout.recurrent.flatMap((layer, side) =>
      Array.from(
        { length: layer.outputs },
        (_, at) => weights[biasOf(layer) + at] + weights[biasOf(layout.gates) + side * layer.outputs + at],
      ),
    );
    this.gateBias = heap.copy(Float32Array.from(gateBias)).address;
    this.kernels.toActivations(this.gateBias, this.gateBias, gateBias.length);
    this.levelWidth = 2 * shape.hidden;
    this.sumWidth = Math.max(this.levelWidth, padded(shape.tags));
    this.row = heap.floats(shape.width);
    this.work = heap.floats(8 * shape.hidden).address;
    this.projected = heap.allocate<Int16Array>(Int16Array, 0);
    this.level = heap.allocate<Int16Array>(Int16Array, 0);
    this.slots = heap.integers(0);
    this.addends = heap.integers(0);
    this.zeros = heap.floats(4 * shape.hidden).address;
    this.sums = heap.floats(0);
  }

  /** Makes room for this many words. Growing loses them all. */
  reserve(words: number): void {
    this.projected = this.heap.atLeast(this.projected, words * 4 * this.levelWidth);
  }

  /** Keeps the projection of `row` under a slot. */
  project(slot: number): void {
    this.projectRow(this.projected.addressOf(slot * 4 * this.levelWidth), this.gateBias);
  }

  /** The address of the scores for a post of projected words. */
  score(slots: Int32Array, length: number, contexts?: Int32Array): number {
    const { heap, kernels, levelWidth: width } = this;
    if (length >= this.slots.length) {
      this.slots = heap.integers(2 * length + 64);
      this.addends = heap.integers(this.slots.length);
      this.level = heap.allocate<Int16Array>(Int16Array, (this.slots.length + 5) * width);
      this.sums = heap.floats(padded(this.slots.length) * this.sumWidth);
    }
    for (let token = 0; contexts && token < length; token++) {
      // Projecting a new context may grow the heap, so the view is fetched after it.
      const addend = contexts[token] && this.projectedContext(contexts[token]);
      this.addends.view[token] = addend;
    }
    const held = this.slots.view;
    for (let token = 0; token < length; token++) held[token] = slots[token];
    this.level.view.fill(0, (length + 1) * width, (length + 2) * width);

    const level = this.level.addressOf(width);
    const sums = this.sums.address;
    for (let side = 0; side < 2; side++) {
      kernels.integerLstm(
        level,
        this.projected.address,
        this.slots.address,
        this.addends.address,
        length,
        side,
        this.recurrent[side],
        this.work,
      );
    }
    for (const layer of this.convolutions) {
      kernels.integerProduct(sums, this.level.address, 2 * width, length, layer);
      kernels.addRectifiedIntegers(level, sums, length * width);
    }
    kernels.integerProduct(sums, level, 2 * width, length, this.output);
    return sums;
  }

  private projectRow(out: number, start: number): void {
    const { address, length } = this.row;
    this.kernels.toActivations(address, address, length);
    this.kernels.rowProduct(out, start, address, this.gates);
  }

  /** The first layer is linear, so a context is projected once and added to any word. A model's lists allow only so many. */
  private projectedContext(context: number): number {
    let address = this.projectedContexts.get(context);
    if (address === undefined) {
      address = this.heap.allocate(Int16Array, 4 * this.levelWidth).address;
      this.fillContext?.(context, this.row.view.fill(0));
      this.projectRow(address, this.zeros);
      this.projectedContexts.set(context, address);
    }
    return address;
  }
}
