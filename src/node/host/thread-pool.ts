import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { lazy } from "../../core/util/lazy.ts";
import { Heap } from "../../core/wasm/heap.ts";
import { callKernel, compileKernels } from "../../core/wasm/kernels.ts";
import { sharedMemory } from "../../core/wasm/shared-binary.ts";
import { singleThreadPool, type ThreadPool } from "../../core/wasm/thread-pool.ts";
import { packageFile } from "../io/package-files.ts";
import { MOST_CALLS, TaskQueue } from "./task-queue.ts";

/** Kernel calls are short and bound by memory, so further threads only wait. */
const MOST_USEFUL_THREADS = 8;

const sharedKernels = lazy(() => compileKernels(sharedMemory));

/** The caller and `threads - 1` helpers on one shared heap. Work begins at once; helpers join as they start. */
export function openThreadPool(threads = Math.min(availableParallelism(), MOST_USEFUL_THREADS)): ThreadPool {
  if (threads === 1) return singleThreadPool();
  const heap = new Heap(sharedKernels());
  const queue = new TaskQueue(heap.kernels);
  const workerData = { module: heap.module, memory: heap.memory, buffer: queue.buffer };
  const helpers = Array.from(
    { length: threads - 1 },
    () => new Worker(packageFile("dist/pool-thread.js"), { workerData, execArgv: [] }),
  );
  for (const helper of helpers) helper.unref();
  return {
    heap,
    threads,
    run(kernel, calls) {
      if (calls.length === 1) return [callKernel(heap.kernels, kernel, calls[0])];
      const results: number[] = [];
      for (let from = 0; from < calls.length; from += MOST_CALLS)
        results.push(...queue.run(kernel, calls.slice(from, from + MOST_CALLS)));
      return results;
    },
    close() {
      for (const helper of helpers) void helper.terminate();
    },
  };
}
