import type { Document } from "../core/document.ts";
import type { WriteOptions } from "./options.ts";
import type { Reporter } from "./problems.ts";

/** Turns posts into a file's contents: `start`, then each post, then `end`. */
export interface Writer {
  start?: string;
  write(document: Document): string;
  end?(): string | Uint8Array;
}

/** A table takes its columns from `sample`. */
export type WriterFactory = (options: WriteOptions, report: Reporter, sample: readonly Document[]) => Writer;
