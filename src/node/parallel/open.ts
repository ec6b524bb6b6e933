import { MixtagError } from "../../core/errors.ts";
import { type Control, parseWith } from "../../core/options.ts";
import { type RunnerOptions, runnerOptions, type WorkerOptions, workerOptions } from "./options.ts";
import type { QueueWorker } from "./queue/worker.ts";
import type { Runner } from "./runner.ts";

function explainMissingPeer(error: NodeJS.ErrnoException): never {
  if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
  throw new MixtagError("resource", "A queue needs two more packages.", "Run `npm install bullmq ioredis`.");
}

/** A runner on this machine's threads, or on the workers of `queue`. Other fields of `options` are ignored. */
export async function openRunner(options: RunnerOptions = {}, control: Control = {}): Promise<Runner> {
  const { threads, queue, queueWait = 120 } = parseWith(runnerOptions.strip(), options);
  if (!queue) return new (await import("./threads.ts")).ThreadRunner(threads);
  const { QueueRunner } = await import("./queue/runner.ts").catch(explainMissingPeer);
  return QueueRunner.open(queue, queueWait, control);
}

/** Takes jobs from a queue until closed. */
export async function worker(options: WorkerOptions, control: Control = {}): Promise<QueueWorker> {
  const settings = parseWith(workerOptions, options);
  const { startWorker } = await import("./queue/worker.ts").catch(explainMissingPeer);
  return startWorker(settings, control);
}
