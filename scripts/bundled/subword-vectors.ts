// Word vectors for every language, from a multilingual encoder's input embeddings. The English vectors lack most
// Spanish, Hindi and Bengali words; these put them in one space.
import { open, readFile } from "node:fs/promises";
import { tokenize } from "../../src/core/text/tokenize.ts";
import { fold, kindOf } from "../../src/core/text/words.ts";
import { seededRandom } from "../../src/core/util/random.ts";
import { PieceCutter } from "../../src/node/onnx/pieces.ts";
import { encoderFile } from "../../src/node/onnx/repository.ts";
import { readSafetensors } from "../../src/node/onnx/safetensors.ts";
import { WordVectors } from "../../src/vectors/vectors.ts";

const DIMENSIONS = 128;
const SAMPLE = 8000;
const POWER_STEPS = 12;
const WHOLE_WORD = /^▁(?:[\p{Script=Devanagari}]{2,}|\p{Script=Latin}{3,})$/u;
/** Pieces are listed commonest first; past this, Latin ones mostly belong to other languages. */
const COMMON_PIECES = 60_000;

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** The leading principal axes of centred `rows`, by orthogonal iteration. */
function principalAxes(rows: Float32Array[], count: number): Float32Array[] {
  const columns = Array.from(rows[0], (_, column) => Float32Array.from(rows, (row) => row[column]));
  const covariance = columns.map((a) => Float32Array.from(columns, (b) => dot(a, b)));
  const random = seededRandom(1);
  const axes = Array.from({ length: count }, () => rows[0].map(() => random() - 0.5));
  for (let step = 0; step < POWER_STEPS; step++) {
    for (let index = 0; index < count; index++) {
      const axis = Float32Array.from(covariance, (row) => dot(row, axes[index]));
      for (const earlier of axes.slice(0, index)) {
        const overlap = dot(axis, earlier);
        for (let at = 0; at < axis.length; at++) axis[at] -= overlap * earlier[at];
      }
      const length = Math.sqrt(dot(axis, axis));
      axes[index] = axis.map((value) => value / length);
    }
  }
  return axes;
}

/** Vectors for the lower-cased words that `texts` repeat, and for the encoder's own whole words, commonest first. */
export async function subwordVectors(encoder: string, texts: readonly string[]): Promise<WordVectors> {
  const definition = JSON.parse(await readFile(await encoderFile(encoder, ["tokenizer.json"], {}), "utf8"));
  const cutter = new PieceCutter(definition);
  const weights = await encoderFile(encoder, ["model.safetensors"], {});
  const handle = await open(weights);
  const table = await (await readSafetensors(handle, weights))("embeddings.word_embeddings.weight");
  await handle.close();
  const width = table.shape[1];

  const spellings = new Map<string, number>();
  for (const text of texts) {
    for (const { start, end } of tokenize(text)) {
      const word = text.slice(start, end);
      spellings.set(word, (spellings.get(word) ?? 0) + 1);
    }
  }
  for (const [rank, [piece]] of (definition.model.vocab as [string][]).entries()) {
    if (!WHOLE_WORD.test(piece) || (rank > COMMON_PIECES && /\p{Script=Latin}/u.test(piece))) continue;
    spellings.set(piece.slice(1), (spellings.get(piece.slice(1)) ?? 0) + 2);
  }
  // A word is read in its commonest spelling, so a name keeps its capital.
  const entries = new Map<string, { spelling: string; count: number }>();
  for (const [written, count] of [...spellings].sort((a, b) => b[1] - a[1])) {
    const spelling = fold(written);
    if (kindOf(spelling) !== "word") continue;
    const entry = entries.get(spelling.toLowerCase());
    if (entry) entry.count += count;
    else entries.set(spelling.toLowerCase(), { spelling, count });
  }
  const kept = [...entries]
    .filter(([word, { count }]) => count > 1 || /\p{Script=Devanagari}/u.test(word))
    .sort((a, b) => b[1].count - a[1].count);

  const pieceRow = (id: number): Float32Array => table.values.subarray(id * width, (id + 1) * width);
  const pieces = kept.map(([, { spelling }]) => cutter.cut(spelling));
  const used = [...new Set(pieces.flat())];
  const sample = used.filter((_, index) => index % Math.ceil(used.length / SAMPLE) === 0).map(pieceRow);
  const mean = sample[0].map((_, column) => sample.reduce((sum, row) => sum + row[column], 0) / sample.length);
  const centred = (row: Float32Array): Float32Array => row.map((value, column) => value - mean[column]);
  const axes = principalAxes(sample.map(centred), DIMENSIONS);
  const reduced = new Map(
    used.map((id) => {
      const row = centred(pieceRow(id));
      return [id, axes.map((axis) => dot(axis, row))];
    }),
  );

  const values = new Float32Array(kept.length * DIMENSIONS);
  for (const [word, ids] of pieces.entries()) {
    for (const id of ids) {
      for (const [at, value] of reduced.get(id)?.entries() ?? [])
        values[word * DIMENSIONS + at] += value / Math.sqrt(ids.length);
    }
  }
  return new WordVectors(
    kept.map(([word]) => word),
    DIMENSIONS,
    values,
  );
}
