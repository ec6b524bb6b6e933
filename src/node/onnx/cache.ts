import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { Readable } from "node:stream";
import type { Control } from "../../core/options.ts";
import { cacheFolder } from "../io/cache-folder.ts";
import { contentHash } from "../io/content-hash.ts";
import { fileError } from "../io/files.ts";
import { writePieces } from "../io/streams.ts";

/** A file that changed this recently could change again within one tick of its timestamps. */
const SETTLED_MS = 2000;

/** Where to keep something that `key`, a JSON value, determines. */
export function cachePath(section: string, key: unknown): string {
  return join(cacheFolder(), section, contentHash(JSON.stringify(key)).slice(0, 32));
}

/** Writes a file of the cache atomically, and leaves the signals to the program that loads a model. */
export function store(path: string, parts: readonly (string | Uint8Array)[]): Promise<void> {
  return writePieces(Readable.from(parts), path);
}

/** Passes bytes through, and reports how many megabytes of `size` have gone by. */
export async function* watched(
  chunks: AsyncIterable<Uint8Array>,
  task: string,
  size: number,
  { signal, onProgress }: Control,
): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    signal?.throwIfAborted();
    bytes += chunk.length;
    onProgress?.({ task: `${task}, MB`, done: Math.ceil(bytes / 1e6), total: Math.ceil(size / 1e6) });
    yield chunk;
  }
}

/** A file's SHA-256. It is read again whenever its status-change time moves, which no copying tool can set back. */
export async function fileHash(file: string, control: Control): Promise<string> {
  try {
    const { dev, ino, size, mtimeMs, ctimeMs } = await stat(file);
    const memo = cachePath("hashes", [dev, ino, size, mtimeMs, ctimeMs]);
    const known = await readFile(memo, "utf8").catch(() => {});
    if (known) return known;
    const settled = Date.now() - ctimeMs > SETTLED_MS;
    const hash = createHash("sha256");
    const chunks = createReadStream(file, { highWaterMark: 1 << 22 });
    for await (const chunk of watched(chunks, `checking ${basename(file)}`, size, control)) hash.update(chunk);
    const digest = hash.digest("hex");
    // A cache that cannot be written only costs time.
    if (settled) await store(memo, [digest]).catch(() => {});
    return digest;
  } catch (error) {
    throw fileError(error, file, "resource");
  }
}
