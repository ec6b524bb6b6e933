import { VECTOR_UNIT } from "../../core/model/encoder.ts";
import { windowsOf } from "../../models/neural/encoder/windows.ts";
import type { Cutter } from "./pieces.ts";
import type { Session } from "./session.ts";

// A few dimensions of a transformer are fifty times larger than the rest. asinh(4x) keeps both in a byte.
const TABLE_STEPS = 256;
const TABLE_LIMIT = 24 * TABLE_STEPS;
const COMPANDED = Int8Array.from({ length: 2 * TABLE_LIMIT + 1 }, (_, at) =>
  Math.round(VECTOR_UNIT * Math.asinh((4 * (at - TABLE_LIMIT)) / TABLE_STEPS)),
);

/** For each post, [words × width]: the mean of each word's pieces, read in windows of `capacity` pieces. */
export async function wordVectors(
  { session, cutter, capacity }: { session: Session; cutter: Cutter; capacity: number },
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
    if (vectors[post].length === 0) vectors[post] = new Int8Array(sizes.length * width);
    const target = vectors[post];
    for (let word = start, row = 1; word < keepEnd; row += sizes[word++]) {
      if (word < keepStart) continue;
      const count = sizes[word];
      for (let column = 0; column < width; column++) {
        let sum = 0;
        for (let piece = row; piece < row + count; piece++) sum += states[piece * width + column];
        const at = Math.floor((sum * TABLE_STEPS) / count + TABLE_LIMIT + 0.5);
        target[word * width + column] = COMPANDED[Math.max(0, Math.min(2 * TABLE_LIMIT, at))];
      }
    }
  }
  return vectors;
}
