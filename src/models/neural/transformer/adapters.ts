import { MixtagError } from "../../../core/errors.ts";
import type { Matrix } from "../../../core/matrix/matrix.ts";
import type { Adapter } from "../../../core/model/classifier.ts";

/** `down` is [rank × in] and `up` [out × rank], with any LoRA scaling multiplied in. */
export type FloatAdapter = Record<keyof Adapter, Matrix>;
type Factor = Adapter["up"];

/** The rank component of each value of a factor, by its index. */
const componentsOf = (side: keyof Adapter, rank: number, length: number): ((at: number) => number) =>
  side === "up" ? (at) => at % rank : (at) => Math.floor((at * rank) / length);

function quantise(side: keyof Adapter, rank: number, { values }: Matrix): Factor {
  const component = componentsOf(side, rank, values.length);
  const scales = new Float32Array(rank);
  for (const [at, value] of values.entries()) {
    scales[component(at)] = Math.max(scales[component(at)], Math.abs(value) / 127);
  }
  return { codes: Int8Array.from(values, (value, at) => Math.round(value / (scales[component(at)] || 1))), scales };
}

/** The stored form of adapters: 8 bits a value, with a scale for each rank component. */
export function quantiseAdapters(adapters: Record<string, FloatAdapter>): Record<string, Adapter> {
  const entries = Object.entries(adapters).map(([name, { down, up }]) => {
    const whole = ({ rows, columns, values }: Matrix): boolean =>
      values.length === rows * columns && values.every(Number.isFinite);
    if (down.rows !== up.columns || !whole(down) || !whole(up)) {
      throw new MixtagError(
        "input",
        `The adapter "${name}" has a ${down.rows} × ${down.columns} down and a ${up.rows} × ${up.columns} up matrix.`,
        "Give [rank × in] and [out × rank] finite values.",
      );
    }
    return [name, { down: quantise("down", down.rows, down), up: quantise("up", down.rows, up) }];
  });
  return Object.fromEntries(entries);
}

export function dequantiseAdapter({ down, up }: Adapter): FloatAdapter {
  const rank = down.scales.length;
  const floats = (side: keyof Adapter, { codes, scales }: Factor): Float32Array => {
    const component = componentsOf(side, rank, codes.length);
    return new Float32Array(codes).map((code, at) => code * scales[component(at)]);
  };
  return {
    down: { rows: rank, columns: down.codes.length / rank, values: floats("down", down) },
    up: { rows: up.codes.length / rank, columns: rank, values: floats("up", up) },
  };
}
