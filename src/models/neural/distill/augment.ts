// Copies of posts that a teacher never has to read: in another case, or with other names in them.

import type { TagSet } from "../../../core/sequence/tag-set.ts";
import { applyTokenStyle, type TokenStyle } from "../../../core/text/token-style.ts";
import { tokenize } from "../../../core/text/tokenize.ts";
import { pick, type Random } from "../../../core/util/random.ts";
import type { Example } from "../network/example.ts";
import { isSwappable, poolOf, poolsOf, type Run, rewrite } from "../network/rewrite.ts";
import { namesIn } from "./found-names.ts";
import type { Augmentation } from "./options.ts";
import { CERTAIN } from "./soft-targets.ts";

/** The share of swapped-in names that come from lists, where there are lists. */
const LISTED = 0.5;

/** A post's names, and the stretches between them. */
function runsOf(example: Example, tags: TagSet): Run[] {
  const { document } = example;
  const runs: Run[] = [];
  const reach = (end: number): void => {
    const first = (runs.at(-1)?.last ?? -1) + 1;
    if (first < end) runs.push({ document, first, last: end - 1 });
  };
  for (const { first, last, label } of namesIn(example, tags)) {
    reach(first);
    runs.push({ document, first, last, label });
  }
  reach(document.tokens.length);
  return runs;
}

/** The probabilities of a name's first token, with those of B moved to I for the tokens `inside` it. */
function rowInName(first: Float32Array | Uint8Array, inside: boolean): number[] {
  const row = [...first].fill(0, 1);
  for (let tag = 1; tag < row.length; tag += 2)
    row[inside ? tag + 1 : tag] = Math.min(CERTAIN, first[tag] + first[tag + 1]);
  return row;
}

export class Augmenter {
  private readonly seen: Map<string, Run[]>;
  private readonly listed: Map<string, Run[]>;

  /** `names` gives further names to swap in, by label, and `style` is how the examples were cut. */
  constructor(
    examples: readonly Example[],
    private readonly tags: TagSet,
    private readonly shares: Augmentation,
    names: Record<string, readonly string[]> = {},
    style: TokenStyle = [],
  ) {
    const runOf = (text: string, label: string): Run[] => {
      const tokens = applyTokenStyle(style, text, tokenize(text));
      return tokens.length > 0 ? [{ document: { text, tokens }, first: 0, last: tokens.length - 1, label }] : [];
    };
    this.seen = poolsOf(examples.flatMap((example) => runsOf(example, tags).filter(({ label }) => label)));
    this.listed = poolsOf(Object.entries(names).flatMap(([label, list]) => list.flatMap((name) => runOf(name, label))));
  }

  /** The example itself, or a changed copy whose targets follow the change. */
  vary(example: Example, random: Random): Example {
    const { lower, upper, swap } = this.shares;
    const draw = random();
    const recase = (word: string): string =>
      draw < lower ? word.toLowerCase() : draw < lower + upper ? word.toUpperCase() : word;
    const swapping = this.tags.scheme === "bio" && random() < swap;
    if (draw >= lower + upper && !swapping) return example;

    const { document, soft } = example;
    const places = runsOf(example, this.tags);
    const runs = places.map((place) => (swapping && this.draw(place, random)) || place);
    const { text, tokens, entities } = rewrite(places, runs, recase);
    return {
      ...example,
      document: { ...document, text, tokens, entities: document.entities && entities },
      soft: soft && Uint8Array.from(runs.flatMap((run, at) => this.rowsOf(soft, places[at], run))),
    };
  }

  /** Another name of the same type, if this is a name. */
  private draw(place: Run, random: Random): Run | undefined {
    if (place.label === undefined || !isSwappable(place)) return undefined;
    const pool = (random() < LISTED && this.listed.get(poolOf(place))) || this.seen.get(poolOf(place));
    return pool && pick(pool, random);
  }

  /** The teacher's probabilities for a `run` that stands in a `place`. */
  private rowsOf(soft: Float32Array | Uint8Array, place: Run, run: Run): number[] {
    const { size } = this.tags;
    if (run === place) return [...soft.subarray(place.first * size, (place.last + 1) * size)];
    const first = soft.subarray(place.first * size, (place.first + 1) * size);
    return Array.from({ length: run.last - run.first + 1 }, (_, at) => rowInName(first, at > 0)).flat();
  }
}
