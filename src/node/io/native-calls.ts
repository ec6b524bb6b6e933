// A thread that is terminated while it loads or calls a native package (ONNX Runtime, SQLite) aborts the whole process. So
// the threads count such calls in shared memory, and a thread is stopped only while there is none.
import { setTimeout as sleep } from "node:timers/promises";
import { getEnvironmentData, isMainThread, setEnvironmentData } from "node:worker_threads";

const KEY = "mixtag native calls";
/** The counts of calls under way, and of those who wait for them to end. */
const [CALLS, WAITING] = [0, 1];
const POLL_MS = 5;
/** A thread that died in a call never ends it. */
const MOST_WAIT_MS = 60_000;

if (!getEnvironmentData(KEY)) {
  setEnvironmentData(KEY, new Int32Array(new SharedArrayBuffer(8)));
  if (isMainThread) process.once("exit", waitAtExit);
}
const counts = getEnvironmentData(KEY) as Int32Array;

const isBusy = (deadline: number): boolean => Atomics.load(counts, CALLS) > 0 && Date.now() < deadline;

export async function nativeCall<Result>(call: () => Result | Promise<Result>): Promise<Result> {
  if (isMainThread) return call();
  for (; ; await sleep(POLL_MS)) {
    if (Atomics.load(counts, WAITING) > 0) continue;
    // Counted and then checked again, so that no stop can fall between the check and the call.
    Atomics.add(counts, CALLS, 1);
    try {
      if (Atomics.load(counts, WAITING) === 0) return await call();
    } finally {
      Atomics.sub(counts, CALLS, 1);
    }
  }
}

/** Holds back new calls, and runs `stop` once those under way have ended. It must terminate its threads before it returns. */
export async function betweenNativeCalls<Result>(stop: () => Result): Promise<Awaited<Result>> {
  Atomics.add(counts, WAITING, 1);
  try {
    const deadline = Date.now() + MOST_WAIT_MS;
    while (isBusy(deadline)) await sleep(POLL_MS);
    return await stop();
  } finally {
    Atomics.sub(counts, WAITING, 1);
  }
}

/** Exiting terminates every thread, and allows no timers. */
function waitAtExit(): void {
  Atomics.add(counts, WAITING, 1);
  const deadline = Date.now() + MOST_WAIT_MS;
  while (isBusy(deadline)) Atomics.wait(counts, CALLS, Atomics.load(counts, CALLS), POLL_MS);
}
