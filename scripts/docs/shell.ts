import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";

/** A line that starts a server. A reader would leave it running in another terminal. */
const SERVER = /^((?:npx )?mixtag (?:serve|studio)\b(?:\\\n|.)*)$/m;
/** An HTTP error must fail the script too. */
const STRICT_CURL = 'curl() { command curl --silent --show-error --fail-with-body "$@"; }';
const TIME_LIMIT = 300_000;

/** Where commands run. */
export interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

interface Started {
  child: ChildProcess;
  printed(): string;
  /** Rejects, with all that was printed, unless the exit status is 0. */
  ended: Promise<void>;
}

function start(script: string, place: Place): Started {
  const child = spawn("bash", ["-euo", "pipefail", "-c", `${STRICT_CURL}\n${script}`], {
    ...place,
    stdio: ["ignore", "pipe", "pipe"],
    timeout: TIME_LIMIT,
  });
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (printed += text));
  const ended = once(child, "close").then(([status, signal]) => {
    if (status !== 0) throw new Error(`${script.trim()}\n--- ended with ${status ?? signal}:\n${printed.slice(-2000)}`);
  });
  return { child, printed: () => printed, ended };
}

/** The address that a server prints once it listens. */
function addressOf({ child, printed, ended }: Started): Promise<string> {
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on("data", () => {
        const address = printed().match(/(http:\/\/\S+)\n/)?.[1];
        if (address) resolve(address);
      });
    }
    ended.then(() => reject(new Error(`The server ended without an address:\n${printed()}`)), reject);
  });
}

/** Runs a script, which fails with its first failing command. Its servers must answer, and stop cleanly at its end. */
export async function runShell(script: string, place: Place): Promise<void> {
  const [before, command, ...after] = script.split(SERVER);
  if (before.trim()) await start(before, place).ended;
  if (!command) return;

  const server = start(`exec ${command.replace(/^npx /, "")}`, place);
  try {
    const probe = new URL(/ serve\b/.test(command) ? "/health" : "/", await addressOf(server));
    const response = await fetch(probe);
    if (!response.ok) throw new Error(`${command}\n--- ${probe} answered ${response.status}: ${await response.text()}`);
    await runShell(after.join(""), place);
  } finally {
    server.child.kill("SIGTERM");
    await server.ended;
  }
}

/** Whether the script listens on a port, which another page's may want too. */
export function startsServer(script: string): boolean {
  return SERVER.test(script);
}
