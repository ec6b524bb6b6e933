import type { Document } from "../core/document.ts";
import { parseWith } from "../core/options.ts";
import { joinBytes } from "../core/util/bytes.ts";
import { decodeText } from "./decode.ts";
import { detectFormat } from "./detect.ts";
import { readerOf } from "./formats.ts";
import { type ByteSource, collect, type Input, STDIN } from "./input.ts";
import { type ReadOptions, readOptions } from "./options.ts";
import { badInput, Reporter } from "./problems.ts";
import { settleSpans } from "./spans.ts";

/** Bytes looked at to learn a file's format and layout. */
const HEAD = 2 ** 16;

async function* replay(head: Uint8Array, rest?: AsyncGenerator<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield head;
  if (rest) yield* rest;
}

/** Someone may be typing the posts to be tagged, so then one line is enough. */
async function readHead(chunks: AsyncGenerator<Uint8Array>, oneLine?: boolean): Promise<Uint8Array> {
  const head: Uint8Array[] = [];
  for (let size = 0; size < HEAD; ) {
    const { done, value } = await chunks.next();
    if (done) break;
    head.push(value);
    size += value.length;
    if (oneLine && value.includes(10)) break;
  }
  return joinBytes(head);
}

async function headLines(head: Uint8Array, { encoding }: ReadOptions): Promise<string[]> {
  let text = "";
  for await (const piece of decodeText(replay(head.subarray(0, HEAD)), encoding, () => {})) text += piece;
  const lines = text.split(text.includes("\n") ? /\r?\n/ : "\r");
  const isCut = head.length >= HEAD || text.endsWith("\n");
  return isCut && lines.length > 1 ? lines.slice(0, -1) : lines;
}

/** The posts of a stream of bytes, in any format: one array for each chunk read. */
export async function* readDocuments(source: ByteSource, options: ReadOptions = {}): AsyncGenerator<Document[]> {
  parseWith(readOptions, options);
  const file = source.name;
  const report = new Reporter(options);
  const chunks = (async function* () {
    yield* source.chunks;
  })();
  try {
    const head = await readHead(chunks, options.ignoreLabels);
    const bytes = replay(head, chunks);
    let warned = false;
    const input: Input = {
      file,
      options,
      report,
      bytes,
      head: await headLines(head, options),
      text: decodeText(bytes, options.encoding, () => {
        const message = "Lines that are not UTF-8 were read as Windows-1252. If that is wrong, give --encoding.";
        if (!warned) report.note("encoding", message, { file });
        warned = true;
      }),
      companion: (name, settings) => {
        if (source.open) return collect(readDocuments(source.open(name), settings));
        throw badInput("These annotations need a file of posts.", "Read them from disk, with `posts`.", { file });
      },
    };
    const format = options.from ?? detectFormat(input);
    options.onFormat?.(format);
    const read = await readerOf(format);
    let count = 0;
    for await (const batch of read(input)) {
      options.signal?.throwIfAborted();
      const documents = options.ignoreLabels
        ? batch
        : batch.filter((document) => report.attempt(() => settleSpans(document, options, report)));
      count += documents.length;
      if (documents.length > 0) yield documents;
    }
    if (count === 0 && file !== STDIN) report.note("lossy", "This file holds no posts.", { file });
    report.finish();
  } finally {
    await chunks.return();
  }
}

/** The posts of a file that is already in memory. `name` hints at its format and appears in messages. */
export function parseCorpus(
  contents: string | Uint8Array,
  { name = "input", ...options }: ReadOptions & { name?: string } = {},
): Promise<Document[]> {
  const bytes = typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
  const chunks = Array.from({ length: Math.ceil(bytes.length / HEAD) }, (_, index) =>
    bytes.subarray(index * HEAD, (index + 1) * HEAD),
  );
  return collect(readDocuments({ name, chunks }, options));
}
