// Where an encoder's files come from: a folder, or a repository on the Hugging Face hub.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { MixtagError } from "../../core/errors.ts";
import type { Control } from "../../core/options.ts";
import { writePieces } from "../io/streams.ts";

const HUB_ID = /^\w[\w.-]*\/\w[\w.-]*$/;

/** Holds downloads, compiled graphs and cached vectors. Anything in it can be deleted. */
export function cacheFolder(): string {
  return process.env.MIXTAG_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "mixtag");
}

/** False if the repository has no such file. */
async function download(id: string, file: string, path: string, { signal, onProgress }: Control): Promise<boolean> {
  const { HF_ENDPOINT = "https://huggingface.co", HF_TOKEN } = process.env;
  const refuse = (cause: string): never => {
    signal?.throwIfAborted();
    const remedy = "Check the name and the network, set HF_TOKEN for a private model, or give a folder.";
    throw new MixtagError("resource", `The encoder "${id}" could not be downloaded (${file}: ${cause}).`, remedy);
  };
  const headers = HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : undefined;
  const response = await fetch(`${HF_ENDPOINT}/${id}/resolve/main/${file}`, { headers, signal }).catch((error: Error) =>
    refuse(error.message),
  );
  if (response.status === 404) return false;
  const body = response.ok && response.body ? response.body : refuse(`HTTP ${response.status}`);
  const total = Math.ceil(Number(response.headers.get("content-length")) / 1e6);
  async function* watched(): AsyncGenerator<Uint8Array> {
    let bytes = 0;
    for await (const chunk of body) {
      bytes += chunk.length;
      onProgress?.({ task: `downloading ${file}, MB`, done: Math.ceil(bytes / 1e6), total });
      yield chunk;
    }
  }
  try {
    await writePieces(watched(), path);
    return true;
  } catch (error) {
    if (error instanceof MixtagError) throw error;
    return refuse((error as Error).message);
  }
}

/** The path of the first of `files` that the encoder has, downloading it once if `name` is a hub id. */
export async function encoderFile(name: string, files: string[], control: Control): Promise<string> {
  const remote = !existsSync(name) && HUB_ID.test(name);
  const paths = files.map((file) => join(remote ? join(cacheFolder(), "hub", name) : name, file));
  const present = paths.find((path) => existsSync(path));
  if (present) return present;
  for (const [index, file] of files.entries()) {
    if (remote && (await download(name, file, paths[index], control))) return paths[index];
  }
  throw new MixtagError(
    "resource",
    `The encoder "${name}" has no ${files.join(" or ")}.`,
    "Give a Hugging Face id such as FacebookAI/xlm-roberta-base, or a folder laid out like such a repository.",
  );
}
