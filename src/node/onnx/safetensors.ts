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

/** Turns the names that other checkpoints give their tensors into BERT's, in order. */
const RENAMES: [RegExp, string][] = [
  [/^\w+\.(?=embeddings\.|encoder\.|transformer\.)/, ""],
  [/\.gamma$/, ".weight"],
  [/\.beta$/, ".bias"],
  // DistilBERT
  [/^transformer\./, "encoder."],
  [/\.q_lin\./, ".self.query."],
  [/\.k_lin\./, ".self.key."],
  [/\.v_lin\./, ".self.value."],
  [/\.out_lin\./, ".output.dense."],
  [/\.sa_layer_norm\./, ".attention.output.LayerNorm."],
  [/\.ffn\.lin1\./, ".intermediate.dense."],
  [/\.ffn\.lin2\./, ".output.dense."],
  [/\.output_layer_norm\./, ".output.LayerNorm."],
];

/** The value of every 16-bit float with this many bits of fraction: 10 in IEEE's half, 7 in bfloat16. */
function halfTable(fractionBits: number): Float32Array {
  const [unit, bias] = [2 ** fractionBits, 2 ** (14 - fractionBits) - 1];
  return Float32Array.from({ length: 2 ** 16 }, (_, bits) => {
    const [exponent, fraction] = [(bits & 0x7fff) >> fractionBits, (bits % unit) / unit];
    return (bits >> 15 ? -1 : 1) * (exponent > 0 ? 1 + fraction : 2 * fraction) * 2 ** (exponent - bias);
  });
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
      const usual = RENAMES.reduce((renamed, [pattern, part]) => renamed.replace(pattern, part), name);
      entries.set(usual, entry);
    }
  } catch {
    refuse("The file is not in the safetensors format.");
  }

  const halves: Record<string, Float32Array | undefined> = { F16: halfTable(10), BF16: halfTable(7) };

  return async (name) => {
    const { dtype, shape, data_offsets: span } = entries.get(name) ?? refuse(`It has no tensor "${name}".`);
    const half = halves[dtype];
    if (dtype !== "F32" && !half) refuse(`Its weights are ${dtype}.`, "Save them as F32, or export the model to ONNX.");
    const bytes = await read(8 + headerLength + span[0], span[1] - span[0]);
    if (!half) return { shape, values: new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4) };
    const codes = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
    const values = new Float32Array(codes.length);
    for (let at = 0; at < codes.length; at++) values[at] = half[codes[at]];
    return { shape, values };
  };
}
