import { type ErrorCode, MixtagError, type Source } from "../../../core/errors.ts";
import type { Control } from "../../../core/options.ts";

/** How many opened blobs a thread keeps. */
export const MOST_OPEN = 16;

/** What a job may use besides its input. It must not assume the submitter's disk. */
export interface JobContext {
  /**
   * What `make` builds from a shared blob, such as `open(hash, load)` for a model. Each thread keeps the last few
   * results by hash, so a blob must always be opened the same way. All threads see the same bytes: never write to them.
   */
  open<Value>(hash: string, make: (bytes: Uint8Array) => Value | Promise<Value>): Promise<Value>;
  /** Reaches the submitter's own `onProgress` and `onWarning`. Cancelling ends the thread, so there is no signal. */
  control: Omit<Control, "signal">;
}

/** An error as data: cloning it between threads or machines would lose its class and code. */
export interface Failure {
  message: string;
  stack?: string;
  code?: ErrorCode;
  source?: Source;
}

export type Outcome = { output: unknown } | { failure: Failure };

export function failureOf(error: unknown): Failure {
  if (error instanceof MixtagError) return { message: error.message, code: error.code, source: error.source };
  return error instanceof Error ? { message: error.message, stack: error.stack } : { message: `${error}` };
}

export function errorOf({ message, stack, code, source }: Failure): Error {
  const error = code ? new MixtagError(code, "", "", source) : new Error();
  return Object.assign(error, { message, stack: stack ?? `${error.name}: ${message}` });
}
