import { seededRandom, shuffle } from "../util/random.ts";
import { Heap } from "../wasm/heap.ts";
import type { Algorithm } from "./algorithm.ts";
import { type Matrix, selectRows } from "./matrix.ts";
import { type PanelKernels, PointTable } from "./panels.ts";

interface Memory {
  points: Matrix;
  labels: Int32Array;
  counts: Int32Array;
  classWeights: Float64Array;
  neighbours: number;
}

/** Samples tied for the last places share those votes, so the answer does not depend on the order of the rows. */
export const nearestNeighbours: Algorithm<Memory> = {
  fit(samples, { neighbours }) {
    // In random order, the distance to beat falls quickly and few points have to be looked at singly.
    const order = shuffle(
      samples.labels.map((_, index) => index),
      seededRandom(0),
    );
    return {
      points: selectRows(samples, order),
      labels: order.map((sample) => samples.labels[sample]),
      counts: order.map((sample) => samples.counts[sample]),
      classWeights: samples.classWeights,
      neighbours: Math.min(
        neighbours,
        samples.counts.reduce((sum, count) => sum + count),
      ),
    };
  },

  open({ points, labels, counts, classWeights, neighbours }, classes) {
    const heap = new Heap();
    const { crossDistances, nextWithin } = heap.kernels<PanelKernels>();
    const table = new PointTable(heap, points, crossDistances);
    const distances = table.results.view;
    /** The smallest distances so far, ascending, a sample's repeated by its count. */
    const nearest = new Float32Array(neighbours);
    const candidates = new Int32Array(points.rows);

    /** Fills `nearest`, and lists every point that was no farther than the last of them when it was met. */
    function search(start: number): number {
      const address = table.results.addressOf(start);
      let found = 0;
      nearest.fill(Number.POSITIVE_INFINITY);
      for (
        let point = 0;
        point < points.rows;
        point = nextWithin(address, point + 1, points.rows, nearest[neighbours - 1])
      ) {
        const distance = distances[start + point];
        candidates[found++] = point;
        for (let copies = counts[point]; copies > 0 && distance < nearest[neighbours - 1]; copies--) {
          let place = neighbours - 1;
          for (; place > 0 && nearest[place - 1] > distance; place--) nearest[place] = nearest[place - 1];
          nearest[place] = distance;
        }
      }
      return found;
    }

    return (rows) => {
      const votes = new Float64Array(rows.rows * classes);
      table.each(rows, (row, start) => {
        const found = search(start);
        const radius = nearest[neighbours - 1];
        let tied = 0;
        for (let at = 0; at < found; at++)
          if (distances[start + candidates[at]] === radius) tied += counts[candidates[at]];
        const share = (neighbours - nearest.indexOf(radius)) / tied;
        for (let at = 0; at < found; at++) {
          const point = candidates[at];
          const distance = distances[start + point];
          if (distance > radius) continue;
          votes[row * classes + labels[point]] +=
            counts[point] * classWeights[labels[point]] * (distance < radius ? 1 : share);
        }
      });
      return votes;
    };
  },
};
