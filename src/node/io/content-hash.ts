import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { fileError } from "./files.ts";

/** SHA-256, in hex. */
export function contentHash(contents: string | Uint8Array): string {
  return createHash("sha256").update(contents).digest("hex");
}

/** Of a file's bytes, or of the names and bytes of all that a folder holds. */
export async function pathHash(path: string): Promise<string> {
  const hash = createHash("sha256");
  try {
    if (!(await stat(path)).isDirectory()) for await (const chunk of createReadStream(path)) hash.update(chunk);
    else for (const name of (await readdir(path)).sort()) hash.update(name).update(await pathHash(join(path, name)));
  } catch (error) {
    throw fileError(error, path);
  }
  return hash.digest("hex");
}
