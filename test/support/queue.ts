import { spawnSync } from "node:child_process";
import { Redis } from "ioredis";
import { onTestFinished } from "vitest";
import { scratch } from "./cli.ts";
import { freePort, kill, type Running, start, startMixtag } from "./processes.ts";

export interface QueueServer {
  url: string;
  redis: Redis;
  kill(): Promise<void>;
  /** Starts it again on the same port. */
  start(): Promise<void>;
  startWorker(): Promise<Running>;
}

/** A real Valkey or Redis of the test's own, on loopback. It saves nothing unless `settings` say so. */
export async function startQueueServer(...settings: string[]): Promise<QueueServer> {
  const program = ["valkey-server", "redis-server"].find((name) => !spawnSync(name, ["--version"]).error);
  if (!program) throw new Error("The queue tests need valkey-server or redis-server on PATH.");
  const port = await freePort();
  const args = ["--bind", "127.0.0.1", "--port", `${port}`, "--save", "", "--dir", scratch()(), ...settings];
  const url = `redis://127.0.0.1:${port}`;
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null }).on("error", () => {});
  onTestFinished(() => redis.disconnect());
  let running: Running;
  const server: QueueServer = {
    url,
    redis,
    kill: () => kill(running),
    async start() {
      running = start(program, args);
      await running.printed(/Ready to accept connections/);
    },
    async startWorker() {
      const worker = startMixtag(["worker", "--queue", url, "--threads", "1", "--lease", "2"]);
      await worker.printed(/Taking jobs/);
      return worker;
    },
  };
  await server.start();
  return server;
}
