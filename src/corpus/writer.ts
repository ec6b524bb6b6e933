import type { Document } from "../core/document.ts";
import type { WriteOptions } from "./options.ts";
import type { Reporter } from "./problems.ts";

/** Turns posts into text. What a format needs before its first post comes with that post, or from `end`. */
export interface Writer {
  write(document: Document): string;
  end?(): string;
}

export type WriterFactory = (options: WriteOptions, report: Reporter) => Writer;
