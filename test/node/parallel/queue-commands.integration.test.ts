import { expect, test } from "vitest";
import { distill, sweep } from "../../../src/node.ts";
import { cuedPosts, RECIPE } from "../../experiment/corpora.ts";
import { scratch } from "../../support/cli.ts";
import { startQueueServer } from "../../support/queue.ts";
import { travelModel, travelPosts } from "../../support/travel-model.ts";

/** What `work` gives on this machine's threads, and on a queue's worker. */
async function bothWays<Result>(work: (where: object) => Promise<Result>): Promise<Result[]> {
  const server = await startQueueServer();
  await server.startWorker();
  const results = [await work({ threads: 1 }), await work({ queue: server.url })];
  expect(await server.redis.keys("mixtag:blob:*")).not.toEqual([]);
  return results;
}

test("a sweep on a queue gives a local sweep's results", async () => {
  const recipe = [scratch({ "cued.json": RECIPE })("cued.json")];
  const options = { names: ["toy"], recipe, folds: 2, learner: ["crf", "mira"] };
  const [local, queued] = await bothWays((where) => sweep([cuedPosts(40, 1)], { ...options, ...where }));
  expect(local.results).toHaveLength(2);
  expect(queued.results).toEqual(local.results);
});

test("distilling on a queue gives a local run's model", async () => {
  const vectors = scratch({ "vectors.txt": "on 1 0\nday 0 1\n" })("vectors.txt");
  const options = { teacher: await travelModel(), vectors, width: 16, hidden: 8, iterations: 1 };
  const posts = travelPosts(600).map((text) => ({ text }));
  const [local, queued] = await bothWays(async (where) => (await distill(posts, { ...options, ...where })).toBytes());
  expect(Buffer.compare(queued, local)).toBe(0);
});
