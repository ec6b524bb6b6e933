import { open } from "node:fs/promises";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { MixtagError } from "../errors.ts";
import type { Control } from "../options.ts";
import { parseVectors, type VectorSelection } from "../vectors/parse.ts";
import type { WordVectors } from "../vectors/vectors.ts";
import { fileError } from "./files.ts";

/** Streams a word2vec, GloVe or fastText file, gzipped or not, keeping only the selected rows in memory. */
export async function readVectors(path: string, options?: VectorSelection & Control): Promise<WordVectors> {
  try {
    const file = await open(path);
    const { buffer: magic } = await file.read(Buffer.alloc(2), 0, 2, 0);
    const bytes = file.createReadStream({ start: 0, highWaterMark: 2 ** 20 });
    const gzipped = magic[0] === 0x1f && magic[1] === 0x8b;
    return await parseVectors(
      gzipped ? pipeline(bytes, createGunzip({ chunkSize: 2 ** 18 }), () => {}) : bytes,
      path,
      options,
    );
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith?.("Z_")) throw fileError(error, path);
    throw new MixtagError("input", "The gzip data is truncated or damaged.", "Copy the file again.", { file: path });
  }
}
