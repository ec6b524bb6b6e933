// The shared memory through which a pool's threads take kernel calls. Tickets only count up, so a slow thread can
// never take a call of one round for a call of the next.
import type { KernelName, Kernels } from "../../core/wasm/kernels.ts";

const MOST_ARGUMENTS = 23;
export const MOST_CALLS = 1024;
const CALL_SIZE = MOST_ARGUMENTS + 1;
/** Times to poll a counter before sleeping on it: the next round usually comes within microseconds. */
const SPINS = 20_000;

/** Indices of the counters, a cache line apart where threads contend for them. */
const [TAKEN, ISSUED, FINISHED, KERNEL, FAILED] = [0, 16, 32, 48, 49];

export class TaskQueue {
  private readonly counters: Int32Array;
  /** For each call: its number of arguments, later overwritten by its result, then the arguments. */
  private readonly calls: Float64Array;
  private readonly names: string[];
  private readonly kernels: Kernels[KernelName][];

  constructor(
    kernels: Kernels,
    readonly buffer = new SharedArrayBuffer(256 + 8 * CALL_SIZE * MOST_CALLS),
  ) {
    this.counters = new Int32Array(buffer, 0, 64);
    this.calls = new Float64Array(buffer, 256);
    this.names = Object.keys(kernels);
    this.kernels = Object.values(kernels);
  }

  /** Issues up to MOST_CALLS calls, joins in, and returns their results. */
  run(kernel: KernelName, calls: readonly (readonly number[])[]): number[] {
    const { counters } = this;
    const first = counters[ISSUED];
    const placeOf = (index: number): number => ((first + index) % MOST_CALLS) * CALL_SIZE;
    for (const [index, call] of calls.entries()) {
      this.calls[placeOf(index)] = call.length;
      this.calls.set(call, placeOf(index) + 1);
    }
    counters[KERNEL] = this.names.indexOf(kernel);
    Atomics.store(counters, ISSUED, first + calls.length);
    Atomics.notify(counters, ISSUED);
    this.work();
    for (let done = first; done < first + calls.length; ) done = this.changed(FINISHED, done);
    if (counters[FAILED]) throw new Error(`The kernel ${kernel} failed.`);
    return calls.map((_, index) => this.calls[placeOf(index)]);
  }

  /** What a helper thread does until it is terminated. */
  serve(): never {
    for (let issued = 0; ; issued = this.changed(ISSUED, issued)) this.work();
  }

  private work(): void {
    const { counters, calls } = this;
    for (
      let ticket = Atomics.load(counters, TAKEN);
      ticket < Atomics.load(counters, ISSUED);
      ticket = Atomics.load(counters, TAKEN)
    ) {
      if (Atomics.compareExchange(counters, TAKEN, ticket, ticket + 1) !== ticket) continue;
      const place = (ticket % MOST_CALLS) * CALL_SIZE;
      try {
        const call = calls.subarray(place + 1, place + 1 + calls[place]);
        calls[place] = Reflect.apply(this.kernels[counters[KERNEL]], undefined, call) ?? 0;
      } catch {
        counters[FAILED] = 1;
      }
      if (Atomics.add(counters, FINISHED, 1) + 1 === Atomics.load(counters, ISSUED)) Atomics.notify(counters, FINISHED);
    }
  }

  /** Waits until a counter is no longer `from`, and returns it. */
  private changed(counter: number, from: number): number {
    for (let spin = 0; spin < SPINS && Atomics.load(this.counters, counter) === from; spin++);
    Atomics.wait(this.counters, counter, from);
    return Atomics.load(this.counters, counter);
  }
}
