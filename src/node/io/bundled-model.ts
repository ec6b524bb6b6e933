import { closeSync, fstatSync, openSync, read } from "node:fs";
import { promisify } from "node:util";
import { readBytes } from "./files.ts";
import { packageFile } from "./package-files.ts";

const PATH = "models/bundled.mixtag";

let ahead: Promise<Uint8Array | undefined> | undefined;

/** `readFile` would need this thread after every half megabyte. */
async function readAtOnce(): Promise<Uint8Array | undefined> {
  const file = openSync(packageFile(PATH), "r");
  try {
    const buffer = Buffer.allocUnsafeSlow(fstatSync(file).size);
    const { bytesRead } = await promisify(read)(file, buffer, 0, buffer.length, 0);
    return bytesRead === buffer.length ? buffer : undefined;
  } finally {
    closeSync(file);
  }
}

/** Has another thread read the bundled model while this one is busy. A failure is left for `readBundledModel` to meet. */
export function readAhead(): void {
  ahead = readAtOnce().catch(() => undefined);
}

export async function readBundledModel(): Promise<Uint8Array> {
  const reading = ahead;
  ahead = undefined;
  return (await reading) ?? readBytes(packageFile(PATH));
}
