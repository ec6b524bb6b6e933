import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { MixtagError } from "../../core/errors.ts";
import { type Control, parseWith } from "../../core/options.ts";
import { type Catalogue, DATA_SETS, type DataSet, type PublishedFile } from "../io/catalogue.ts";
import { contentHash } from "../io/content-hash.ts";
import { readBytes } from "../io/files.ts";
import { writeAtomically } from "../io/streams.ts";

export const dataOptions = z.strictObject({
  resources: z.string().default("data").describe("the folder to fill"),
  mirror: z
    .url({ protocol: /^https?$/ })
    .default("https://raw.githubusercontent.com")
    .describe("a server of owner/repository/commit/path"),
  force: z.boolean().optional().describe("replace files that differ from the published ones"),
});

export type DataOptions = z.input<typeof dataOptions>;

export interface FetchedFile {
  path: string;
  /** False if the right file was already there. */
  downloaded: boolean;
}

/** The sets with these names. A name also stands for the sets under it: `lexicons` is all the word lists. */
export function dataSetsNamed(names: readonly string[], catalogue = DATA_SETS): [name: string, set: DataSet][] {
  const all = Object.keys(catalogue);
  const chosen = names.flatMap((name) => {
    const matches = all.includes(name) ? [name] : all.filter((known) => known.startsWith(`${name}/`));
    if (matches.length > 0) return matches;
    throw new MixtagError("usage", `There is no data set "${name}".`, `Choose from ${all.join(", ")}.`);
  });
  return [...new Set(chosen)].map((name) => [name, catalogue[name]]);
}

async function download(published: PublishedFile, mirror: string, signal?: AbortSignal): Promise<Uint8Array> {
  const address = `${mirror.replace(/\/$/, "")}/${published.source}`;
  const failure = (cause: string): MixtagError =>
    new MixtagError("resource", cause, "Nothing of it was saved. Try again, or give --mirror.", { file: address });
  const chunks: Uint8Array[] = [];
  try {
    const response = await fetch(address, { signal });
    if (!response.ok || !response.body) throw failure(`The server answered HTTP ${response.status}.`);
    let size = 0;
    for await (const chunk of response.body) {
      size += chunk.length;
      if (size > published.bytes) throw failure(`The download is longer than the published ${published.bytes} bytes.`);
      chunks.push(chunk);
    }
  } catch (error) {
    if (error instanceof MixtagError || signal?.aborted) throw error;
    const { cause, message } = error as Error & { cause?: Error };
    throw failure(`The download failed (${cause?.message || message}).`);
  }
  const bytes = Buffer.concat(chunks);
  if (contentHash(bytes) === published.sha256) return bytes;
  throw failure(`The download has SHA-256 ${contentHash(bytes)}, not the published ${published.sha256}.`);
}

/** Downloads data sets from their pinned commits, checking each hash. Files that are already right are left alone. */
export async function getData(
  names: readonly string[],
  options: DataOptions & Control & { catalogue?: Catalogue } = {},
): Promise<FetchedFile[]> {
  const { signal, onProgress, onWarning: _, catalogue, ...given } = options;
  const { resources, mirror, force } = parseWith(dataOptions, given);
  const files = dataSetsNamed(names, catalogue).flatMap(([, set]) => set.files);
  const fetched: FetchedFile[] = [];
  for (const published of files) {
    onProgress?.({ task: "files", done: fetched.length, total: files.length, detail: published.file });
    const path = join(resources, published.file);
    const present = existsSync(path);
    const right = present && contentHash(await readBytes(path)) === published.sha256;
    if (present && !right && !force) {
      const remedy = "Move it away, or replace it with --force.";
      throw new MixtagError("resource", "This file differs from the published one.", remedy, { file: path });
    }
    if (!right) await writeAtomically(path, await download(published, mirror, signal));
    fetched.push({ path, downloaded: !right });
  }
  return fetched;
}
