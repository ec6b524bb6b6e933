import { type LayerShape, layoutOf, type NetworkData } from "../../src/models/neural/network/shape.ts";

const squash = (x: number): number => (Math.abs(x) > 2 ? Math.sign(x) : x - (x * Math.abs(x)) / 4);
const gate = (x: number): number => (1 + squash(x / 2)) / 2;
const add = (a: number[], b: number[]): number[] => a.map((value, at) => value + b[at]);

/** One post's scores, straight from the definition. Each token has a row, and dense inputs if the network takes them. */
export function naiveScores({ shape, weights }: NetworkData, rows: number[][], inputs?: number[][]): number[][] {
  const layout = layoutOf(shape);
  const { hidden } = shape;
  const apply = ({ offset, outputs }: LayerShape, x: number[]): number[] =>
    Array.from({ length: outputs }, (_, to) =>
      [...x, 1].reduce((sum, value, from) => sum + value * weights[offset + from * outputs + to], 0),
    );
  const projected = rows.map((row, t) =>
    apply(layout.gates, inputs ? add(row, apply(layout.projection, inputs[t])) : row),
  );

  const [rightward, leftward] = layout.recurrent.map((layer, side) => {
    let cell: number[] = new Array(hidden).fill(0);
    let state = cell;
    const states = (side ? projected.toReversed() : projected).map((word) => {
      const z = add(apply(layer, state), word.slice(4 * hidden * side));
      cell = cell.map((c, unit) => gate(z[hidden + unit]) * c + gate(z[unit]) * squash(z[3 * hidden + unit]));
      state = cell.map((c, unit) => gate(z[2 * hidden + unit]) * squash(c));
      return state;
    });
    return side ? states.toReversed() : states;
  });

  let level = rightward.map((state, t) => [...state, ...leftward[t]]);
  const zeros: number[] = new Array(2 * hidden).fill(0);
  for (const layer of layout.convolutions) {
    level = level.map((row, t, all) => {
      const sums = apply(layer, [...(all[t - 1] ?? zeros), ...row, ...(all[t + 1] ?? zeros)]);
      return add(
        row,
        sums.map((sum) => Math.max(sum, 0)),
      );
    });
  }
  return level.map((row) => apply(layout.output, row));
}
