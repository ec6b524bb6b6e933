import { mix } from "../../../core/util/hash.ts";
import { type Bags, dropNegatives } from "./bags.ts";

/**
 * Attributes that occur in exactly the same bags, such as a rare word and its longer affixes, are duplicate columns of
 * the design. A penalised likelihood gives them equal weights, so one of them can be trained for their sum.
 */
export interface Twins {
  /** For each attribute: the one that stands for it, which may be itself. */
  leaders: Int32Array;
  /** For each attribute: how many it stands for. */
  sizes: Int32Array;
}

/** Bounds the search in a bag of very many attributes. */
const LOOK_BACK = 64;

export function withoutTwins(attributeCount: number): Twins {
  const sizes = new Int32Array(attributeCount).fill(1);
  return { leaders: sizes.map((_, attribute) => attribute), sizes };
}

/** Finds the twins, and leaves only their leaders in the bags. */
export function mergeTwins(bags: Bags, attributeCount: number): Twins {
  const { offsets, attributes, scaled } = bags;
  const firstBags = new Int32Array(attributeCount);
  const signatures = new Int32Array(attributeCount);
  for (let bag = offsets.length - 2; bag >= 0; bag--) {
    for (let at = offsets[bag]; at < offsets[bag + 1]; at++) {
      firstBags[attributes[at]] = bag;
      signatures[attributes[at]] = mix(signatures[attributes[at]], bag + 1);
    }
  }
  // An attribute that has a real value anywhere is like no other.
  for (let at = 1; at < scaled.length; at += 3) firstBags[scaled[at]] = ~scaled[at];

  // Attributes are numbered in order of first sight, so twins are near each other.
  const { leaders, sizes } = withoutTwins(attributeCount);
  for (let attribute = 1; attribute < attributeCount; attribute++) {
    const furthest = Math.max(attribute - LOOK_BACK, 0);
    for (let other = attribute - 1; other >= furthest && firstBags[other] === firstBags[attribute]; other--) {
      if (signatures[other] !== signatures[attribute]) continue;
      leaders[attribute] = leaders[other];
      sizes[leaders[other]]++;
      sizes[attribute] = 0;
      break;
    }
  }

  for (let at = 0; at < offsets[offsets.length - 1]; at++) if (sizes[attributes[at]] === 0) attributes[at] = -1;
  dropNegatives(bags);
  return { leaders, sizes };
}
