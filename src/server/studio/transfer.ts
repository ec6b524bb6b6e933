// Files on their way in and out.
import { parse } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Context } from "hono";
import type * as z from "zod";
import type { Document } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { parseWith } from "../../core/options.ts";
import { extensionFor } from "../../corpus/format-names.ts";
import type { ByteSource } from "../../corpus/input.ts";
import { type JsonObject, parseJson } from "../../corpus/json-text.ts";
import { type ReadOptions, writeOptions } from "../../corpus/options.ts";
import { readDocuments } from "../../corpus/read.ts";
import { writeDocuments } from "../../corpus/write.ts";
import { unpacked } from "../../node/io/streams.ts";
import { Refusal } from "../errors.ts";
import { labelledPages } from "./posts.ts";
import { documentOf, type Project } from "./project.ts";

const CHUNK = 2 ** 16;

interface Upload<Options> {
  file: string;
  options: Options;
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
  const options = parseWith(schema, parseJson(`${json}`, { file: "options" }));
  const open = (): ByteSource => {
    if (posts instanceof File) return sourceOf(posts);
    const remedy = 'Choose it under "How to read the file".';
    throw new MixtagError("input", "These annotations need their file of posts.", remedy, { file: file.name });
  };
  const settings = { ...options, posts: posts instanceof File ? posts.name : undefined, signal: req.raw.signal };
  return {
    file: file.name,
    options,
    read: (more) => readDocuments({ ...sourceOf(file), open }, { ...settings, ...more }),
  };
}

/** A file named after the project. */
export function download(body: BodyInit, project: Project, extension: string): Response {
  const name = encodeURIComponent(`${parse(project.path).name}.${extension}`).replace(/['()*]/g, "_");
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

/** Written whole before it is sent, so that a post which the format cannot hold gives an error and not half a file. */
export async function corpusDownload(project: Project, query: object): Promise<Response> {
  const options = parseWith(writeOptions, query);
  const warnings: string[] = [];
  const pieces: (string | Uint8Array)[] = [];
  const onWarning = (message: string): unknown => warnings.push(message);
  for await (const piece of writeDocuments(labelledDocuments(project), { ...options, onWarning })) pieces.push(piece);
  const response = download(new Blob(pieces as BlobPart[]), project, extensionFor(options.to ?? "jsonl"));
  response.headers.set("mixtag-warnings", encodeURIComponent(JSON.stringify(warnings.slice(0, 3))));
  return response;
}
