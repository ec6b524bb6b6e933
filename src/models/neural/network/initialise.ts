import { seededRandom } from "../../../core/util/random.ts";
import { biasOf, type LayerShape, layoutOf, type NetworkData, type Shape } from "./shape.ts";

/** Random weights that keep the signal's size from layer to layer. */
export function initialNetwork(shape: Shape, seed: number): NetworkData {
  const layout = layoutOf(shape);
  const weights = new Float32Array(layout.size);
  const random = seededRandom(seed);
  const fill = (layer: LayerShape, gain: number): void => {
    const reach = gain * Math.sqrt(3 / (layer.taps * layer.inputs));
    for (let at = layer.offset; at < biasOf(layer); at++) weights[at] = (2 * random() - 1) * reach;
  };
  fill(layout.projection, 1);
  fill(layout.gates, 0.7);
  for (const layer of [...layout.recurrent, ...layout.convolutions, layout.output]) fill(layer, 0.7);
  // Most tokens are outside any entity, so the score of O starts high.
  weights[biasOf(layout.output)] = 3;
  return { shape, weights };
}
