import { setImmediate as nextTurn } from "node:timers/promises";

const BATCH = 4000;

/** Some items in batches, between which the server answers saves. */
export async function* paced<Item>(items: readonly Item[]): AsyncGenerator<Item[]> {
  for (let at = 0; at < items.length; at += BATCH, await nextTurn()) yield items.slice(at, at + BATCH);
}
