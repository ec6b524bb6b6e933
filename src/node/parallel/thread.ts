// The entry point of a job thread.
import type { MessagePort } from "node:worker_threads";
import { MixtagError } from "../../core/errors.ts";
import type { Progress } from "../../core/options.ts";
import { failureOf, type JobContext, MOST_OPEN, type Outcome } from "./jobs/job.ts";
import { JOBS, type JobName } from "./jobs/registry.ts";

export interface Task {
  name: JobName;
  input: unknown;
  blobs: Map<string, SharedArrayBuffer>;
  /** Takes progress, and warnings as strings. */
  reports?: MessagePort;
}

/** By hash, the least recently used first. */
const opened = new Map<string, Promise<unknown>>();

function contextFor({ blobs, reports }: Task): JobContext {
  const report = reports && ((news: Progress | string): void => reports.postMessage(news));
  return {
    control: { onProgress: report, onWarning: report },
    async open<Value>(hash: string, make: (bytes: Uint8Array) => Value | Promise<Value>): Promise<Value> {
      const blob = blobs.get(hash);
      if (!blob) throw new Error(`The blob ${hash} was not shared.`);
      const value = opened.get(hash) ?? Promise.resolve(make(new Uint8Array(blob)));
      opened.delete(hash);
      opened.set(hash, value);
      if (opened.size > MOST_OPEN) opened.delete(opened.keys().next().value as string);
      return (value as Promise<Value>).catch((error) => {
        opened.delete(hash);
        throw error;
      });
    },
  };
}

const loaded: Partial<Record<JobName, { run(input: never, context: JobContext): unknown }>> = {};

export default async function runTask(task: Task): Promise<Outcome> {
  const { name, input, reports } = task;
  try {
    if (!Object.hasOwn(JOBS, name)) {
      throw new MixtagError("failure", `This worker has no job "${name}".`, "Run the same mixtag on every machine.");
    }
    loaded[name] ??= await JOBS[name]();
    return { output: await loaded[name].run(input as never, contextFor(task)) };
  } catch (error) {
    return { failure: failureOf(error) };
  } finally {
    reports?.close();
  }
}
