import { panelled } from "../../../core/matrix/panels.ts";
import type { Block, Heap } from "../../../core/wasm/heap.ts";

const RISES = 1;
const FALLS = 2;
export const FREE = RISES | FALLS;
const BUCKETS = 256;
/** The most of a working set that is carried over from the last one. */
const KEPT_SHARE = 0.75;

/** Which ways a coefficient can move: it lies between 0 and its bound, which may be negative. */
export function freedom(value: number, bound: number): number {
  return (+(value < bound) | +(value < 0)) * RISES + (+(value > bound) | +(value > 0)) * FALLS;
}

/** One working set of the SVM solver, with the choice of the smaller one below it. */
export class Level {
  count = 0;
  readonly members: Block<Int32Array>;
  readonly panels: Block<Float32Array>;
  readonly gradient: Block<Float32Array>;
  readonly coefficients: Block<Float64Array>;
  readonly bounds: Block<Float64Array>;
  /** Where each member stands in the level above. */
  readonly places: Int32Array;
  /** The two ends of the gap. */
  top = Number.NaN;
  bottom = Number.NaN;
  private readonly ways: Uint8Array;
  private readonly buckets: Int32Array;
  private readonly quotas = new Int32Array(2 * BUCKETS + 1);

  constructor(heap: Heap, capacity: number, dimensions: number) {
    const room = panelled(capacity);
    this.members = heap.integers(room);
    this.panels = heap.floats(room * dimensions);
    this.gradient = heap.floats(room);
    this.coefficients = heap.allocate<Float64Array>(Float64Array, room);
    this.bounds = heap.allocate<Float64Array>(Float64Array, room);
    this.places = new Int32Array(room);
    this.ways = new Uint8Array(room);
    this.buckets = new Int32Array(room);
  }

  measureGap(): number {
    const { count, ways } = this;
    const gradient = this.gradient.view;
    const coefficients = this.coefficients.view;
    const bounds = this.bounds.view;
    let top = Number.NEGATIVE_INFINITY;
    let bottom = Number.POSITIVE_INFINITY;
    for (let at = 0; at < count; at++) {
      const open = freedom(coefficients[at], bounds[at]);
      ways[at] = open;
      if (open & +(gradient[at] > top)) top = gradient[at];
      if ((open >> 1) & +(gradient[at] < bottom)) bottom = gradient[at];
    }
    this.top = top;
    this.bottom = bottom;
    return top - bottom;
  }

  /** After `measureGap`, refills `subset`: the free points that it had, then the points nearest each end of the gap. */
  handDown(subset: Level, size: number): void {
    const { ways, buckets, quotas } = this;
    const { places } = subset;
    let count = 0;
    for (let at = subset.count - 1; at >= 0 && count < size * KEPT_SHARE; at--) {
      if (ways[places[at]] !== FREE) continue;
      ways[places[at]] = 0;
      buckets[count++] = at;
    }
    for (let at = 0; at < count; at++) places[at] = places[buckets[count - 1 - at]];
    this.shareOut((size - count) >> 1);
    for (let place = 0; place < this.count; place++) {
      if (quotas[buckets[place]] === 0) continue;
      quotas[buckets[place]]--;
      places[count++] = place;
    }
    subset.count = count;
    for (const field of ["members", "gradient"] as const) gather(subset[field].view, this[field].view, places, count);
    for (const field of ["coefficients", "bounds"] as const)
      gather(subset[field].view, this[field].view, places, count);
  }

  /**
   * Buckets the points by distance from the end of the gap that they can move away from, rising ones first, and gives
   * the nearest buckets of each end quotas that add up to `wanted`. Points past the far end can do no good: they get none.
   */
  private shareOut(wanted: number): void {
    const { count, top, bottom, ways, buckets, quotas } = this;
    const gradient = this.gradient.view;
    const scale = (BUCKETS - 1) / (top - bottom);
    const middle = (top + bottom) / 2;
    quotas.fill(0);
    for (let at = 0; at < count; at++) {
      const value = gradient[at];
      const falls = +(ways[at] === FALLS) | ((ways[at] >> 1) & +(value < middle));
      const distance = Math.abs(value - top + falls * (top - bottom)) * scale;
      const useful = +(distance < BUCKETS) & +(ways[at] > 0);
      const bucket = useful * (1 + falls * BUCKETS + (distance | 0));
      buckets[at] = bucket;
      quotas[bucket]++;
    }
    quotas[0] = 0;
    for (const start of [1, 1 + BUCKETS]) {
      for (let bucket = start, left = wanted; bucket < start + BUCKETS; bucket++) {
        quotas[bucket] = Math.min(quotas[bucket], left);
        left -= quotas[bucket];
      }
    }
  }
}

function gather(to: { [index: number]: number }, from: ArrayLike<number>, places: Int32Array, count: number): void {
  for (let at = 0; at < count; at++) to[at] = from[places[at]];
}
