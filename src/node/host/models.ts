// The one place where the name of a model is resolved, for every command and library call.
import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { MixtagError } from "../../core/errors.ts";
import { decodeModel, encodeModel, viewModel } from "../../core/model/file.ts";
import type { ModelData } from "../../core/model/model.ts";
import { type Control, parseWith, threadsOption } from "../../core/options.ts";
import type { ListOptions } from "../../rules/options.ts";
import { FULL_MODEL, fetchModel, HUB_PREFIX, loadOn, type ModelSource, PACKAGED_MODELS } from "../../tagger/load.ts";
import type { Tagger } from "../../tagger/tagger.ts";
import { readBytes } from "../io/files.ts";
import { packageFile } from "../io/package-files.ts";
import { hostWith } from "./host.ts";

export interface LoadOptions extends ListOptions, Control {
  /** The threads that a transformer runs on (default: one for each core). */
  threads?: number;
}

/** Where a name points. A file of that name wins, and then a folder that holds a transformer. */
function locate(name: string): "file" | "folder" | "hub" | "package" | undefined {
  const isFolder = existsSync(name) && statSync(name).isDirectory();
  if (existsSync(name) && !isFolder) return "file";
  if (name.startsWith(HUB_PREFIX)) return "hub";
  if (PACKAGED_MODELS.includes(name) && !existsSync(join(name, "config.json"))) return "package";
  return isFolder ? "folder" : undefined;
}

/** Whether a name stands for a model, where it could also be a corpus. */
export function namesModel(name: string): boolean {
  return name.endsWith(".mixtag") || (locate(name) ?? "file") !== "file";
}

async function readPackaged(name: string): Promise<Uint8Array> {
  if (name !== FULL_MODEL) return readBytes(packageFile(`models/${name}.mixtag`));
  return encodeModel({ ...viewModel<ModelData>(await readPackaged("accurate")), cascadeThreshold: undefined });
}

/** A model's bytes. For a token classifier on the hub or in a folder, they name its weights by their content. */
export async function readModel(source: string | URL, control: Control = {}): Promise<Uint8Array> {
  const name = `${source}`;
  if (/^https?:/.test(name)) return fetchModel(source);
  if (name.startsWith("file:")) return readBytes(new URL(source));
  const place = locate(name);
  if (place === "file") return readBytes(name);
  if (place === "package") return readPackaged(name);
  if (place === "hub" || (place === "folder" && existsSync(join(name, "config.json")))) {
    const { describeClassifier } = await import("../onnx/hub-classifier.ts");
    return encodeModel(await describeClassifier(place === "hub" ? name : resolve(name), control));
  }
  throw new MixtagError(
    "input",
    place ? "This is a folder without a config.json." : "There is no such file or folder.",
    `Give a .mixtag file, a token classifier's folder, ${HUB_PREFIX}OWNER/NAME, or one of ${PACKAGED_MODELS.join(", ")}.`,
    { file: name },
  );
}

export async function readModelData(source: string, control?: Control): Promise<ModelData> {
  return decodeModel(await readModel(source, control), { file: source });
}

/**
 * Opens the bundled model, `small`, `accurate`, `hf:OWNER/NAME`, or a model from a path, an address or bytes. Adds any
 * word lists and typing model from their files.
 */
export async function load(source?: ModelSource, options: LoadOptions = {}): Promise<Tagger> {
  const { threads, signal, onProgress, onWarning, ...lists } = options;
  const control = { signal, onProgress, onWarning, threads: parseWith(threadsOption, threads) };
  return withListFiles(await loadOn(hostWith(control), (name) => readModel(name, control), source), lists);
}

/** The tagger with any word lists and typing model from their files. */
export async function withListFiles(base: Tagger, { retype, ...lists }: ListOptions): Promise<Tagger> {
  const tagger = retype === undefined ? base : base.withTyper(await load(retype));
  if (Object.values(lists).every((value) => value === undefined)) return tagger;
  const { readLists } = await import("../io/name-files.ts");
  return tagger.withLists(await readLists(lists));
}

/** Writes a `.mixtag` file atomically. */
export async function save(tagger: Tagger, path: string): Promise<void> {
  const { writeAtomically } = await import("../io/streams.ts");
  await writeAtomically(path, await tagger.toBytes());
}
