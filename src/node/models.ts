import { fetchModel, loadOn, type ModelSource } from "../model/load.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { readBytes, writeAtomically } from "./files.ts";
import { nodeHost } from "./host.ts";

export function readModel(source: string | URL): Promise<Uint8Array> {
  if (/^https?:/.test(`${source}`)) return fetchModel(source);
  return readBytes(`${source}`.startsWith("file:") ? new URL(source) : source);
}

/** Opens the bundled model, or one from a path, an address or bytes. */
export function load(source?: ModelSource): Promise<Tagger> {
  return loadOn(nodeHost, readModel, source);
}

/** Writes a `.mixtag` file atomically. */
export async function save(tagger: Tagger, path: string): Promise<void> {
  await writeAtomically(path, await tagger.toBytes());
}
