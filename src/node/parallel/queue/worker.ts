import { randomUUID } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import type { Job } from "bullmq";
import type { Redis } from "ioredis";
import type * as z from "zod";
import { MixtagError } from "../../../core/errors.ts";
import type { Control, Progress } from "../../../core/options.ts";
import { failureOf, MOST_OPEN } from "../jobs/job.ts";
import type { workerOptions } from "../options.ts";
import { ThreadRunner } from "../threads.ts";
import { queuePackages } from "./packages.ts";
import { announceWorker, connect, type JobData, KEEP_SECONDS, KEYS, publicAddress, QUEUE, renewKeys } from "./store.ts";
import { withinMoments } from "./waiting.ts";

/** A running `mixtag worker`. */
export interface QueueWorker {
  /** The server's address, without credentials. */
  address: string;
  threads: number;
  /** Finishes the jobs in hand and takes no more. */
  close(): Promise<void>;
}

const PROGRESS_MS = 250;

/** Runs the queue's jobs on threads, which leaves this one free to renew their leases. */
class Processor {
  readonly active = new Set<Job<JobData>>();
  private fetching: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly redis: Redis,
    private readonly runner: ThreadRunner,
    private readonly control: Control,
  ) {}

  async process(job: Job<JobData>): Promise<void> {
    const id = job.id as string;
    this.active.add(job);
    try {
      const payload = await this.redis.getBuffer(KEYS.input(id));
      if (!payload || !(await this.hasBlobs(job.data.blobs))) return;
      const [name, input] = deserialize(payload);
      const output = await this.runner.run(name, input, reporter(job));
      await this.redis.set(KEYS.output(id), serialize(output), "EX", KEEP_SECONDS);
    } catch (error) {
      const failure = failureOf(error);
      this.control.onWarning?.(`A "${job.name}" job failed: ${failure.stack ?? failure.message}`);
      // Bad input is bad on every machine, but a missing resource or a crash may be this one's own.
      const final = error instanceof MixtagError && error.code !== "resource" && error.code !== "failure";
      const { UnrecoverableError } = await queuePackages();
      throw new (final ? UnrecoverableError : Error)(JSON.stringify(failure));
    } finally {
      this.active.delete(job);
    }
  }

  /** Fetches for one job at a time, so that a model is downloaded once. */
  private hasBlobs(hashes: string[]): Promise<boolean> {
    const result = this.fetching.then(() => this.fetchBlobs(hashes));
    this.fetching = result.catch(() => {});
    return result;
  }

  private async fetchBlobs(hashes: string[]): Promise<boolean> {
    const { blobs } = this.runner;
    for (const hash of hashes.filter((hash) => !blobs.has(hash))) {
      const inUse = new Set([...this.active].flatMap(({ data }) => data.blobs));
      for (const old of blobs.keys()) if (blobs.size >= MOST_OPEN && !inUse.has(old)) blobs.delete(old);
      const bytes = await this.redis.getBuffer(KEYS.blob(hash));
      if (!bytes || (await this.runner.share(bytes)) !== hash) {
        if (bytes) await this.redis.del(KEYS.blob(hash));
        return false;
      }
    }
    return true;
  }
}

/** Passes a job's warnings, and a few steps of its progress a second, to the submitter. */
function reporter(job: Job): Control {
  const send = (news: Progress | string): void => void job.updateProgress({ news }).catch(() => {});
  let sent = performance.now();
  return {
    onWarning: send,
    onProgress(progress) {
      if (performance.now() - sent < PROGRESS_MS) return;
      sent = performance.now();
      send(progress);
    },
  };
}

export async function startWorker(settings: z.output<typeof workerOptions>, control: Control): Promise<QueueWorker> {
  const { queue, lease } = settings;
  const { Worker } = await queuePackages();
  const redis = await connect(queue, control);
  const runner = new ThreadRunner(settings.threads);
  const processor = new Processor(redis, runner, control);
  const worker = new Worker<JobData>(QUEUE.name, (job) => processor.process(job), {
    connection: redis,
    prefix: QUEUE.prefix,
    concurrency: runner.threads,
    lockDuration: Math.round(lease * 1000),
    stalledInterval: Math.round(lease * 500),
    maxStalledCount: 2,
    runRetryDelay: 500,
    // Also for a job whose own key, and so its options, expired while it waited.
    removeOnComplete: { count: 0 },
  });
  let done = 0;
  worker.on("completed", () => control.onProgress?.({ task: "jobs done", done: ++done }));
  worker.on("error", ({ message }) => redis.status === "ready" && message && control.onWarning?.(message));

  const member = `${runner.threads}:${randomUUID()}`;
  const beat = async (): Promise<void> => {
    if (redis.status !== "ready") return;
    await announceWorker(redis, member, lease)
      .then(() => renewKeys(redis, worker, []))
      .catch((error) => worker.emit("error", error));
  };
  const heart = setInterval(beat, Math.min(lease / 3, 1) * 1000);
  await beat();

  return {
    address: publicAddress(queue),
    threads: runner.threads,
    async close() {
      clearInterval(heart);
      // Without a server, the jobs in hand have nowhere to go.
      const closed = worker.close(redis.status !== "ready");
      await Promise.race([closed, new Promise((lost) => redis.once("reconnecting", lost))]);
      await withinMoments(Promise.allSettled([closed, redis.zrem(KEYS.workers, member), renewKeys(redis, worker, [])]));
      redis.disconnect();
      await runner.close();
    },
  };
}
