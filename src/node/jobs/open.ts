import { type Control, parseWith } from "../../options.ts";
import { type RunnerOptions, runnerOptions } from "./options.ts";
import type { Runner } from "./runner.ts";

/** A runner on this machine's threads, or on the workers of `queue`. */
export async function openRunner(options: RunnerOptions = {}, _control: Control = {}): Promise<Runner> {
  const { threads } = parseWith(runnerOptions, { threads: options.threads, queue: options.queue });
  return new (await import("./threads.ts")).ThreadRunner(threads);
}
