import { spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";

export interface Server {
  url: string;
  stop(): Promise<unknown>;
}

/** Starts a server and waits until its log has given a loopback address and satisfies `isReady`. */
export function startServer(
  program: string,
  args: string[],
  isReady = (_log: string): boolean => true,
): Promise<Server> {
  const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", PYTHONDONTWRITEBYTECODE: "1" };
  const child = spawn(program, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  let log = "";
  return new Promise((resolve, reject) => {
    exited.then(() => reject(new Error(`${program} ended:\n${log}`)), reject);
    child.stderr.on("data", (text) => {
      log += text;
      const url = log.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
      const stop = (): Promise<unknown> => {
        child.kill();
        return exited;
      };
      if (url && isReady(log)) resolve({ url, stop });
    });
  });
}

export interface Load {
  seconds: number;
  sent: number;
  /** Milliseconds for each reply, sorted, by status. */
  replies: Record<number, number[]>;
  /** Requests with no reply, or with a 200 that lacks a result for some post. */
  lost: number;
}

const REPLY_WITHIN_MS = 20_000;

function post(url: string, agent: Agent, body: Buffer): Promise<[status: number, reply: string]> {
  return new Promise((resolve, reject) => {
    const headers = { "content-type": "application/json", "content-length": body.length };
    const sending = request(`${url}/v1/tag`, { method: "POST", agent, headers }, (response) => {
      let reply = "";
      response.setEncoding("latin1").on("data", (text) => (reply += text));
      response.on("end", () => resolve([response.statusCode as number, reply])).on("error", reject);
    });
    sending.on("error", reject).on("timeout", () => sending.destroy(new Error("no reply")));
    sending.end(body);
  });
}

/** Each of `clients` sends the next batch as soon as it has a reply, until the time is up or the batches run out. */
export async function applyLoad(
  url: string,
  batches: Iterator<[posts: number, body: Buffer]>,
  clients: number,
  seconds: number,
): Promise<Load> {
  const agent = new Agent({ keepAlive: true, timeout: REPLY_WITHIN_MS });
  const load: Load = { seconds, sent: 0, replies: {}, lost: 0 };
  const start = performance.now();
  async function client(): Promise<void> {
    while (performance.now() - start < seconds * 1000) {
      const next = batches.next();
      if (next.done) return;
      const [posts, body] = next.value;
      const asked = performance.now();
      load.sent++;
      const [status, reply] = await post(url, agent, body).catch(() => [0, ""] as const);
      if (status === 0 || (status === 200 && reply.split('{"entities":').length - 1 !== posts)) load.lost++;
      else {
        load.replies[status] ??= [];
        load.replies[status].push(performance.now() - asked);
      }
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  load.seconds = (performance.now() - start) / 1000;
  agent.destroy();
  for (const times of Object.values(load.replies)) times.sort((a, b) => a - b);
  return load;
}
