import { MixtagError } from "../../core/errors.ts";
import type { Checkpoint } from "../../core/model/classifier.ts";
import type { Control } from "../../core/options.ts";
import { contentHash } from "../io/content-hash.ts";
import { type Architecture, architectureOf, capacityOf } from "./architecture.ts";
import { fileHash } from "./cache.ts";
import type { Repository } from "./folder.ts";
import { fetchFirst, readJson } from "./repository.ts";

const SAFETENSORS = "model.safetensors";
/** Weights that are there, but in a form that only Python reads whole. */
const UNREADABLE = ["pytorch_model.bin", "model.safetensors.index.json", "tf_model.h5", "flax_model.msgpack"];
/** A window must hold a word's pieces with some context. */
const LEAST_CAPACITY = 12;

/** A transformer whose weights are on disk and known by their content. */
export interface OpenCheckpoint {
  checkpoint: Checkpoint;
  /** The weights' file. */
  file: string;
  /** Absent if that file is an ONNX graph, which runs as it is. */
  architecture?: Architecture;
  capacity: number;
}

export async function readConfig(repository: Repository): Promise<Record<string, unknown>> {
  return readJson(await fetchFirst(repository, ["config.json"]));
}

function refuseWeights(repository: Repository, architecture: Architecture | string): never {
  if (repository.unreachable) throw repository.unreachable;
  const other = UNREADABLE.find(repository.has);
  const toOnnx = "export it to ONNX with `optimum-cli export onnx`";
  const [cause, remedy] =
    typeof architecture === "string"
      ? [architecture, `Give a folder after you ${toOnnx}.`]
      : [
          other ? `its weights are in ${other}, not in one ${SAFETENSORS}` : `it has no ${SAFETENSORS} or model.onnx`,
          `Save it again with \`save_pretrained\`, or ${toOnnx}.`,
        ];
  throw new MixtagError("resource", `"${repository.name}" cannot be run: ${cause}.`, remedy);
}

/**
 * Fetches weights that can be compiled, or else the first of the `exports`, and refuses any but those of `sha256`.
 */
export async function openCheckpoint(
  repository: Repository,
  { sha256: expected, exports }: { sha256?: string; exports: readonly string[] },
  control: Control,
): Promise<OpenCheckpoint> {
  const { name, revision } = repository;
  const config = await readConfig(repository);
  const capacity = capacityOf(config);
  if (capacity < LEAST_CAPACITY) {
    const cause = `"${name}" cannot be run: its max_position_embeddings is only ${config.max_position_embeddings}.`;
    throw new MixtagError("resource", cause, "Choose another model.");
  }
  const architecture = architectureOf(config);
  const compiled = typeof architecture !== "string" && repository.has(SAFETENSORS);
  const path = compiled ? SAFETENSORS : (exports.find(repository.has) ?? refuseWeights(repository, architecture));
  const file = await repository.fetch(path);
  let sha256 = await fileHash(file, control);
  // A large export keeps its tensors beside it.
  for (const data of [`${path}_data`, `${path}.data`].filter(repository.has)) {
    sha256 = contentHash(sha256 + (await fileHash(await repository.fetch(data), control)));
  }
  if (expected !== undefined && sha256 !== expected) {
    throw new MixtagError(
      "model",
      `The weights of "${name}" are not those that this model was made with: their SHA-256 starts ${sha256.slice(0, 12)}, not ${expected.slice(0, 12)}.`,
      "Restore them (a damaged download is fetched again once deleted), or make the model again.",
      { file },
    );
  }
  return { checkpoint: { name, revision, sha256 }, file, architecture: compiled ? architecture : undefined, capacity };
}
