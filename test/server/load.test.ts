// The service over a stand-in for its threads, which finishes each job when the test says so.
import { expect, test } from "vitest";
import type { AnswerInput } from "../../src/node/parallel/jobs/answer.ts";
import { createApp } from "../../src/server/app.ts";
import { Dispatcher } from "../../src/server/dispatcher.ts";
import { eventually } from "../support/processes.ts";

const MODEL = { name: "default", kind: "linear", recipe: "test", labels: ["A"], bytes: 1, sha256: "hash" };

function heldService(maxQueue = 100, maxBody = 1000) {
  const jobs: AnswerInput[] = [];
  const warnings: string[] = [];
  let release = (): void => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const dispatcher = new Dispatcher(async (job) => {
    jobs.push(job);
    await released;
    if (job.texts.includes("private words")) throw new Error('Cannot read "private words"');
    return job.texts.map((text) => JSON.stringify({ entities: [{ text }] }));
  }, 1);
  const control = { onWarning: (message: string) => warnings.push(message) };
  const app = createApp([MODEL], dispatcher, { maxBody, maxBatch: 10, maxQueue }, control);
  const post = async (body: object) => app.request("/v1/tag", { method: "POST", body: JSON.stringify(body) });
  const holding = (posts: number) => eventually(() => expect(dispatcher.posts).toBe(posts));
  const started = () => eventually(() => expect(jobs).toHaveLength(1));
  return { app, post, jobs, warnings, release, holding, started };
}

const echoed = async (response: Response) => (await response.json()).results.map(({ entities }) => entities[0].text);

test("a full queue gives 429 at once, and every admitted request its own answer", async () => {
  const { app, post, release, holding } = heldService(4);
  const admitted = [post({ texts: ["a", "b"] }), post({ text: "c" })];
  await holding(3);
  expect((await post({ texts: ["x", "y"] })).status).toBe(429);
  admitted.push(post({ text: "d" }));
  await holding(4);
  const refused = await post({ text: "z" });
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "1"]);
  expect((await app.request("/health")).status).toBe(200);
  expect(await (await app.request("/metrics")).text()).toContain("mixtag_queued_posts 4");

  release();
  expect(await Promise.all((await Promise.all(admitted)).map(echoed))).toEqual([["a", "b"], ["c"], ["d"]]);
  await holding(0);
  expect((await post({ text: "z" })).status).toBe(200);
});

test("the bodies held in memory are bounded too", async () => {
  const { post, release, holding } = heldService(1000);
  const admitted = Array.from({ length: 64 }, () => post({ text: "a".repeat(989) }));
  await holding(64);
  expect((await post({ text: "z" })).status).toBe(429);
  release();
  expect((await Promise.all(admitted)).every(({ ok }) => ok)).toBe(true);
});

test.each([1, 1000])("uploads that stall after %i bytes hold up nobody, and are dropped in silence", async (bytes) => {
  const { app, post, release, warnings } = heldService();
  release();
  const senders = [];
  const stalled = Array.from({ length: 64 }, () => {
    const body = new ReadableStream({ start: (sender) => senders.push(sender) });
    return app.request("/v1/tag", { method: "POST", body, duplex: "half" });
  });
  for (const sender of senders) sender.enqueue(new Uint8Array(bytes));
  await eventually(() => expect(senders.every(({ desiredSize }) => desiredSize === 1)).toBe(true));
  expect((await post({ text: "z" })).status).toBe(200);

  for (const sender of senders) sender.error(new Error("aborted"));
  const statuses = (await Promise.all(stalled)).map(({ status }) => status);
  expect(statuses).toEqual(statuses.map((_, at) => (at === 0 && bytes === 1000 ? 429 : 400)));
  expect(warnings).toEqual([]);
});

test("waiting requests share a job only if their options agree", async () => {
  const { post, jobs, release, holding, started } = heldService();
  const responses = [post({ text: "a" })];
  await started();
  responses.push(post({ text: "b" }), post({ text: "c" }), post({ text: "d", minScore: 0.5 }));
  await holding(4);
  release();
  await Promise.all(responses);
  expect(jobs.map(({ texts }) => texts)).toEqual([["a"], ["b", "c"], ["d"]]);
});

test("a post that breaks the model fails only its own request, and is not logged", async () => {
  const { post, warnings, release, holding, started } = heldService();
  const responses = [post({ text: "a" })];
  await started();
  responses.push(post({ text: "private words" }), post({ text: "c" }));
  await holding(3);
  release();
  const [, failed, neighbour] = await Promise.all(responses);
  expect(failed.status).toBe(500);
  expect(await echoed(neighbour)).toEqual(["c"]);
  expect(warnings).toHaveLength(1);
  expect(warnings[0] + (await failed.text())).not.toContain("private");
});
