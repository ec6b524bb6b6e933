import { addAbortListener, setMaxListeners } from "node:events";
import { setTimeout } from "node:timers/promises";

/** Rejects with the reason of the first of `signals` to abort, even if `work` never settles. */
export function unlessAborted<Value>(work: Promise<Value>, signals: AbortSignal[]): Promise<Value> {
  setMaxListeners(0, ...signals);
  return new Promise((resolve, reject) => {
    const listeners = signals.map((signal) => addAbortListener(signal, () => reject(signal.reason)));
    work.then(resolve, reject).finally(() => {
      for (const listener of listeners) listener[Symbol.dispose]();
    });
  });
}

/** Gives tidying a short while, since a command to a server that is away waits for ever. */
export async function withinMoments(tidying: Promise<unknown>): Promise<void> {
  const done = new AbortController();
  await Promise.race([tidying, setTimeout(1000, undefined, { signal: done.signal })]).finally(() => done.abort());
}
