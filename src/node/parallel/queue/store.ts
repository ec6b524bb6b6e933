// What a submitter and its workers keep on the server. BullMQ only hands out ids: inputs, outputs and blobs are
// binary keys. Every key expires, so a killed run leaves nothing for long. Any of it may be lost when the server
// restarts. A worker drops a job that lacks something, and the submitter, which holds the only record of a run, sends
// it again.
import { isIP } from "node:net";
import type { QueueBase } from "bullmq";
import type { Redis } from "ioredis";
import manifest from "../../../../package.json" with { type: "json" };
import { MixtagError } from "../../../core/errors.ts";
import type { Control } from "../../../core/options.ts";
import { queuePackages } from "./packages.ts";

/** Each version has a queue of its own, so that a worker's output always equals a local run's. */
export const VERSION = manifest.version;
export const QUEUE = { name: `jobs-${VERSION}`, prefix: "mixtag" };
export const KEEP_SECONDS = 24 * 3600;

/** A BullMQ job's data. Its id is the hash of its name and input. */
export interface JobData {
  blobs: string[];
}

export const KEYS = {
  blob: (hash: string): string => `mixtag:blob:${hash}`,
  input: (id: string): string => `mixtag:input:${VERSION}:${id}`,
  output: (id: string): string => `mixtag:output:${VERSION}:${id}`,
  /** Members are `threads:uuid`, scored by the server's time at which each is taken for dead. */
  workers: `mixtag:workers:${VERSION}`,
};

/** Safe to print: it has no password. */
export function publicAddress(url: string): string {
  const { protocol, host, pathname } = new URL(url);
  return `${protocol}//${host}${pathname}`;
}

/** Fails at once if the server is not there; later, commands wait for it to come back. */
export async function connect(url: string, { onWarning }: Control): Promise<Redis> {
  const packages = await queuePackages();
  const { protocol, hostname } = new URL(url);
  // A host that serves many names picks its certificate by this one. An address may not be sent.
  const isNamed = protocol === "rediss:" && !isIP(hostname.replace(/^\[|\]$/g, ""));
  const redis = new packages.Redis(url, {
    ...(isNamed && { tls: { servername: hostname } }),
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: (tries) => Math.min(100 * tries, 1000),
  });
  let cause: Error | undefined;
  redis.on("error", (error) => (cause ??= error));
  await redis.connect().catch((error: Error) => (cause ??= error));
  if (cause) {
    redis.disconnect();
    throw new MixtagError(
      "resource",
      `The queue server at ${publicAddress(url)} cannot be used (${cause.message || (cause as NodeJS.ErrnoException).code}).`,
      "Start Valkey or Redis there, or correct the address and password.",
    );
  }
  const watch = (): unknown =>
    redis.once("reconnecting", () => {
      onWarning?.(`Lost the queue server at ${publicAddress(url)}; waiting for it.`);
      redis.once("ready", watch);
    });
  watch();
  return redis;
}

/** BullMQ's keys never expire of themselves, so both ends keep putting off the end of the queue's and of these jobs'. */
export async function renewKeys(redis: Redis, queue: QueueBase, jobs: Iterable<string>): Promise<void> {
  // The `stalled-check` key is a timer, whose own expiry must stand.
  const { "stalled-check": _timer, ...lasting } = queue.keys;
  const keys = [
    ...Object.values(lasting),
    KEYS.workers,
    ...[...jobs].flatMap((id) => [queue.toKey(id), KEYS.input(id)]),
  ];
  await redis.pipeline(keys.map((key) => ["expire", key, KEEP_SECONDS])).exec();
}

async function serverSeconds(redis: Redis): Promise<number> {
  const [seconds, microseconds] = await redis.time();
  return Number(seconds) + Number(microseconds) / 1e6;
}

export async function announceWorker(redis: Redis, member: string, seconds: number): Promise<void> {
  const now = await serverSeconds(redis);
  await redis.zadd(KEYS.workers, now + seconds, member);
  await redis.zremrangebyscore(KEYS.workers, 0, now);
}

/** The threads of all living workers. */
export async function workerThreads(redis: Redis): Promise<number> {
  const members = await redis.zrangebyscore(KEYS.workers, await serverSeconds(redis), "+inf");
  return members.reduce((sum, member) => sum + Number.parseInt(member, 10), 0);
}
