import * as z from "zod";
import { refuseUnused, threadsOption } from "../../core/options.ts";

const address = z.url({ protocol: /^rediss?$/, error: "expected an address such as redis://127.0.0.1:6379" });

export const runnerOptions = z.strictObject({
  threads: threadsOption,
  queue: address.optional().describe("hand the work to `mixtag worker` processes through Valkey or Redis (redis://…)"),
  queueWait: z
    .number()
    .positive()
    .optional()
    .describe("seconds to wait while the queue has no server or no workers (default: 120)"),
});

export type RunnerOptions = z.input<typeof runnerOptions>;

/** `threads` is left alone for a job that `alsoRunsHere`. */
export function checkRunnerOptions({ threads, queue, queueWait }: RunnerOptions, alsoRunsHere = false): void {
  if (!queue) refuseUnused({ queueWait }, "without --queue");
  else if (!alsoRunsHere) refuseUnused({ threads }, "with --queue", "Give it to each `mixtag worker`.");
}

export const workerOptions = z.strictObject({
  queue: address.describe("the Valkey or Redis server to take jobs from (redis://…; default: $MIXTAG_QUEUE)"),
  threads: threadsOption,
  lease: z.number().min(1).max(3600).default(15).describe("seconds of silence after which other workers take its jobs"),
});

export type WorkerOptions = z.input<typeof workerOptions>;
