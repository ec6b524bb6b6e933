// From the network in training to what a model file holds.
import type { Network } from "../network/network.ts";
import { layoutOf, type NetworkData } from "../network/shape.ts";
import { emptyRows, setRow } from "./coded-rows.ts";
import type { WordRows } from "./data.ts";
import type { FixedEmbedding, WordFeed } from "./feed.ts";

const WORDS_AT_A_TIME = 512;

export function bytesPerWord(width: number, bits: 4 | 8): number {
  return (width * bits) / 8 + 8;
}

/** Each word's own row, plus its projected inputs if there is `fixed`. */
export function foldWords(
  network: Network,
  feed: WordFeed,
  words: Iterable<number>,
  bits: 4 | 8,
  fixed?: FixedEmbedding,
): WordRows {
  const { width } = network.shape;
  const hashes = Int32Array.from(words).sort();
  const rows = emptyRows(hashes.length, width, bits);
  for (let first = 0; first < hashes.length; first += WORDS_AT_A_TIME) {
    const chunk = hashes.subarray(first, first + WORDS_AT_A_TIME);
    network.arrange([], chunk.length);
    const embedded = network.embedded.view;
    for (const [slot, hash] of chunk.entries()) {
      const own = feed.ownRows.get(hash);
      if (own !== undefined) embedded.set(feed.rows.table.view.subarray(own * width, (own + 1) * width), slot * width);
      fixed?.fill([hash], slot);
    }
    network.embed();
    for (const slot of chunk.keys()) setRow(rows, first + slot, embedded, slot * width);
  }
  return { ...rows, hashes };
}

/** The network without its projection, whose work `foldWords` has done. */
export function withoutProjection({ shape, weights }: NetworkData): NetworkData {
  return { shape: { ...shape, inputs: 0 }, weights: weights.slice(layoutOf(shape).gates.offset) };
}
