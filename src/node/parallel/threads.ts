import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { Piscina } from "piscina";
import { layOutModel } from "../../core/model/file.ts";
import type { ModelData } from "../../core/model/model.ts";
import type { Control, Progress } from "../../core/options.ts";
import { contentHash } from "../io/content-hash.ts";
import { betweenNativeCalls } from "../io/native-calls.ts";
import { JOB_THREAD, packageFile } from "../io/package-files.ts";
import { errorOf, type Outcome } from "./jobs/job.ts";
import type { JobInput, JobName, JobOutput } from "./jobs/registry.ts";
import { Runner } from "./runner.ts";
import type { Task } from "./thread.ts";

/** A port whose messages reach `control`, and a function that delivers the last of them. */
function reportChannel({ onProgress, onWarning }: Control): [port: MessagePort, finish: () => void] {
  const { port1, port2 } = new MessageChannel();
  const deliver = (news: Progress | string): void =>
    typeof news === "string" ? onWarning?.(news) : onProgress?.(news);
  port1.on("message", deliver);
  const finish = (): void => {
    for (let next = receiveMessageOnPort(port1); next; next = receiveMessageOnPort(port1)) deliver(next.message);
    port1.close();
  };
  return [port2, finish];
}

/** Runs jobs on threads of this process. Idle threads do not keep the process alive. */
export class ThreadRunner extends Runner {
  /** In shared memory, so that sending all of them with every task copies nothing. */
  readonly blobs = new Map<string, SharedArrayBuffer>();
  private readonly pool: Piscina<Task, Outcome>;

  /** A thread holds `depth` jobs at once, so that it has the next one while this thread is too busy to send it. */
  constructor(
    readonly threads = availableParallelism(),
    depth = 1,
  ) {
    super();
    this.pool = new Piscina({
      filename: packageFile(JOB_THREAD),
      minThreads: threads,
      maxThreads: threads,
      concurrentTasksPerWorker: depth,
      // With atomics an idle thread blocks, and would hold back its timers and messages.
      atomics: "disabled",
      recordTiming: false,
      execArgv: [],
    });
    // A thread that dies fails the job that it was running; the pool replaces it.
    this.pool.on("error", () => {});
  }

  get window(): number {
    return 4 * this.threads;
  }

  async share(bytes: Uint8Array): Promise<string> {
    const hash = contentHash(bytes);
    if (!this.blobs.has(hash)) {
      const blob = new SharedArrayBuffer(bytes.length);
      new Uint8Array(blob).set(bytes);
      this.blobs.set(hash, blob);
    }
    return hash;
  }

  /** `share` for the jobs that open a model in place, without hashing it or making its file first. */
  shareModel(data: ModelData): string {
    const name = `model-${this.blobs.size}`;
    this.blobs.set(name, layOutModel(data, (bytes) => new SharedArrayBuffer(bytes)).buffer);
    return name;
  }

  async run<Name extends JobName>(name: Name, input: JobInput<Name>, control: Control = {}): Promise<JobOutput<Name>> {
    const { signal, onProgress, onWarning } = control;
    if (signal) setMaxListeners(0, signal);
    const [reports, finish] = onProgress || onWarning ? reportChannel(control) : [];
    // The pool cancels a running job by terminating its thread.
    const cancel = new AbortController();
    const onAbort = (): unknown => betweenNativeCalls(() => cancel.abort(signal?.reason));
    if (signal?.aborted) cancel.abort(signal.reason);
    signal?.addEventListener("abort", onAbort);
    try {
      const task = { name, input, blobs: this.blobs, reports };
      const outcome = await this.pool.run(task, {
        signal: signal && cancel.signal,
        transferList: reports && [reports],
      });
      if ("failure" in outcome) throw errorOf(outcome.failure);
      return outcome.output as JobOutput<Name>;
    } finally {
      signal?.removeEventListener("abort", onAbort);
      finish?.();
    }
  }

  close(): Promise<void> {
    return betweenNativeCalls(() => this.pool.destroy());
  }
}
