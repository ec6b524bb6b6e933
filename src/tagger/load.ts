import { MixtagError } from "../core/errors.ts";
import { decodeModel, viewModel } from "../core/model/file.ts";
import type { Host } from "../core/model/model.ts";
import { Tagger } from "./tagger.ts";

export type ModelSource = string | URL | Uint8Array | ArrayBuffer;

/** `accurate` without its cascade: the transformer reads every post. */
export const FULL_MODEL = "accurate-full";
/** The models that ship in the package, each but the last as `models/NAME.mixtag`. */
export const PACKAGED_MODELS = ["bundled", "small", "accurate", FULL_MODEL];
/** Before the id of a token classifier on the Hugging Face hub. */
export const HUB_PREFIX = "hf:";

export async function fetchModel(address: string | URL): Promise<Uint8Array> {
  const refuse = (cause: string): never => {
    throw new MixtagError("model", `The model could not be fetched (${cause}).`, "Check its address.", {
      file: `${address}`,
    });
  };
  const response = await fetch(address).catch((error: Error) => refuse(error.message));
  return response.ok ? new Uint8Array(await response.arrayBuffer()) : refuse(`HTTP ${response.status}`);
}

/** Opens a model on `host`, where `read` turns a path or address into bytes. */
export async function loadOn(host: Host, read: typeof fetchModel, source?: ModelSource): Promise<Tagger> {
  if (typeof source === "string" || source instanceof URL) {
    return Tagger.open(await decodeModel(await read(source), { file: `${source}` }), host);
  }
  // The bundled model came with the code, and is trusted as far. Its checksum would be an eighth of a command's start.
  if (source === undefined) return Tagger.open(viewModel(await host.bundledModel()), host);
  // A model keeps views of its bytes, so it takes a copy of any that the caller could still change.
  return Tagger.open(await decodeModel(new Uint8Array(source).slice()), host);
}
