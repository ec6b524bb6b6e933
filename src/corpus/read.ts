import type { Document } from "../core/document.ts";
import { parseWith } from "../core/options.ts";
import { joinBytes } from "../core/util/bytes.ts";
import { decodeText } from "./decode.ts";
import { detectFormat, standsAlone } from "./detect.ts";
import type { InputFormat } from "./format-names.ts";
import { readerOf } from "./formats.ts";
import { type ByteSource, collect, type Input, STDIN } from "./input.ts";
import { markReader } from "./marks.ts";
import { type ReadOptions, readOptions } from "./options.ts";
import { asLabelled, predictionMarker } from "./predictions.ts";
import { badInput, Reporter } from "./problems.ts";
import { settleSpans } from "./spans.ts";
import { refuseUnread } from "./unused-options.ts";

/** Bytes looked at to learn a file's format and layout. */
const HEAD = 2 ** 16;

async function* replay(head: Uint8Array, rest?: AsyncGenerator<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield head;
  if (rest) yield* rest;
}

/** Someone may be typing the posts to be tagged, so then one line is enough, or two if the first may be a header. */
async function readHead(chunks: AsyncGenerator<Uint8Array>, oneLine?: boolean): Promise<Uint8Array> {
  const head: Uint8Array[] = [];
  for (let size = 0; size < HEAD; ) {
    const { done, value } = await chunks.next();
    if (done) break;
    head.push(value);
    size += value.length;
    if (!oneLine || !value.includes(10)) continue;
    const [first, ...later] = new TextDecoder().decode(joinBytes(head).subarray(0, 4096)).split("\n");
    if (later.length > 1 || standsAlone(first)) break;
  }
  return joinBytes(head);
}

async function headLines(head: Uint8Array, { encoding }: ReadOptions): Promise<string[]> {
  let text = "";
  for await (const piece of decodeText(replay(head.subarray(0, HEAD)), encoding)) text += piece;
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
    const input: Input = {
      file,
      options,
      report,
      bytes,
      head: await headLines(head, options),
      text: decodeText(bytes, options.encoding, (message, line) => report.note("encoding", message, { file, line })),
      companion: (name, settings) => {
        if (source.open) return collect(readDocuments(source.open(name), settings));
        throw badInput("These annotations need a file of posts.", "Read them from disk, with `posts`.", { file });
      },
    };
    const { from, ignoreLabels, acceptPredictions, tagColumn } = options;
    const format = from === undefined || from === "inline" ? detectFormat(input) : from;
    options.onFormat?.(format);
    if (options.sheet && format !== "xlsx")
      report.note("lossy", "This is no workbook, so --sheet was not used.", { file });
    const read = await readerOf(format);
    const mayHaveMarks = from === "inline" || !(ignoreLabels || from === "lines" || tagColumn);
    const markPredictions = acceptPredictions ? (posts: Document[]) => posts.map(asLabelled) : predictionMarker();
    let readMarks: ReturnType<typeof markReader> | undefined;
    let count = 0;
    for await (let documents of read(input)) {
      options.signal?.throwIfAborted();
      if (mayHaveMarks && documents.length > 0) {
        readMarks ??= markReader(documents, from === "inline", report);
        documents = documents.map(readMarks);
      }
      if (!ignoreLabels)
        documents = markPredictions(
          documents.filter((post) => report.attempt(() => settleSpans(post, options, report))),
        );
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
  const onFormat = (format: InputFormat): void => refuseUnread(options, [format]);
  return collect(readDocuments({ name, chunks }, { onFormat, ...options }));
}
