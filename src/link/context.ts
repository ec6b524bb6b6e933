// Chooses among namesakes. Places that are named together tend to lie together, so each mention's senses are weighed by
// how well they agree with those of its neighbours: one round of belief propagation over pairs of mentions.

import type { Span } from "../core/document.ts";
import { kilometresBetween, type Point } from "./geography.ts";
import type { Entry, Sense } from "./table.ts";

/** A name's senses, with their odds against "none of these" under the label that it was found with. */
export interface Reading {
  senses: Sense[];
  odds: number[];
  /** 1 + the sum of the odds. */
  total: number;
  hasPlaces: boolean;
}

export interface Mention extends Span {
  reading: Reading;
}

// Gains in log-odds, chosen on IDRISI-D's training tweets.
/** Sharing a region or country gains this, less the log of its population, within the bounds below. */
const WORLD_SIZE = 21;
const [LEAST_GAIN, MOST_GAIN] = [1.5, 5.5];
/** Two places inside one region say less of each other than a place and its region do. */
const SIBLING_COST = 1;
/** Within so many kilometres, so much. */
const CLOSE = [
  [60, 5],
  [200, 3.5],
];
/** `Paris, Texas`. */
const QUALIFIER_GAIN = 4;
/** Beside a known place, a name is likelier to be of a nearby one that the table lacks. */
const UNKNOWN_NEIGHBOUR_GAIN = 1.2;
/** `Berlin, Vermont` is not in Germany, even if the table lacks it. */
const UNKNOWN_QUALIFIED_GAIN = 11;
/** `near` speaks for every post, and so counts for more than one neighbour. */
const HINT_GAIN = 2.5;

/** A mention hears from this many on either side, which keeps a long text's time linear. */
const WINDOW = 6;
/** Senses less probable than this say nothing to their neighbours. */
const NEGLIGIBLE = 1e-4;

export function contains(outer: Entry, inner: Entry): boolean {
  return inner.parent === outer || (inner.parent !== undefined && inner.parent.parent === outer);
}

const gainWithin = ({ size = WORLD_SIZE }: Entry): number =>
  Math.max(LEAST_GAIN, Math.min(MOST_GAIN, WORLD_SIZE - size));

const countryOf = (entry: Entry): Entry => (entry.parent ? countryOf(entry.parent) : entry);

/** The log of how much likelier than by chance two places are to be named together. */
export function affinity(a: Entry, b: Entry): number {
  if (a.link.lat === undefined || b.link.lat === undefined) return 0;
  if (a === b) return LEAST_GAIN;
  if (contains(a, b)) return gainWithin(a);
  if (contains(b, a)) return gainWithin(b);
  if (a.kind === "country" || b.kind === "country") return 0;
  let gain = 0;
  if (a.parent && a.link.country === b.link.country) {
    gain = gainWithin(a.parent === b.parent ? a.parent : countryOf(a)) - SIBLING_COST;
  }
  if (a.kind === "region" || b.kind === "region" || Math.abs(a.link.lat - b.link.lat) > 2) return gain;
  const distance = kilometresBetween(a.link as Point, b.link as Point);
  return Math.max(gain, CLOSE.find(([within]) => distance <= within)?.[1] ?? 0);
}

/** The odds of a reading's senses, for posts from around `hints`. */
export function oddsNear({ senses, odds }: Reading, hints: readonly Entry[]): number[] {
  return odds.map((value, at) => {
    const { entry } = senses[at];
    const gain = Math.max(0, ...hints.map((hint) => (hint === entry ? MOST_GAIN : affinity(hint, entry))));
    // A country that is named as a hint holds its places however large it is.
    const isInside = hints.some((hint) => contains(hint, entry));
    return value * Math.exp(isInside ? MOST_GAIN + HINT_GAIN : gain && gain + HINT_GAIN * (gain / MOST_GAIN));
  });
}

type Joint = "comma" | "space" | undefined;

function jointBetween(text: string, first?: Span, second?: Span): Joint {
  if (!first || !second || second.start - first.end > 4) return undefined;
  const gap = text.slice(first.end, second.start);
  if (/^ ?[,(] ?#?$/.test(gap)) return "comma";
  return /^ #?$|^$/.test(gap) ? "space" : undefined;
}

/** Multiplies `odds`, those of `own`, by what `other` says. `order` is 1 if `other` follows directly, -1 if it precedes. */
function hear(own: Reading, odds: number[], other: Reading, order: number, isPair: boolean): void {
  const support = odds.map(() => 1);
  let unknown = 1;
  for (const [at, { entry: theirs }] of other.senses.entries()) {
    const probability = other.odds[at] / other.total;
    if (probability < NEGLIGIBLE || theirs.link.lat === undefined) continue;
    for (const [index, { entry }] of own.senses.entries()) {
      let gain = affinity(entry, theirs);
      if (order > 0 ? contains(theirs, entry) : order < 0 && contains(entry, theirs)) gain += QUALIFIER_GAIN;
      if (gain > 0) support[index] += probability * Math.expm1(gain);
    }
    const likeliest = own.senses[0].entry;
    const isElsewhere = theirs.kind === "region" && likeliest.kind === "town" && probability > 0.5;
    const gain =
      isPair && isElsewhere && likeliest.link.country !== theirs.link.country
        ? UNKNOWN_QUALIFIED_GAIN
        : UNKNOWN_NEIGHBOUR_GAIN;
    unknown += probability * Math.expm1(gain);
  }
  for (const [index, { entry }] of own.senses.entries()) {
    if (entry.link.lat === undefined) continue;
    // A qualifier that fits leaves no reason to think of an unknown place.
    odds[index] *=
      support[index] / Math.min(unknown, support[index] > 1e3 ? Math.exp(UNKNOWN_NEIGHBOUR_GAIN) : unknown);
  }
}

/** The odds of the senses of `mentions[index]`, given the other mentions of places, which are in order. */
export function oddsInContext(text: string, mentions: readonly Mention[], index: number): number[] {
  const { reading } = mentions[index];
  if (mentions.length === 1) return reading.odds;
  const odds = [...reading.odds];
  const [before, after, next] = [-1, 0, 1].map((at) =>
    jointBetween(text, mentions[index + at], mentions[index + at + 1]),
  );
  const heard = [reading];
  for (let distance = 1; distance <= WINDOW; distance++) {
    for (const side of [1, -1]) {
      const other = mentions[index + side * distance]?.reading;
      if (!other || heard.includes(other)) continue;
      heard.push(other);
      const order = distance === 1 && (side > 0 ? after : before) ? side : 0;
      // Three names with commas are a list.
      hear(reading, odds, other, order, order > 0 && after === "comma" && before !== "comma" && next !== "comma");
    }
  }
  return odds;
}
