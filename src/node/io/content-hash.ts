import { createHash } from "node:crypto";

/** SHA-256, in hex. */
export function contentHash(contents: string | Uint8Array): string {
  return createHash("sha256").update(contents).digest("hex");
}
