import { fold } from "../../../core/text/words.ts";
import { HashDirectory } from "../../../core/util/hash-directory.ts";
import { Heap } from "../../../core/wasm/heap.ts";
import { addRow } from "./coded-rows.ts";
import type { WordRows } from "./data.ts";
import { bodyOf, type Keys, LONGEST_WORD, lookUp } from "./keys.ts";

/** Word rows, read in place from a model's bytes. A word's row is the sum of its rows in all the layers. */
export class WordTable implements Keys {
  readonly stems?: boolean;
  readonly dimensions: number;
  private readonly layers: { rows: WordRows; directory: HashDirectory }[];

  constructor(...layers: WordRows[]) {
    const heap = new Heap();
    this.layers = layers.map((rows) => ({ rows, directory: new HashDirectory(rows.hashes, heap) }));
    this.stems = layers[0].stems;
    this.dimensions = layers[0].width;
  }

  readonly has = (hash: number): boolean => {
    const { layers } = this;
    for (let layer = 0; layer < layers.length; layer++) if (layers[layer].directory.indexOf(hash) >= 0) return true;
    return false;
  };

  /** Adds the mean of some keys' rows to `out`, from `start`, and tells whether any had one. */
  addMean(hashes: readonly number[], out: Float32Array, start = 0): boolean {
    let isHeld = false;
    for (let layer = 0; layer < this.layers.length; layer++) {
      const { rows, directory } = this.layers[layer];
      for (let key = 0; key < hashes.length; key++) {
        const index = directory.indexOf(hashes[key]);
        if (index < 0) continue;
        addRow(rows, index, 1 / hashes.length, out, start);
        isHeld = true;
      }
    }
    return isHeld;
  }

  /** The row of a word, of a respelling of it, or the mean of its pieces' rows. */
  vectorOf(word: string): Float32Array | undefined {
    const { hashes } = lookUp(bodyOf(fold(word.slice(0, LONGEST_WORD))), this);
    if (hashes.length === 0) return undefined;
    const vector = new Float32Array(this.dimensions);
    this.addMean(hashes, vector);
    return vector;
  }
}
