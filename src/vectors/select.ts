import { MixtagError } from "../core/errors.ts";
import type { Control } from "../core/options.ts";
import type { Chunks } from "./byte-reader.ts";
import { scanVectors } from "./parse.ts";
import { WordVectors } from "./vectors.ts";

/** Which rows to load: the first `limit`, and any of `keep` wherever they stand. With neither, all of them. */
export interface VectorSelection {
  limit?: number;
  keep?: ReadonlySet<string>;
}

const MOST_VALUES = 2 ** 29;
const MOST_WORDS = 10_000_000;

/** Reads a stream of vectors, holding only the selected rows. A repeated word keeps its first. */
export async function parseVectors(
  chunks: Chunks,
  file: string,
  options: VectorSelection & Control = {},
): Promise<WordVectors> {
  const { keep, limit = keep ? 0 : Number.POSITIVE_INFINITY } = options;
  const words = new Set<string>();
  let values = new Float32Array(2 ** 16);
  const visitor = {
    wants: (word: string): boolean => (words.size < limit || keep?.has(word) === true) && !words.has(word),
    isDone: (): boolean => !keep && words.size >= limit,
    take(word: string, row: Float32Array): void {
      const end = (words.size + 1) * row.length;
      if (end > MOST_VALUES || words.size === MOST_WORDS) {
        throw new MixtagError(
          "limit",
          "The vectors come to more than 2 GB or 10 million words.",
          "Set a limit on the words.",
          { file },
        );
      }
      if (end > values.length) {
        // Pages that are never written take no memory, so growing fourfold only saves copying.
        const larger = new Float32Array(Math.min(4 * values.length, MOST_VALUES));
        larger.set(values);
        values = larger;
      }
      values.set(row, end - row.length);
      words.add(word);
    },
  };
  const dimensions = await scanVectors(chunks, file, visitor, options);
  return new WordVectors([...words], dimensions, values.subarray(0, words.size * dimensions));
}
