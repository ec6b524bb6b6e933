// Files and standard streams as the core's readers and writers want them.
import { createReadStream, createWriteStream } from "node:fs";
import { access, chmod, constants, mkdir, open, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { MixtagError } from "../../core/errors.ts";
import { type ByteSource, STDIN } from "../../corpus/input.ts";
import { expandsTooFar, LIMITS } from "../../corpus/limits.ts";
import { fileError } from "./files.ts";

/** The path that stands for standard input or output. */
export const STANDARD = "-";
const CHUNK = 2 ** 16;

async function* gunzip(chunks: AsyncIterable<Uint8Array>, file: string): AsyncGenerator<Uint8Array> {
  const inflater = (await import("node:zlib")).createGunzip({ chunkSize: CHUNK });
  // A failure on either side destroys the inflater, and so reaches the loop below.
  pipeline(Readable.from(chunks, { objectMode: false }), inflater).catch(() => {});
  let size = 0;
  try {
    for await (const chunk of inflater) {
      size += chunk.length;
      if (size > LIMITS.expanded && size > inflater.bytesWritten * LIMITS.gzipRatio) throw expandsTooFar(file);
      yield chunk;
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith("Z_")) throw error;
    throw new MixtagError("input", `The gzip data is damaged (${message}).`, "Get a whole copy.", { file });
  }
}

/** A file's bytes, unpacked if they begin as gzip does. */
export async function* unpacked(rest: AsyncIterableIterator<Uint8Array>, name: string): AsyncGenerator<Uint8Array> {
  const { done, value: first } = await rest.next();
  if (done) return;
  const all = (async function* () {
    yield first;
    yield* rest;
  })();
  yield* first[0] === 0x1f && first[1] === 0x8b ? gunzip(all, name) : all;
}

async function* chunksOf(path: string, name: string, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  const stream = path === STANDARD ? process.stdin : createReadStream(path, { highWaterMark: CHUNK });
  const cancel = (): unknown => stream.destroy(signal?.reason);
  signal?.addEventListener("abort", cancel);
  try {
    yield* unpacked(stream[Symbol.asyncIterator](), name);
  } catch (error) {
    throw fileError(error, name);
  } finally {
    signal?.removeEventListener("abort", cancel);
    stream.destroy();
  }
}

export function openSource(path: string, signal?: AbortSignal): ByteSource {
  const name = path === STANDARD ? STDIN : path;
  return { name, chunks: chunksOf(path, name, signal), open: (other) => openSource(other, signal) };
}

/** Whether a file is one of `others`, under any name. Windows's file numbers need all 64 bits. */
export async function isAmong(path: string, others: readonly (string | undefined)[]): Promise<boolean> {
  const [target, ...found] = await Promise.all(
    [path, ...others].map((name) =>
      stat(name === STANDARD ? "/dev/stdin" : (name ?? ""), { bigint: true }).catch(() => {}),
    ),
  );
  return Boolean(target?.isFile() && found.some((other) => other?.ino === target.ino && other.dev === target.dev));
}

/** Refuses an output that is one of the inputs. */
export async function refuseOverwrite(
  output: string | undefined,
  inputs: readonly (string | undefined)[],
): Promise<void> {
  if (!output || output === STANDARD || !(await isAmong(output, inputs))) return;
  throw new MixtagError("usage", "The output is also an input.", "Choose another path.", { file: output });
}

/** Refuses a path that cannot be written, before a long run would find that out. Missing folders are made later. */
export async function checkWritable(output: string): Promise<void> {
  if (output === STANDARD) return;
  try {
    const existing = await stat(output).catch(unlessMissing);
    // Opening a folder to write fails as the write would.
    if (existing?.isDirectory()) await (await open(output, "a")).close();
    let nearest = existing && !existing.isFile() ? output : dirname(resolve(output));
    while (!(await stat(nearest).catch(unlessMissing)) && nearest !== dirname(nearest)) nearest = dirname(nearest);
    await access(nearest, constants.W_OK);
  } catch (error) {
    throw fileError(error, output, "output");
  }
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

async function pour(
  pieces: AsyncIterable<string | Uint8Array>,
  path: string,
  zipped: boolean,
  flush: boolean,
): Promise<void> {
  const zipper = zipped && (await import("node:zlib")).createGzip();
  const file = createWriteStream(path, { flush, highWaterMark: CHUNK * 4 });
  await (zipper ? pipeline(pieces, zipper, file) : pipeline(pieces, file));
}

/**
 * Writes text as it comes, no faster than it is taken. A file is replaced only once all of it is written, and gzipped
 * if its name ends in `.gz`.
 */
export async function writePieces(
  pieces: AsyncIterable<string | Uint8Array>,
  path: string = STANDARD,
  zipped = /\.gz$/i.test(path),
): Promise<void> {
  if (path === STANDARD) {
    for await (const piece of pieces) {
      if (!process.stdout.write(piece)) await new Promise((resume) => process.stdout.once("drain", resume));
    }
    return;
  }
  const existing = await stat(path).catch(() => {});
  const target = existing?.isFile() ? await realpath(path) : path;
  const draft = join(dirname(target), `.${basename(target).slice(0, 100)}.${crypto.randomUUID().slice(0, 8)}.tmp`);
  try {
    // A device or a named pipe is written to, not replaced.
    if (existing && !existing.isFile()) return await pour(pieces, path, zipped, false);
    await mkdir(dirname(target), { recursive: true });
    await pour(pieces, draft, zipped, true);
    if (existing) await chmod(draft, existing.mode);
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw fileError(error, path, "output");
  }
}

/** Writes a whole file, so that a reader sees the old contents or the new and nothing between. */
export function writeAtomically(path: string, contents: string | Uint8Array): Promise<void> {
  return writePieces(Readable.from([contents]), resolve(path), false);
}
