import type { FineTuning } from "../../core/model/classifier.ts";
import { SCORE_UNIT, VECTOR_UNIT } from "../../core/model/encoder.ts";
import { windowsOf } from "../../models/neural/encoder/windows.ts";
import type { Cutter } from "./pieces.ts";
import type { Session } from "./session.ts";

// A few dimensions of a transformer are fifty times larger than the rest. asinh(4x) keeps both in a byte.
const TABLE_STEPS = 256;
const TABLE_LIMIT = 24 * TABLE_STEPS;
const COMPANDED = Int8Array.from({ length: 2 * TABLE_LIMIT + 1 }, (_, at) =>
  Math.round(VECTOR_UNIT * Math.asinh((4 * (at - TABLE_LIMIT)) / TABLE_STEPS)),
);

export interface WordReader {
  session: Session;
  cutter: Cutter;
  capacity: number;
  /** A fine-tuned head, and which of the session's layers it reads. */
  head?: FineTuning["head"] & { layer: number };
}

/** The log-probability of each tag, in bytes, for the piece whose layers start at `piece` in `states`. */
function tagScores({ weights, bias, layer }: Required<WordReader>["head"], states: Float32Array, piece: number) {
  const width = weights.length / bias.length;
  const logits = bias.map((sum, tag) => {
    for (let at = 0; at < width; at++) sum += weights[tag * width + at] * states[piece + layer * width + at];
    return sum;
  });
  const logTotal = Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit), 0));
  return logits.map((logit) => Math.max(-127, Math.round(SCORE_UNIT * (logit - logTotal))));
}

/**
 * For each post, [words × width]: the mean of each word's pieces, and then any head's scores for the first of them.
 * A post is read in windows of `capacity` pieces.
 */
export async function wordVectors(
  { session, cutter, capacity, head }: WordReader,
  posts: readonly (readonly string[])[],
  signal?: AbortSignal,
): Promise<Int8Array[]> {
  const [open, close] = cutter.frame;
  const windows = posts.flatMap((words, post) => {
    // A word leaves room in its window for context.
    const pieces = words.map((word) => cutter.cut(word).slice(0, capacity >> 1));
    const sizes = pieces.map(({ length }) => length);
    return windowsOf(sizes, capacity).map((window) => {
      return { ...window, post, sizes, ids: [open, ...pieces.slice(window.start, window.end).flat(), close] };
    });
  });
  const sequences = windows.map(({ ids }) => ids);
  const vectors = posts.map(() => new Int8Array());
  for await (const [index, states] of session.run(sequences, signal)) {
    const { post, sizes, ids, start, keepStart, keepEnd } = windows[index];
    const width = states.length / ids.length;
    const stride = width + (head?.bias.length ?? 0);
    if (vectors[post].length === 0) vectors[post] = new Int8Array(sizes.length * stride);
    const target = vectors[post];
    for (let word = start, row = 1; word < keepEnd; row += sizes[word++]) {
      if (word < keepStart) continue;
      const count = sizes[word];
      for (let column = 0; column < width; column++) {
        let sum = 0;
        for (let piece = row; piece < row + count; piece++) sum += states[piece * width + column];
        const at = Math.floor((sum * TABLE_STEPS) / count + TABLE_LIMIT + 0.5);
        target[word * stride + column] = COMPANDED[Math.max(0, Math.min(2 * TABLE_LIMIT, at))];
      }
      if (head) target.set(tagScores(head, states, row * width), word * stride + width);
    }
  }
  return vectors;
}
