import * as z from "zod";
import { MixtagError, type Source } from "./errors.ts";

export const threadsOption = z
  .int()
  .min(1)
  .max(256)
  .optional()
  .describe("threads to work on (default: one for each core)");

/** Validates options, or a JSON file when `source` is given, and names the field at fault. */
export function parseWith<Schema extends z.ZodType>(schema: Schema, value: unknown, source?: Source): z.output<Schema> {
  // Most schemas are used once, which does not repay compiling them.
  const result = schema.safeParse(value, { jitless: true });
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0];
  const cause = path.length > 0 ? `Bad value for "${path.join(".")}": ${message}.` : `${message}.`;
  throw new MixtagError(source ? "input" : "usage", cause, "Correct it and try again.", source);
}

/** The options that none of `schemas` declares. */
export function otherOptions<Options extends object>(options: Options, ...schemas: z.ZodObject[]): Options {
  const others = Object.entries(options).filter(([name]) => !schemas.some(({ shape }) => name in shape));
  return Object.fromEntries(others) as Options;
}

/** `minScore` is `--min-score`. */
export const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

/** The names of the options that ask for something: not those that are absent, false or an empty list. */
export function givenNames(options: object): string[] {
  return Object.entries(options)
    .filter(([, value]) => value !== undefined && value !== false && !(Array.isArray(value) && value.length === 0))
    .map(([name]) => name);
}

/** The options of these names. */
export function pickOptions<Options extends object>(options: Options, names: readonly string[]): Partial<Options> {
  return Object.fromEntries(Object.entries(options).filter(([name]) => names.includes(name))) as Partial<Options>;
}

/** Refuses any of `options` that was given, since it would have no effect `when`, such as "without --queue". */
export function refuseUnused(options: object, when: string, remedy = "Leave it out."): void {
  const [name] = givenNames(options);
  if (name !== undefined) throw new MixtagError("usage", `${flagOf(name)} has no effect ${when}.`, remedy);
}

/** One step of a long job. */
export interface Progress {
  task: string;
  done: number;
  total?: number;
  /** Figures to show beside the count, such as the loss. */
  detail?: string;
}

/** How a caller watches and stops a long job. The library never prints. */
export interface Control {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  onWarning?: (message: string) => void;
}
