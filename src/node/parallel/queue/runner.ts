import { deserialize, serialize } from "node:v8";
import type { Queue, QueueEvents } from "bullmq";
import type { Redis } from "ioredis";
import { MixtagError } from "../../../core/errors.ts";
import type { Control, Progress } from "../../../core/options.ts";
import { contentHash } from "../../io/content-hash.ts";
import { errorOf } from "../jobs/job.ts";
import type { JobInput, JobName, JobOutput } from "../jobs/registry.ts";
import { Runner } from "../runner.ts";
import { type QueuePackages, queuePackages } from "./packages.ts";
import {
  connect,
  type JobData,
  KEEP_SECONDS,
  KEYS,
  publicAddress,
  QUEUE,
  renewKeys,
  VERSION,
  workerThreads,
} from "./store.ts";
import { unlessAborted, withinMoments } from "./waiting.ts";

/** Events are only a prompt to look: a job's state is read this often in any case. */
const CHECK_MS = 1000;
const ATTEMPTS = 3;
const MOST_SUBMISSIONS = 10;
const MOST_IN_FLIGHT = 1024;

interface Flight {
  /** Shared by callers who give the same input. */
  output?: Promise<Buffer>;
  control: Control;
  wake?: () => void;
}

/** Workers give a `Failure` as the reason; BullMQ gives its own words when a job's workers keep dying. */
function failedJob(name: string, reason: string): Error {
  const failure = reason.startsWith("{") ? JSON.parse(reason) : { message: `its workers died (${reason})` };
  if (failure.code) return errorOf(failure);
  const cause = `A "${name}" job failed ${ATTEMPTS} times: ${failure.message.replace(/\.$/, "")}.`;
  return new MixtagError("failure", cause, "See the workers' logs.");
}

/** Hands jobs to `mixtag worker` processes. See store.ts for how a run survives the loss of either end. */
export class QueueRunner extends Runner {
  private readonly queue: Queue<JobData>;
  private readonly events: QueueEvents;
  private readonly blobs = new Map<string, Buffer>();
  private readonly flights = new Map<string, Flight>();
  /** Aborted when the runner closes or runs out of patience. */
  private readonly ended = new AbortController();
  private readonly watchdog: NodeJS.Timeout;
  private uploading = Promise.resolve();
  private threads = 0;
  /** Still true at the next check if the server has stopped answering. */
  private counting = false;
  /** Checks in a row at which jobs were waiting on a queue that could not run them. */
  private idleChecks = 0;

  static async open(url: string, waitSeconds: number, control: Control): Promise<QueueRunner> {
    const redis = await connect(url, control);
    const runner = new QueueRunner(await queuePackages(), redis, publicAddress(url), waitSeconds, control);
    await runner.countThreads();
    return runner;
  }

  private constructor(
    packages: QueuePackages,
    private readonly redis: Redis,
    private readonly address: string,
    private readonly waitSeconds: number,
    private readonly control: Control,
  ) {
    super();
    const options = { connection: redis, prefix: QUEUE.prefix };
    const wake = ({ jobId }: { jobId: string }): void => this.flights.get(jobId)?.wake?.();
    // Their connection errors repeat what `connect` has reported.
    this.queue = new packages.Queue<JobData>(QUEUE.name, options).on("error", () => {});
    this.events = new packages.QueueEvents(QUEUE.name, options).on("error", () => {});
    this.events.on("completed", wake).on("failed", wake);
    this.events.on("progress", ({ jobId, data }) => {
      const { onProgress, onWarning } = this.flights.get(jobId)?.control ?? {};
      const { news } = data as { news: Progress | string };
      if (typeof news === "string") onWarning?.(news);
      else onProgress?.(news);
    });
    this.watchdog = setInterval(() => this.checkWorkers(), CHECK_MS);
  }

  get window(): number {
    return Math.min(2 + 3 * this.threads, MOST_IN_FLIGHT);
  }

  async share(bytes: Uint8Array): Promise<string> {
    const hash = contentHash(bytes);
    if (!this.blobs.has(hash)) this.blobs.set(hash, Buffer.from(bytes));
    return hash;
  }

  async run<Name extends JobName>(name: Name, input: JobInput<Name>, control: Control = {}): Promise<JobOutput<Name>> {
    control.signal?.throwIfAborted();
    const payload = serialize([name, input]);
    // Named by content, so a restarted command takes over the jobs that it left in flight.
    const id = contentHash(payload);
    const flight = this.flights.get(id) ?? { control };
    this.flights.set(id, flight);
    flight.output ??= this.follow(id, name, payload, flight);
    const stops = [this.ended.signal, control.signal, this.control.signal].filter((signal) => signal !== undefined);
    return deserialize(await unlessAborted(flight.output, stops));
  }

  async close(): Promise<void> {
    const abandoned = [...this.flights];
    this.ended.abort();
    clearInterval(this.watchdog);
    for (const [, { wake }] of abandoned) wake?.();
    const tidying = abandoned.flatMap(([id]) => [
      this.queue.remove(id),
      this.redis.del(KEYS.input(id), KEYS.output(id)),
    ]);
    await withinMoments(Promise.allSettled(tidying).then(() => renewKeys(this.redis, this.queue, []).catch(() => {})));
    await withinMoments(Promise.allSettled([this.events.close(), this.queue.close()]));
    this.redis.disconnect();
  }

  /** Submits a job whenever the server does not know it, until it has an output or has failed. */
  private async follow(id: string, name: JobName, payload: Buffer, flight: Flight): Promise<Buffer> {
    try {
      for (let submissions = 0; ; ) {
        const news = this.nextNews(flight);
        const state = await this.queue.getJobState(id);
        const output = await this.redis.getBuffer(KEYS.output(id));
        this.ended.signal.throwIfAborted();
        if (output) {
          await this.redis.del(KEYS.input(id), KEYS.output(id));
          return output;
        }
        if (state === "failed") {
          const reason = (await this.queue.getJob(id))?.failedReason;
          await Promise.all([this.queue.remove(id), this.redis.del(KEYS.input(id))]);
          // A failure from before this run may have been mended since.
          if (reason && submissions > 0) throw failedJob(name, reason);
        }
        if (state === "failed" || state === "unknown") {
          if (++submissions > MOST_SUBMISSIONS) throw this.serverError("keeps losing jobs");
          await this.submit(id, name, payload);
        }
        await news;
      }
    } catch (error) {
      throw error instanceof MixtagError || this.ended.signal.aborted
        ? error
        : this.serverError(`refused a job (${error})`);
    } finally {
      this.flights.delete(id);
    }
  }

  private async submit(id: string, name: JobName, payload: Buffer): Promise<void> {
    // A sweep shares many blobs, and a worker should fetch only those that its job names.
    const blobs = [...this.blobs.keys()].filter((hash) => payload.includes(hash));
    // One at a time, or every job in flight would send the model.
    this.uploading = this.uploading.then(() => this.upload(blobs));
    await this.uploading;
    await this.redis.set(KEYS.input(id), payload, "EX", KEEP_SECONDS);
    const retention = { removeOnComplete: true, removeOnFail: { age: KEEP_SECONDS, count: MOST_IN_FLIGHT } };
    await this.queue.add(name, { blobs }, { jobId: id, attempts: ATTEMPTS, backoff: 200, ...retention });
    await renewKeys(this.redis, this.queue, [id]);
  }

  private async upload(hashes: string[]): Promise<void> {
    for (const hash of hashes) {
      if (await this.redis.expire(KEYS.blob(hash), KEEP_SECONDS)) continue;
      await this.redis.set(KEYS.blob(hash), this.blobs.get(hash) as Buffer, "EX", KEEP_SECONDS);
    }
  }

  private nextNews(flight: Flight): Promise<void> {
    return new Promise((resume) => {
      const timer = setTimeout(resume, CHECK_MS).unref();
      flight.wake = () => {
        clearTimeout(timer);
        resume();
      };
    });
  }

  private serverError(what: string): MixtagError {
    const remedy = "Check its log and its memory, and set `maxmemory-policy noeviction`.";
    return new MixtagError("failure", `The queue server at ${this.address} ${what}.`, remedy);
  }

  private async countThreads(): Promise<void> {
    this.threads = await workerThreads(this.redis).catch(() => 0);
  }

  private checkWorkers(): void {
    const { threads, address, waitSeconds } = this;
    const connected = this.redis.status === "ready" && !this.counting;
    if (connected) {
      this.counting = true;
      const renewed = renewKeys(this.redis, this.queue, this.flights.keys());
      void Promise.allSettled([this.countThreads(), renewed]).then(() => (this.counting = false));
    }
    this.idleChecks = this.flights.size === 0 || (connected && threads > 0) ? 0 : this.idleChecks + 1;
    const [cause, remedy] = connected
      ? [
          `No worker of mixtag ${VERSION} is connected to ${address}.`,
          `Start one with \`mixtag worker --queue ${address}\`.`,
        ]
      : [`The queue server at ${address} does not answer.`, "Start it and run the command again."];
    if (connected && this.idleChecks === 2)
      this.control.onWarning?.(`${cause} ${remedy} Waiting up to ${waitSeconds} s.`);
    if (this.idleChecks * CHECK_MS > waitSeconds * 1000) this.ended.abort(new MixtagError("failure", cause, remedy));
  }
}
