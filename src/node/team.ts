import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { Heap } from "../wasm/heap.ts";
import { soloTeam, type Team } from "../wasm/team.ts";
import { packageFile } from "./package-files.ts";
import { Board, MOST_CALLS } from "./team-board.ts";

/** Kernel calls are short and bound by memory, so further threads only wait. */
const MOST_USEFUL_THREADS = 8;

/** The caller and `threads - 1` helpers on one shared heap. Work begins at once; helpers join as they start. */
export function threadedTeam(threads = Math.min(availableParallelism(), MOST_USEFUL_THREADS)): Team {
  if (threads === 1) return soloTeam();
  const heap = new Heap(true);
  const kernels = heap.kernels<Record<string, (...values: number[]) => number>>();
  const board = new Board(kernels);
  const workerData = { module: heap.module, memory: heap.memory, buffer: board.buffer };
  const helpers = Array.from(
    { length: threads - 1 },
    () => new Worker(packageFile("dist/team-thread.js"), { workerData, execArgv: [] }),
  );
  for (const helper of helpers) helper.unref();
  return {
    heap,
    threads,
    run(kernel, calls) {
      if (calls.length === 1) return [kernels[kernel](...calls[0])];
      const results: number[] = [];
      for (let from = 0; from < calls.length; from += MOST_CALLS)
        results.push(...board.run(kernel, calls.slice(from, from + MOST_CALLS)));
      return results;
    },
    close() {
      for (const helper of helpers) void helper.terminate();
    },
  };
}
