import { type Matrix, selectRows } from "../../../core/matrix/matrix.ts";
import { PointTable } from "../../../core/matrix/panels.ts";
import { Heap } from "../../../core/wasm/heap.ts";
import type { Algorithm } from "./algorithm.ts";

interface Memory {
  points: Matrix;
  labels: Int32Array;
  classWeights: Float64Array;
  neighbours: number;
}

/** Among equally near rows, the earliest are the ones that vote. */
export const nearestNeighbours: Algorithm<Memory> = {
  fit(samples, { neighbours }) {
    // Later copies of a row can never be among the nearest.
    const copies = new Int32Array(samples.rows);
    const kept = samples.sampleOfRow.filter((sample) => copies[sample]++ < neighbours);
    return {
      points: selectRows(samples, kept),
      labels: kept.map((sample) => samples.labels[sample]),
      classWeights: samples.classWeights,
      neighbours: Math.min(neighbours, kept.length),
    };
  },

  open({ points, labels, classWeights, neighbours }, classes) {
    const heap = new Heap();
    const { crossDistances, nextBelow } = heap.kernels;
    const table = new PointTable(heap, points, crossDistances);
    const distances = table.results.view;
    /** The nearest so far, in order. */
    const nearest = new Float32Array(neighbours);
    const voters = new Int32Array(neighbours);
    const last = neighbours - 1;

    return (rows) => {
      const votes = new Float64Array(rows.rows * classes);
      table.each(rows, (row, start) => {
        const address = table.results.addressOf(start);
        nearest.fill(Number.POSITIVE_INFINITY);
        for (let point = 0; point < points.rows; point = nextBelow(address, point + 1, points.rows, nearest[last])) {
          const distance = distances[start + point];
          let place = last;
          for (; place > 0 && nearest[place - 1] > distance; place--) {
            nearest[place] = nearest[place - 1];
            voters[place] = voters[place - 1];
          }
          nearest[place] = distance;
          voters[place] = labels[point];
        }
        for (const label of voters) votes[row * classes + label] += classWeights[label];
      });
      return votes;
    };
  },
};
