import { type Control, parseWith } from "../../core/options.ts";
import { type RunnerOptions, runnerOptions, type WorkerOptions, workerOptions } from "./options.ts";
import type { QueueWorker } from "./queue/worker.ts";
import type { Runner } from "./runner.ts";

/** A runner on this machine's threads, or on the workers of `queue`. Other fields of `options` are ignored. */
export async function openRunner(options: RunnerOptions = {}, control: Control = {}): Promise<Runner> {
  const { threads, queue, queueWait = 120 } = parseWith(runnerOptions.strip(), options);
  if (!queue) return new (await import("./threads.ts")).ThreadRunner(threads);
  const { QueueRunner } = await import("./queue/runner.ts");
  return QueueRunner.open(queue, queueWait, control);
}

/** Takes jobs from a queue until closed. */
export async function worker(options: WorkerOptions, control: Control = {}): Promise<QueueWorker> {
  const settings = parseWith(workerOptions, options);
  const { startWorker } = await import("./queue/worker.ts");
  return startWorker(settings, control);
}
