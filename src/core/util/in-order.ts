/**
 * Starts `work` on each item while fewer than `limit.window` results are undelivered, and gives the results in order.
 * A finished result never waits for further input, and a failure of the input comes after the results before it.
 */
export async function* mapInOrder<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  limit: { readonly window: number },
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const started: Promise<Result>[] = [];
  let ended = false;
  let wakeReader = (): void => {};
  let wakeConsumer = (): void => {};

  function add(result: Promise<Result>): void {
    // It is awaited in its turn, or never if the consumer stops first.
    result.catch(() => {});
    started.push(result);
    wakeConsumer();
  }

  async function read(): Promise<void> {
    try {
      for await (const item of items) {
        if (ended) break;
        add(work(item));
        while (!ended && started.length >= limit.window) await new Promise<void>((wake) => (wakeReader = wake));
        if (ended) break;
      }
    } catch (error) {
      add(Promise.reject(error));
    }
    ended = true;
    wakeConsumer();
  }

  void read();
  try {
    for (;;) {
      while (!ended && started.length === 0) await new Promise<void>((wake) => (wakeConsumer = wake));
      if (started.length === 0) return;
      const result = await started[0];
      started.shift();
      wakeReader();
      yield result;
    }
  } finally {
    ended = true;
    wakeReader();
  }
}
