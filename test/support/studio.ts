import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { onTestFinished, vi } from "vitest";
import { seededRandom } from "../../src/core/util/random.ts";
import { studio } from "../../src/node.ts";
import { CLI, scratch } from "./cli.ts";

/** Calls a studio's API as the page does. A refusal is thrown as "STATUS: message". */
export function client(url) {
  async function send(path, body) {
    const init = body && { method: "POST", body: body instanceof FormData ? body : JSON.stringify(body) };
    const response = await fetch(`${url}/api/${path}`, init);
    if (!response.ok) throw new Error(`${response.status}: ${(await response.json()).error.message}`);
    return response;
  }
  const call = async (path, body?) => (await send(path, body)).json();
  return {
    url,
    call,
    download: (path) => send(path, undefined),
    upload(path, name, contents, options = {}, posts?) {
      const form = new FormData();
      form.set("file", new File([contents], name));
      if (posts) form.set("posts", posts);
      form.set("options", JSON.stringify(options));
      return call(path, form);
    },
    /** Gives the id of the save. */
    async save(post, person, entities, more = {}) {
      const save = { id: randomUUID(), post, person, kind: "label", base: null, entities, ...more };
      await call("saves", save);
      return save.id;
    },
    /** The status, once no training or review is going on. */
    idle: () =>
      vi.waitUntil(
        async () => {
          const status = await call("status");
          return !status.activity && status;
        },
        { timeout: 100_000, interval: 100 },
      ),
  };
}

/** A studio in this process, closed after the test. */
export async function openStudio(options = {}, path = scratch()("test.studio")) {
  const server = await studio(path, { port: 0, manual: true, ...options });
  let closing: Promise<void> | undefined;
  const close = () => {
    closing ??= server.close(0);
    return closing;
  };
  onTestFinished(close);
  return { ...client(server.url), path, close };
}

/** Runs the built command until it prints its address. It is killed after the test. */
export async function startCommand(args) {
  const child = spawn(process.execPath, [CLI, ...args], { stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  const stop = async (signal: NodeJS.Signals = "SIGKILL") => {
    child.kill(signal);
    return (await exited)[0];
  };
  onTestFinished(() => stop().then(() => {}));
  const url = await new Promise<string>((resolve, reject) => {
    let output = "";
    const listen = (chunk) => {
      output += chunk;
      const address = /(http:\/\/[\d.]+:\d+)\S*\s/.exec(output);
      if (address) resolve(address[1]);
    };
    child.stdout.on("data", listen);
    child.stderr.on("data", listen);
    exited.then(() => reject(new Error(output)));
  });
  return { url, stop };
}

export const jsonLines = (records) => records.map((record) => JSON.stringify(record)).join("\n");

export function span(text, part, label) {
  return { start: text.indexOf(part), end: text.indexOf(part) + part.length, label };
}

/** Distinct made-up posts, each naming a DISH and a CITY, which any learner picks up from a few dozen. */
export function foodPosts(count) {
  const random = seededRandom(7);
  const pick = (items) => items[Math.floor(random() * items.length)];
  return Array.from({ length: count }, (_, index) => {
    const dish = pick(["biryani", "tacos", "vada pav", "paella", "momos"]);
    const city = pick(["Lima", "Pune", "Dhaka", "Madrid", "Kolkata"]);
    const text = `${pick([
      `best ${dish} in ${city} yaar`,
      `quiero ${dish} cuando llegue a ${city}`,
      `${city} mein ${dish} khaya aaj`,
    ])} ${index}`;
    return { text, entities: [span(text, dish, "DISH"), span(text, city, "CITY")].sort((a, b) => a.start - b.start) };
  });
}
