import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { mapInOrder } from "../../../src/core/util/in-order.ts";
import { promptBatches } from "../../../src/core/util/prompt-batches.ts";

const quick = { seed: 1, numRuns: 50 };

async function drain<Item>(items: AsyncIterable<Item>, into: Item[] = []): Promise<Item[]> {
  for await (const item of items) into.push(item);
  return into;
}

test("mapInOrder keeps the order and its window, whenever the work finishes", async () => {
  const delays = fc.array(fc.nat(5), { maxLength: 30 });
  const property = fc.asyncProperty(delays, fc.integer({ min: 1, max: 6 }), async (turns, window) => {
    let running = 0;
    let most = 0;
    const results = mapInOrder(turns.keys(), { window }, async (index) => {
      most = Math.max(most, ++running);
      for (let turn = 0; turn <= turns[index]; turn++) await setImmediate();
      running--;
      return index;
    });
    expect(await drain(results)).toEqual([...turns.keys()]);
    expect(most).toBe(Math.min(window, turns.length));
  });
  await fc.assert(property, quick);
});

test("promptBatches regroups arrays and single items into full batches", async () => {
  const source = fc.array(fc.oneof(fc.nat(), fc.array(fc.nat(), { maxLength: 20 })));
  const property = fc.asyncProperty(source, fc.integer({ min: 1, max: 7 }), async (items, size) => {
    const batches = await drain(promptBatches(items, size));
    expect(batches.flat()).toEqual(items.flat());
    expect(batches.every(({ length }) => length > 0 && length <= size)).toBe(true);
  });
  await fc.assert(property, quick);
});

const STAGES = {
  mapInOrder: (items: AsyncIterable<number>) => mapInOrder(items, { window: 4 }, async (item) => [item]),
  promptBatches: (items: AsyncIterable<number>) => promptBatches(items, 4),
};

test.each(Object.entries(STAGES))("%s answers a feed that has gone quiet", async (_, stage) => {
  async function* feed() {
    yield 1;
    await new Promise(() => {});
  }
  const results = stage(feed());
  expect((await results.next()).value).toEqual([1]);
  await results.return(undefined);
});

test.each(Object.entries(STAGES))("%s gives what came before a fault, then the fault", async (_, stage) => {
  async function* feed() {
    yield* [1, 2, 3, 4, 5];
    throw new Error("bad line");
  }
  const seen: number[][] = [];
  await expect(drain(stage(feed()), seen)).rejects.toThrow("bad line");
  expect(seen.flat()).toEqual([1, 2, 3, 4, 5]);
});

test.each(Object.entries(STAGES))("%s reads little ahead, and closes an endless source", async (_, stage) => {
  let read = 0;
  let closed = false;
  async function* feed() {
    try {
      for (;;) yield read++;
    } finally {
      closed = true;
    }
  }
  for await (const _first of stage(feed())) {
    await setImmediate();
    break;
  }
  await setImmediate();
  expect(read).toBeLessThanOrEqual(8);
  expect(closed).toBe(true);
});
