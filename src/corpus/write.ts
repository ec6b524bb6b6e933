import type { Document } from "../core/document.ts";
import { parseWith } from "../core/options.ts";
import { writerOf } from "./formats.ts";
import { type WriteOptions, writeOptions } from "./options.ts";
import { Reporter } from "./problems.ts";

/** All posts, or a stream of arrays of them. */
export type Documents = readonly Document[] | AsyncIterable<readonly Document[]>;

function* slices(documents: readonly Document[]): Generator<readonly Document[]> {
  for (let at = 0; at < documents.length; at += 512) yield documents.slice(at, at + 512);
}

/** The text of a file in the format `to`: one piece for each array of posts. */
export async function* writeDocuments(documents: Documents, options: WriteOptions = {}): AsyncGenerator<string> {
  const { to = "jsonl", bom } = parseWith(writeOptions, options);
  const report = new Reporter(options);
  const writer = (await writerOf(to))(options, report);
  if (bom) yield "\ufeff";
  for await (const batch of Symbol.asyncIterator in documents ? documents : slices(documents)) {
    options.signal?.throwIfAborted();
    let text = "";
    for (const document of batch) text += writer.write(document);
    if (text) yield text;
  }
  const last = writer.end?.();
  if (last) yield last;
  report.finish();
}

/** A whole file's text. */
export async function formatCorpus(documents: Documents, options?: WriteOptions): Promise<string> {
  let text = "";
  for await (const piece of writeDocuments(documents, options)) text += piece;
  return text;
}
