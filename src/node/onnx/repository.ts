// Where a transformer's files come from: a folder, or a repository on the Hugging Face hub.
import { existsSync } from "node:fs";
import { MixtagError } from "../../core/errors.ts";
import type { Control } from "../../core/options.ts";
import { readBytes } from "../io/files.ts";
import { folderRepository, type Repository } from "./folder.ts";

/** `hf:` and the owner may be left out. No part may start with a dot, so none can lead out of the cache. */
const HUB_ID = /^(?:hf:)?((?:\w[\w.-]*\/)?\w[\w.-]*)(?:@((?:\w[\w.-]*\/)*\w[\w.-]*))?$/;

/** `name` is a folder, or else a hub id with an optional `@revision`. With `hf:` before it, it is never a folder. */
export async function openRepository(
  { name, revision }: { name: string; revision?: string },
  control: Control,
): Promise<Repository> {
  if (revision === undefined && !name.startsWith("hf:") && existsSync(name)) return folderRepository(name);
  const id = HUB_ID.exec(revision === undefined ? name : `${name}@${revision}`);
  if (!id) {
    throw new MixtagError(
      "resource",
      `"${name}" is neither a folder nor a Hugging Face id.`,
      "Give an id such as hf:dslim/bert-base-NER, or a folder laid out like such a repository.",
    );
  }
  return (await import("./hub.ts")).openHubRepository(id[1], id[2] ?? "main", control);
}

/** The first of `paths` that a repository has, on disk. */
export function fetchFirst(repository: Repository, paths: readonly string[]): Promise<string> {
  const path = paths.find(repository.has);
  if (path) return repository.fetch(path);
  if (repository.unreachable) throw repository.unreachable;
  throw new MixtagError(
    "resource",
    `"${repository.name}" has no ${paths.join(" or ")}.`,
    "Give a model as the transformers library saves it.",
  );
}

/** The first of `paths` that a hub id or folder has, on disk. */
export async function encoderFile(name: string, paths: readonly string[], control: Control): Promise<string> {
  return fetchFirst(await openRepository({ name }, control), paths);
}

export async function readText(file: string): Promise<string> {
  return new TextDecoder().decode(await readBytes(file));
}

export async function readJson(file: string): Promise<Record<string, unknown>> {
  const text = await readText(file);
  try {
    const value = JSON.parse(text);
    if (typeof value === "object" && value !== null) return value;
  } catch {}
  throw new MixtagError("resource", "This is not JSON.", "Delete it and fetch it again.", { file });
}
