import { padded } from "../../../core/wasm/heap.ts";

/** inputs → projection → bidirectional LSTM → residual convolutions over three tokens → a score for each tag. */
export interface Shape {
  /** Dense inputs for each word; 0 if its row is given whole. */
  inputs: number;
  /** Of a word's row. */
  width: number;
  /** LSTM units in each direction. */
  hidden: number;
  convolutions: number;
  tags: number;
}

/** A layer's place among the weights: `taps × inputs` rows of `outputs`, then a row of biases. */
export interface LayerShape {
  offset: number;
  taps: 1 | 3;
  inputs: number;
  outputs: number;
}

export interface Layout {
  projection: LayerShape;
  /** From a word's row to the four gates of both directions. */
  gates: LayerShape;
  recurrent: LayerShape[];
  convolutions: LayerShape[];
  output: LayerShape;
  /** The number of weights. */
  size: number;
}

export const sizeOf = ({ taps, inputs, outputs }: LayerShape): number => (taps * inputs + 1) * outputs;

export const biasOf = (layer: LayerShape): number => layer.offset + sizeOf(layer) - layer.outputs;

export function layoutOf({ inputs, width, hidden, convolutions, tags }: Shape): Layout {
  let size = 0;
  const layer = (from: number, to: number, taps: 1 | 3 = 1): LayerShape => {
    const shape = { offset: size, taps, inputs: padded(from), outputs: padded(to) };
    size += sizeOf(shape);
    return shape;
  };
  return {
    projection: layer(inputs, inputs > 0 ? width : 0),
    gates: layer(width, 8 * hidden),
    recurrent: [layer(hidden, 4 * hidden), layer(hidden, 4 * hidden)],
    convolutions: Array.from({ length: convolutions }, () => layer(2 * hidden, 2 * hidden, 3)),
    output: layer(2 * hidden, tags),
    size,
  };
}

/** A trained network, as a model file holds it. */
export interface NetworkData {
  shape: Shape;
  weights: Float32Array;
}
