// A thread that is stopped at the wrong moment aborts its process.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { expect, test, vi } from "vitest";
import { encodeModel } from "../../../src/core/model/file.ts";
import { betweenNativeCalls } from "../../../src/node/io/native-calls.ts";
import { distill } from "../../../src/node.ts";
import { isolatedFolder } from "../../support/tiny-transformer.ts";
import { tunedModel } from "../../support/tuned-transformer.ts";

const scratch = isolatedFolder();
const data = tunedModel(scratch("base"));

test("cancelling while threads run a transformer rejects, and the process lives", async () => {
  const teacher = scratch("cancelled.mixtag");
  writeFileSync(teacher, await encodeModel(data));
  const posts = Array.from({ length: 4000 }, (_, at) => ({ text: `${"love in Paris ".repeat(10)}${at}` }));
  for (let wait = 0; wait < 60; wait += 10) {
    const controller = new AbortController();
    const onProgress = ({ task }) => task.startsWith("teaching") && setTimeout(() => controller.abort(), wait);
    await expect(distill(posts, { teacher, threads: 2, signal: controller.signal, onProgress })).rejects.toThrow(
      /abort/,
    );
  }
});

test("a thread loads native packages and reads cached vectors only while no thread is being stopped", async () => {
  const program = `
    import { parentPort, workerData } from "node:worker_threads";
    import { tsImport } from "tsx/esm/api";
    const { VectorCache } = await tsImport("./src/node/onnx/vector-cache.ts", import.meta.url);
    let cache;
    const steps = [
      async () => (cache = await VectorCache.at(workerData)),
      () => cache.put([["a"]], [Int8Array.of(1)]),
      () => cache.get([["a"]]),
    ];
    parentPort.on("message", () => steps.shift()().then(() => parentPort.postMessage("done")));
    parentPort.postMessage("ready");`;
  const thread = new Worker(program, {
    eval: true,
    execArgv: ["--input-type=module"],
    workerData: scratch("vectors.db"),
  });
  await once(thread, "message");
  for (const step of ["load", "put", "get"]) {
    const done = once(thread, "message");
    const meanwhile = await betweenNativeCalls(() => {
      thread.postMessage(step);
      return Promise.race([done, sleep(300, "waiting")]);
    });
    expect(meanwhile, step).toBe("waiting");
    await done;
  }
  await thread.terminate();
});

const run = (program, ...flags) =>
  spawnSync(process.execPath, [...flags, "--input-type=module", "-e", program], { encoding: "utf8" });

test("exiting waits for a thread's native call to end", () => {
  const thread = `
    import { writeSync } from "node:fs";
    import { setTimeout as sleep } from "node:timers/promises";
    import { parentPort } from "node:worker_threads";
    import { tsImport } from "tsx/esm/api";
    const { nativeCall } = await tsImport("./src/node/io/native-calls.ts", import.meta.url);
    await nativeCall(async () => {
      parentPort.postMessage("begun");
      await sleep(300);
      writeSync(1, "ended");
    });`;
  const program = `
    import { Worker } from "node:worker_threads";
    import "./src/node/io/native-calls.ts";
    const thread = new Worker(${JSON.stringify(thread)}, { eval: true, execArgv: ["--input-type=module"] });
    thread.on("message", () => process.exit(7));`;
  expect(run(program, "--import=tsx")).toMatchObject({ status: 7, stdout: "ended" });
});

test("a thread starts without `require` of an ES module, which cannot be stopped safely", () => {
  // Threads take no flags, but they do read this.
  vi.stubEnv("NODE_OPTIONS", "--trace-require-module=all");
  const { stdout, stderr } = run(`
    import { serve } from "./dist/node.js";
    const service = await serve({ model: "small", port: 0, threads: 2 });
    const request = { method: "POST", headers: { "content-type": "application/json" }, body: '{"text": "in Paris"}' };
    console.log(await (await fetch(service.url + "/v1/tag", request)).text());
    await service.close();`);
  expect(stdout).toContain("Paris");
  expect(stderr).not.toContain("require()");
});
