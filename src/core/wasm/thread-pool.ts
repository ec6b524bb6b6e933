import { Heap } from "./heap.ts";
import { callKernel, type KernelCall, type KernelName } from "./kernels.ts";

/** A heap and the threads that work on it. */
export interface ThreadPool {
  readonly heap: Heap;
  readonly threads: number;
  /**
   * Calls a kernel once for each list of arguments, in any order and on any thread, and returns the results in order.
   * Calls must write to separate memory. Cut work by its size, not by `threads`, and results never depend on the pool.
   */
  run<Name extends KernelName>(kernel: Name, calls: readonly KernelCall<Name>[]): number[];
  close(): void;
}

export function singleThreadPool(): ThreadPool {
  const heap = new Heap();
  return {
    heap,
    threads: 1,
    run: (kernel, calls) => calls.map((call) => callKernel(heap.kernels, kernel, call)),
    close() {},
  };
}
