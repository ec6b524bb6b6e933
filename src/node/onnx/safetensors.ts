import type { FileHandle } from "node:fs/promises";
import { MixtagError } from "../../core/errors.ts";

export interface Tensor {
  shape: number[];
  values: Float32Array;
}

/** Reads a tensor by its name within the encoder, whatever task head the file wraps around that. */
export type TensorReader = (name: string) => Promise<Tensor>;

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [start: number, end: number];
}

/** A safetensors file is the length of its header as a u64, a JSON header, and the tensors' bytes. */
export async function readSafetensors(handle: FileHandle, file: string): Promise<TensorReader> {
  const refuse = (cause: string, remedy = "Delete it and fetch it again."): never => {
    throw new MixtagError("resource", cause, remedy, { file });
  };
  const { size } = await handle.stat();
  const read = async (start: number, length: number): Promise<Buffer> => {
    if (start + length > size) refuse("The file is truncated, or is not in the safetensors format.");
    return (await handle.read(Buffer.alloc(length), 0, length, start)).buffer;
  };
  const headerLength = Number((await read(0, 8)).readBigUInt64LE());
  const json = `${await read(8, headerLength)}`;
  const entries = new Map<string, Entry>();
  try {
    for (const [name, entry] of Object.entries<Entry>(JSON.parse(json))) {
      const bare = name.replace(/^\w+\.(?=embeddings\.|encoder\.)/, "");
      entries.set(bare.replace(/\.gamma$/, ".weight").replace(/\.beta$/, ".bias"), entry);
    }
  } catch {
    refuse("The file is not in the safetensors format.");
  }

  return async (name) => {
    const { dtype, shape, data_offsets: span } = entries.get(name) ?? refuse(`It has no tensor "${name}".`);
    if (dtype !== "F32") refuse(`Its weights are ${dtype}.`, "Save them as F32, or export the model to ONNX.");
    const bytes = await read(8 + headerLength + span[0], span[1] - span[0]);
    return { shape, values: new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4) };
  };
}
