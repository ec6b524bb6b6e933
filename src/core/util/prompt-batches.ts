/** How long a short batch waits for more items. */
const LINGER_MS = 20;

/**
 * Regroups items, or arrays of them, into batches of `size`. A shorter batch leaves when the source pauses, ends or
 * fails, so that a live feed is answered as it arrives and nothing read before a fault is lost.
 */
export async function* promptBatches<Item>(
  source: Iterable<Item | readonly Item[]> | AsyncIterable<Item | readonly Item[]>,
  size: number,
): AsyncGenerator<Item[]> {
  const held: Item[] = [];
  let ended = false;
  let wakeReader = (): void => {};
  let wakeConsumer = (): void => {};

  async function read(): Promise<void> {
    try {
      for await (const next of source) {
        const wasEmpty = held.length === 0;
        if (Array.isArray(next)) for (const item of next) held.push(item);
        else held.push(next as Item);
        if (wasEmpty || held.length >= size) wakeConsumer();
        if (!ended && held.length >= size) await new Promise<void>((wake) => (wakeReader = wake));
        if (ended) break;
      }
    } finally {
      ended = true;
      wakeConsumer();
    }
  }

  const reading = read();
  // Its failure is thrown after the items before it.
  reading.catch(() => {});
  try {
    while (!ended || held.length > 0) {
      while (!ended && held.length === 0) await new Promise<void>((wake) => (wakeConsumer = wake));
      if (!ended && held.length < size) {
        let timer: ReturnType<typeof setTimeout> | undefined;
        await new Promise<void>((wake) => {
          wakeConsumer = wake;
          timer = setTimeout(wake, LINGER_MS);
        });
        clearTimeout(timer);
      }
      const count = held.length < size ? held.length : held.length - (held.length % size);
      const leaving = held.splice(0, count);
      for (let start = 0; start < count; start += size) yield leaving.slice(start, start + size);
      wakeReader();
    }
    await reading;
  } finally {
    ended = true;
    wakeReader();
  }
}
