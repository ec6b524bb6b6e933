import { fold } from "../text/words.ts";
import { addRow } from "./coded-rows.ts";
import type { WordRows } from "./data.ts";
import { bodyOf, LONGEST_WORD, lookUp } from "./keys.ts";

/** Hashes are spread evenly, so interpolating finds one in about four looks, where bisecting would take eighteen. */
function indexOf({ hashes }: WordRows, hash: number): number {
  for (let low = 0, high = hashes.length - 1; low <= high && hashes[low] <= hash && hash <= hashes[high]; ) {
    const guess = low + Math.floor(((high - low) * (hash - hashes[low])) / (hashes[high] - hashes[low] || 1));
    if (hashes[guess] === hash) return guess;
    if (hashes[guess] < hash) low = guess + 1;
    else high = guess - 1;
  }
  return -1;
}

/** Word rows, read in place from a model's bytes. A word's row is the sum of its rows in all the layers. */
export class WordTable {
  readonly dimensions: number;
  private readonly layers: WordRows[];

  constructor(...layers: WordRows[]) {
    this.layers = layers;
    this.dimensions = layers[0].width;
  }

  readonly has = (hash: number): boolean => this.layers.some((layer) => indexOf(layer, hash) >= 0);

  /** Adds the mean of some keys' rows to `out`, from `start`. */
  addMean(hashes: readonly number[], out: Float32Array, start = 0): void {
    for (const layer of this.layers) {
      for (const hash of hashes) {
        const index = indexOf(layer, hash);
        if (index >= 0) addRow(layer, index, 1 / hashes.length, out, start);
      }
    }
  }

  /** The row of a word, of a respelling of it, or the mean of its pieces' rows. */
  vectorOf(word: string): Float32Array | undefined {
    const { hashes } = lookUp(bodyOf(fold(word.slice(0, LONGEST_WORD))), this.has);
    if (hashes.length === 0) return undefined;
    const vector = new Float32Array(this.dimensions);
    this.addMean(hashes, vector);
    return vector;
  }
}
