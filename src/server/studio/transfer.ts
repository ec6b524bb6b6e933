// Files on their way in and out.
import { parse } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Context } from "hono";
import type * as z from "zod";
import type { Document } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { extensionFor, type OutputFormat } from "../../corpus/format-names.ts";
import { type ByteSource, collect } from "../../corpus/input.ts";
import { type JsonObject, parseJson } from "../../corpus/json-text.ts";
import { type Outline, type ReadOptions, type WriteOptions, writeOptions } from "../../corpus/options.ts";
import { readDocuments } from "../../corpus/read.ts";
import { type Documents, writeDocuments } from "../../corpus/write.ts";
import { unpacked } from "../../node/io/streams.ts";
import { Refusal } from "../errors.ts";
import { paced } from "./paced.ts";
import { labelledPages } from "./posts.ts";
import { documentOf, type Project } from "./project.ts";
import type { Reading } from "./protocol.ts";
import { parseRequest } from "./request.ts";

const CHUNK = 2 ** 16;
const TOKEN_FILES: OutputFormat[] = ["conll", "token-csv", "crfsuite"];

export interface Upload<Options> {
  file: string;
  options: Options;
  /** Filled in as the file is read. */
  outline: Outline;
  read(more: ReadOptions): AsyncGenerator<Document[]>;
}

/** Small chunks, with a turn of the event loop between them, so that saves are answered during a long read. */
async function* chunksOf(file: File): AsyncGenerator<Uint8Array> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  for (let at = 0; at < bytes.length; at += CHUNK, await nextTurn()) yield bytes.subarray(at, at + CHUNK);
}

const sourceOf = (file: File): ByteSource => ({ name: file.name, chunks: unpacked(chunksOf(file), file.name) });

/** A form with a `file`, `options` as JSON, and perhaps the `posts` that the file points into. No disk is read. */
export async function readUpload<Schema extends z.ZodType<ReadOptions>>(
  { req }: Context,
  schema: Schema,
): Promise<Upload<z.output<Schema>>> {
  const { file, posts, options: json = "{}" } = await req.parseBody().catch((): Record<string, undefined> => ({}));
  if (!(file instanceof File)) throw new Refusal(400, "Send a form with a file.", "file");
  const options = parseRequest(schema, parseJson(`${json}`, { file: "options" }));
  const open = (): ByteSource => {
    if (posts instanceof File) return sourceOf(posts);
    const remedy = 'Choose it under "How to read the file".';
    throw new MixtagError("input", "These annotations need their file of posts.", remedy, { file: file.name });
  };
  const settings = { ...options, posts: posts instanceof File ? posts.name : undefined, signal: req.raw.signal };
  const outline: Outline = {};
  const onOutline = (found: Outline): unknown => Object.assign(outline, found);
  return {
    file: file.name,
    options,
    outline,
    read: (more) => readDocuments({ ...sourceOf(file), open }, { ...settings, onOutline, ...more }),
  };
}

/** The outcome of work on an upload. A fault in the file is part of the answer. */
export async function readingOf<Result>({ outline }: Upload<unknown>, work: Promise<Result>): Promise<Reading<Result>> {
  try {
    return { outline, result: await work };
  } catch (error) {
    if (error instanceof MixtagError) return { outline, problem: error.message };
    throw error;
  }
}

/** A file named after the project, or after the file that it was made from. */
export function download(body: BodyInit, path: string, extension: string): Response {
  const name = encodeURIComponent(`${parse(path).name}.${extension}`).replace(/['()*]/g, "_");
  const disposition = `attachment; filename*=UTF-8''${name}`;
  return new Response(body, {
    headers: { "content-type": "application/octet-stream", "content-disposition": disposition },
  });
}

async function* labelledDocuments(project: Project): AsyncGenerator<Document[]> {
  for await (const rows of labelledPages(project)) {
    yield rows.map((row) => {
      const source = { file: `post ${row.id}` };
      return {
        ...documentOf(row),
        source,
        fields: row.fields ? (parseJson(row.fields, source) as JsonObject) : undefined,
      };
    });
  }
}

/** The posts with only the token columns that all of them have, since a file of tokens has one width. */
function withCommonColumns(documents: Document[]): Document[] {
  const names = Object.keys(documents[0]?.columns ?? {}).filter((name) =>
    documents.every(({ columns }) => columns?.[name]),
  );
  return documents.map(({ columns, ...post }) =>
    columns && names.length > 0
      ? { ...post, columns: Object.fromEntries(names.map((name) => [name, columns[name]])) }
      : post,
  );
}

/** Written whole before it is sent, so that a post which the format cannot hold gives an error and not half a file. */
export async function postsDownload(documents: Documents, path: string, options: WriteOptions): Promise<Response> {
  const { to = "jsonl" } = options;
  const extension = extensionFor(to);
  const warnings: string[] = [];
  const pieces: (string | Uint8Array)[] = [];
  const onWarning = (message: string): unknown => warnings.push(message);
  const bom = extension === "csv" || extension === "tsv";
  for await (const piece of writeDocuments(documents, { bom, ...options, onWarning })) pieces.push(piece);
  const response = download(new Blob(pieces as BlobPart[]), path, extension);
  response.headers.set("mixtag-warnings", encodeURIComponent(JSON.stringify(warnings.slice(0, 3))));
  return response;
}

export async function corpusDownload(project: Project, query: object): Promise<Response> {
  const options = parseRequest(writeOptions, query);
  const all = await collect(labelledDocuments(project));
  const documents = options.to && TOKEN_FILES.includes(options.to) ? withCommonColumns(all) : all;
  return postsDownload(paced(documents), project.path, { ...options, sample: documents });
}
