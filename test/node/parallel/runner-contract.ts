import { expect, onTestFinished, test } from "vitest";
import { openRunner } from "../../../src/node/parallel/open.ts";
import { MixtagError } from "../../../src/node.ts";
import { travelModel, travelPosts } from "../../support/travel-model.ts";

const tagger = await travelModel();

/** The tests that every runner must pass. `place` gives the options that open one. */
export function testRunner(place: () => Promise<Parameters<typeof openRunner>[0]>): void {
  async function open() {
    const runner = await openRunner(await place());
    onTestFinished(() => runner.close());
    return { runner, model: await runner.share(await tagger.toBytes()) };
  }

  test("come back in order, repeats included, with a bounded number in flight", async () => {
    const { runner, model } = await open();
    const batches = Array.from({ length: 30 }, (_, index) =>
      travelPosts(index % 2 ? 3 : 60 - index, index % 2 ? 0 : index),
    );
    const outputs: string[][] = [];
    function* inputs() {
      for (const [index, posts] of batches.entries()) {
        expect(index - outputs.length).toBeLessThanOrEqual(runner.window);
        yield { model, posts };
      }
    }
    for await (const output of runner.map("tag", inputs())) outputs.push(output);
    expect(runner.window).toBeLessThan(10);
    expect(outputs).toEqual(batches.map((posts) => posts.map((post) => JSON.stringify(tagger.tag(post)))));
  });

  test("fail with their own error, and the runner goes on", async () => {
    const { runner, model } = await open();
    const error = await runner.run("tag", { model, posts: ["a"], options: { labels: ["CITY"] } }).catch((e) => e);
    expect(error).toBeInstanceOf(MixtagError);
    expect(error).toMatchObject({ code: "usage", message: expect.stringContaining('no label "CITY"') });
    await expect(runner.run("tag", { model: "unknown", posts: [] })).rejects.toThrow("unknown was not shared");

    const signal = AbortSignal.abort();
    await expect(runner.run("tag", { model, posts: ["a"] }, { signal })).rejects.toMatchObject({ name: "AbortError" });
    expect(await runner.run("tag", { model, posts: [""] })).toEqual(["[]"]);
  });
}
