import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { onTestFinished, vi } from "vitest";
import { CLI } from "./cli.ts";

export interface Running {
  child: ChildProcess;
  stdout: string;
  stderr: string;
  /** The exit status, or null after a signal. */
  exited: Promise<number | null>;
  /** Waits until either stream has printed a match. */
  printed(pattern: RegExp): Promise<RegExpMatchArray>;
}

export function eventually<Value>(check: () => Value | Promise<Value>): Promise<Value> {
  return vi.waitFor(check, { timeout: 60_000, interval: 20 });
}

/** Starts a program that is killed when the test ends. */
export function start(program: string, args: string[], env = {}): Running {
  const child = spawn(program, args, { env: { ...process.env, ...env } });
  const running: Running = {
    child,
    stdout: "",
    stderr: "",
    exited: once(child, "close").then(([status]) => status),
    printed: (pattern) =>
      eventually(() => {
        const match = (running.stdout + running.stderr).match(pattern);
        if (!match) throw new Error(`${program} has not printed ${pattern}:\n${running.stderr}`);
        return match;
      }),
  };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => (running[name] += text));
  }
  // A test may kill the program while still writing to it.
  child.stdin.on("error", () => {});
  onTestFinished(() => kill(running));
  return running;
}

export function startMixtag(args: string[], env = {}): Running {
  return start(process.execPath, [CLI, ...args], env);
}

export async function kill({ child, exited }: Running): Promise<void> {
  child.kill("SIGKILL");
  await exited;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((closed) => server.close(closed));
  return port;
}
