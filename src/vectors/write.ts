import { joinBytes } from "../core/util/bytes.ts";
import { encodeVectors, quantise } from "./quantise.ts";
import type { WordVectors } from "./vectors.ts";

export const VECTOR_FORMATS = ["binary", "text", "quantised"] as const;
export type VectorFormat = (typeof VECTOR_FORMATS)[number];

const ROWS_A_PIECE = 256;

/** Nine digits always name a 32-bit float, and six usually do. */
function shortest(value: number): number {
  const short = Number(value.toPrecision(6));
  return Math.fround(short) === value ? short : Number(value.toPrecision(9));
}

/** A file's contents, in pieces: word2vec's binary or text format, or a byte a value. */
export async function* formatVectors(vectors: WordVectors, format: VectorFormat): AsyncGenerator<Uint8Array> {
  if (format === "quantised") {
    yield await encodeVectors(quantise(vectors));
    return;
  }
  const { words, dimensions } = vectors;
  const encoder = new TextEncoder();
  yield encoder.encode(`${words.length} ${dimensions}\n`);
  for (let first = 0; first < words.length; first += ROWS_A_PIECE) {
    const parts = words.slice(first, first + ROWS_A_PIECE).flatMap((word, index) => {
      const row = vectors.row(first + index);
      if (format === "text") return [encoder.encode(`${word} ${Array.from(row, shortest).join(" ")}\n`)];
      // A space ends a word in the binary format.
      const bytes = new Uint8Array(row.buffer, row.byteOffset, row.byteLength);
      return [encoder.encode(`${word.replaceAll(" ", "_")} `), bytes, encoder.encode("\n")];
    });
    yield joinBytes(parts);
  }
}
