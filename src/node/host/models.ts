import type { ListOptions } from "../../rules/options.ts";
import { fetchModel, loadOn, type ModelSource } from "../../tagger/load.ts";
import type { Tagger } from "../../tagger/tagger.ts";
import { readBytes, writeAtomically } from "../io/files.ts";
import { nodeHost } from "./host.ts";

export function readModel(source: string | URL): Promise<Uint8Array> {
  if (/^https?:/.test(`${source}`)) return fetchModel(source);
  return readBytes(`${source}`.startsWith("file:") ? new URL(source) : source);
}

/** Opens the bundled model, or one from a path, an address or bytes, and adds any word lists and typing model from their files. */
export async function load(source?: ModelSource, { retype, ...lists }: ListOptions = {}): Promise<Tagger> {
  let tagger = await loadOn(nodeHost, readModel, source);
  if (retype !== undefined) tagger = tagger.withTyper(await load(retype));
  if (Object.values(lists).every((value) => value === undefined)) return tagger;
  const { readLists } = await import("../io/name-files.ts");
  return tagger.withLists(await readLists(lists));
}

/** Writes a `.mixtag` file atomically. */
export async function save(tagger: Tagger, path: string): Promise<void> {
  await writeAtomically(path, await tagger.toBytes());
}
