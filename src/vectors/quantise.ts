import { MixtagError } from "../core/errors.ts";
import { decodeModel, encodeModel } from "../core/model/file.ts";
import type { ModelData } from "../core/model/model.ts";
import { type Embedding, lookUp, rowsOf, type WordVectors } from "./vectors.ts";

/** Vectors at a byte a value: each is its code times its row's scale. */
export interface QuantisedVectors {
  words: readonly string[];
  dimensions: number;
  codes: Int8Array;
  scales: Float32Array;
}

export function quantise({ words, dimensions, values }: WordVectors): QuantisedVectors {
  const codes = new Int8Array(values.length);
  const scales = new Float32Array(words.length);
  for (let row = 0, start = 0; row < words.length; row++, start += dimensions) {
    let largest = 0;
    for (let at = start; at < start + dimensions; at++) largest = Math.max(largest, Math.abs(values[at]));
    scales[row] = largest / 127;
    const factor = largest > 0 ? 127 / largest : 0;
    for (let at = start; at < start + dimensions; at++) codes[at] = Math.floor(values[at] * factor + 0.5);
  }
  return { words, dimensions, codes, scales };
}

export function dequantised({ dimensions, codes, scales }: QuantisedVectors, row: number): Float32Array {
  const vector = new Float32Array(dimensions);
  for (let at = 0; at < dimensions; at++) vector[at] = codes[row * dimensions + at] * scales[row];
  return vector;
}

export function openQuantised(table: QuantisedVectors): Embedding {
  const rows = rowsOf(table.words);
  return {
    dimensions: table.dimensions,
    get(word) {
      const row = lookUp(rows, word);
      return row < 0 ? undefined : dequantised(table, row);
    },
  };
}

/** A file of quantised vectors has a model's container, and so its version and checksum. */
export function encodeVectors(vectors: QuantisedVectors): Promise<Uint8Array> {
  const header = { kind: "vectors", labels: [], recipe: { name: "vectors" }, fingerprints: new Float64Array() };
  return encodeModel({ ...header, vectors } as ModelData);
}

export async function decodeVectors(bytes: Uint8Array, file: string): Promise<QuantisedVectors> {
  const { kind, vectors } = (await decodeModel(bytes, { file })) as ModelData & { vectors: QuantisedVectors };
  if (kind === "vectors") return vectors;
  throw new MixtagError("input", `This is a "${kind}" model, not a file of vectors.`, "Give word vectors.", { file });
}
