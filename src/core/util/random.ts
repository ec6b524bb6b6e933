import { mix } from "./hash.ts";

/** Uniform numbers in [0, 1). */
export type Random = () => number;

export function seededRandom(seed: number): Random {
  const stream = mix(seed, 0x9e3779b9);
  let count = 0;
  return () => (mix(mix(stream, ++count), stream) >>> 0) / 2 ** 32;
}

/** Shuffles in place. */
export function shuffle<Items extends { length: number; [index: number]: unknown }>(
  items: Items,
  random: Random,
): Items {
  for (let last = items.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    const item = items[last];
    items[last] = items[other];
    items[other] = item;
  }
  return items;
}

/** One of `items`, or undefined if there are none. */
export function pick<Item>(items: readonly Item[], random: Random): Item {
  return items[Math.floor(random() * items.length)];
}
