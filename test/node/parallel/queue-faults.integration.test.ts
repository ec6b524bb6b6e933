// The built command, real workers and a real server, each of which gets killed.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:tls";
import { Worker } from "bullmq";
import { expect, onTestFinished, test } from "vitest";
import { encodeModel } from "../../../src/core/model/file.ts";
import { openRunner } from "../../../src/node/parallel/open.ts";
import { QUEUE } from "../../../src/node/parallel/queue/store.ts";
import { save } from "../../../src/node.ts";
import { CLI, mixtag, scratch } from "../../support/cli.ts";
import { eventually, kill, type Running, startMixtag } from "../../support/processes.ts";
import { type QueueServer, startQueueServer } from "../../support/queue.ts";
import { travelModel, travelPosts } from "../../support/travel-model.ts";

const tagger = await travelModel();
const POSTS = 12_000;
const lines = (posts: string[]): string => `${posts.join("\n")}\n`;
let localOutput: string | undefined;

/** A folder with the model and the posts, the arguments that tag them, and a local run's output. */
async function prepare() {
  const path = scratch({ "posts.txt": lines(travelPosts(POSTS)) });
  await save(tagger, path("m.mixtag"));
  const args = ["tag", path("posts.txt"), "--model", path("m.mixtag"), "--to", "jsonl"];
  localOutput ??= mixtag([...args, "--threads", "1"]).stdout;
  expect(localOutput.trimEnd().split("\n")).toHaveLength(POSTS);
  return { path, args };
}

const jobs = ({ redis }: QueueServer, list: "wait" | "active") => redis.llen(`${QUEUE.prefix}:${QUEUE.name}:${list}`);

/** Freezes the worker at a moment when it holds a job. */
async function freezeMidJob(server: QueueServer, { child }: Running): Promise<void> {
  await eventually(async () => {
    child.kill("SIGSTOP");
    const active = await jobs(server, "active");
    if (active === 0) child.kill("SIGCONT");
    expect(active).toBe(1);
  });
}

async function expectLocalOutput(command: Running, output = () => command.stdout): Promise<void> {
  expect(await command.exited, command.stderr).toBe(0);
  expect(output() === localOutput, "the output equals a local run's").toBe(true);
}

test("a killed worker's job goes to another, and no post stays on the server", async () => {
  const [server, { args }] = [await startQueueServer(), await prepare()];
  const first = await server.startWorker();
  const command = startMixtag([...args, "--queue", server.url]);
  await freezeMidJob(server, first);
  await kill(first);
  const second = await server.startWorker();
  await expectLocalOutput(command);
  expect(await server.redis.keys("mixtag:*put:*")).toEqual([]);
  second.child.kill("SIGTERM");
  expect(await second.exited).toBe(0);
});

test.each([
  ["empty", []],
  ["from its log", ["--appendonly", "yes"]],
])("a run outlives a server that restarts %s", async (_, settings) => {
  const [server, { args }] = [await startQueueServer(...settings), await prepare()];
  const worker = await server.startWorker();
  const command = startMixtag([...args, "--queue", server.url]);
  await command.printed(/"entities"/);
  await freezeMidJob(server, worker);
  await server.kill();
  worker.child.kill("SIGCONT");
  await command.printed(/Lost the queue server/);
  await server.start();
  await expectLocalOutput(command);
});

test("a killed command leaves the earlier file whole, and run again writes each post once", async () => {
  const [server, { path, args }] = [await startQueueServer(), await prepare()];
  const worker = await server.startWorker();
  writeFileSync(path("out.jsonl"), "earlier");
  const output = (): string => readFileSync(path("out.jsonl"), "utf8");
  const run = (): Running => startMixtag([...args, "--queue", server.url, "-o", path("out.jsonl")]);
  const killed = run();
  await freezeMidJob(server, worker);
  await kill(killed);
  worker.child.kill("SIGCONT");
  expect(output()).toBe("earlier");
  await expectLocalOutput(run(), output);
});

test("with no workers the command says so, holds few jobs, and goes on when one comes", async () => {
  const [server, { args }] = [await startQueueServer(), await prepare()];
  const command = startMixtag([...args, "--queue", server.url]);
  await command.printed(/No worker .* `mixtag worker --queue redis:/);
  expect(await jobs(server, "wait")).toBe(2);
  await server.startWorker();
  await expectLocalOutput(command);
});

test("the command gives up when no worker comes, or the server stays away", async () => {
  const [server, { args }] = [await startQueueServer(), await prepare()];
  // Its standard input stays open, as a live feed's does.
  const alone = startMixtag([...args.with(1, "-"), "--from", "lines", "--queue", server.url, "--queue-wait", "1"]);
  alone.child.stdin?.write(lines(travelPosts(300)));
  expect([await alone.exited, alone.stderr]).toEqual([1, expect.stringContaining("mixtag: No worker")]);
  expect(await jobs(server, "wait")).toBe(0);

  const cutOff = startMixtag([...args, "--queue", server.url, "--queue-wait", "3"]);
  await eventually(async () => expect(await jobs(server, "wait")).toBeGreaterThan(0));
  await server.kill();
  expect([await cutOff.exited, cutOff.stderr]).toEqual([1, expect.stringContaining("does not answer")]);
});

test("a wrong password is reported at once, and never printed", async () => {
  const server = await startQueueServer("--requirepass", "right");
  const worker = startMixtag(["worker"], { MIXTAG_QUEUE: server.url.replace("//", "//:mistyped@") });
  expect([await worker.exited, worker.stderr]).toEqual([1, expect.stringContaining("WRONGPASS")]);
  expect(worker.stderr).not.toContain("mistyped");
});

test("a job that always crashes is tried three times and reported with its cause", async () => {
  const server = await startQueueServer();
  const worker = await server.startWorker();
  const runner = await openRunner({ queue: server.url });
  onTestFinished(() => runner.close());
  const { kind, labels, recipe, fingerprints } = tagger.data;
  const model = await runner.share(await encodeModel({ kind, labels, recipe, fingerprints }));
  await expect(runner.run("tag", { model, posts: ["a"] })).rejects.toThrow(/"tag" job failed 3 times: \w+/);
  await eventually(() => expect(worker.stderr.match(/job failed/g)).toHaveLength(3));
});

test("a job that kills every worker that takes it does not hang the run", async () => {
  const server = await startQueueServer();
  // To the server, a worker that never answers or renews its lease has died.
  const dying = { skipLockRenewal: true, lockDuration: 100, stalledInterval: 100, maxStalledCount: 2, concurrency: 9 };
  const options = { connection: server.redis, prefix: QUEUE.prefix, ...dying };
  const worker = new Worker(QUEUE.name, () => new Promise(() => {}), options);
  onTestFinished(() => worker.close(true));
  const runner = await openRunner({ queue: server.url });
  onTestFinished(() => runner.close());
  await expect(runner.run("tag", { model: "", posts: [] })).rejects.toThrow("its workers died");
});

test("a server that is out of memory is reported", async () => {
  const [server, { args }] = [await startQueueServer("--maxmemory", "1"), await prepare()];
  const command = startMixtag([...args, "--queue", server.url]);
  expect([await command.exited, command.stderr]).toEqual([1, expect.stringMatching(/refused a job.*OOM/)]);
});

test("a disk that fills gives a clear error and leaves the earlier file whole", async () => {
  const { path, args } = await prepare();
  const shell = (script: string, ...more: string[]) =>
    spawnSync("sh", ["-c", script, "sh", process.execPath, CLI, ...args, ...more], { encoding: "utf8" });
  expect(shell('exec "$@" > /dev/full')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/disk is full.*\n$/),
  });

  // A limit on file size makes a write fail part of the way through, as a full disk does.
  writeFileSync(path("out.jsonl"), "earlier");
  const limited = shell('ulimit -f 1024; exec "$@"', "-o", path("out.jsonl"));
  expect(limited).toMatchObject({ status: 1, stderr: expect.stringMatching(/out\.jsonl: .*too large.*\n$/) });
  expect(readFileSync(path("out.jsonl"), "utf8")).toBe("earlier");
  expect(readdirSync(path()).sort()).toEqual(["m.mixtag", "out.jsonl", "posts.txt"]);
});

test("every key that a killed command leaves will expire, with or without a worker", async () => {
  const [server, { args }] = [await startQueueServer(), await prepare()];
  const lasting = async () => {
    const keys = await server.redis.keys("*");
    const lives = await Promise.all(keys.map((key) => server.redis.ttl(key)));
    return keys.filter((_, at) => lives[at] === -1);
  };
  const command = startMixtag([...args, "--queue", server.url]);
  await command.printed(/No worker/);
  await kill(command);
  expect(await jobs(server, "wait")).toBeGreaterThan(0);
  expect(await lasting()).toEqual([]);

  const worker = await server.startWorker();
  await eventually(async () => expect((await jobs(server, "wait")) + (await jobs(server, "active"))).toBe(0));
  worker.child.kill("SIGTERM");
  await worker.exited;
  expect(await lasting()).toEqual([]);
});

test("over TLS the host's name is sent", async () => {
  const names = [];
  const SNICallback = (name, done) => done(new Error(`No certificate for ${names.push(name)}`));
  const server = createServer({ SNICallback }).listen(0, "localhost");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  await expect(openRunner({ queue: `rediss://localhost:${server.address().port}` })).rejects.toThrow(/cannot be used/);
  expect(names).toContain("localhost");
});
