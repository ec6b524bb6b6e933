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
/** Two names of one place, such as `NY` and `NYC`. */
const SAME_PLACE_GAIN = 4.5;
/** Two places inside one region say less of each other than a place and its region do. */
const SIBLING_COST = 1;
/** Within so many kilometres, so much. The middle of a country or region only tells its neighbours. */
const NEIGHBOURS = { within: 600, gain: 2.2 };
const CLOSE = [{ within: 60, gain: 5 }, { within: 200, gain: 3.5 }, NEIGHBOURS];
const KM_PER_DEGREE = 111;
/** `Paris, Texas` and `Paris Texas`. */
const QUALIFIER_GAINS = { comma: 6, space: 4 };
/** Beside a known place, a name is likelier to be of a nearby one that the table lacks. */
const UNKNOWN_NEIGHBOUR_GAIN = 1.2;
/** `Berlin, Vermont` is not in Germany, even if the table lacks it. */
const UNKNOWN_QUALIFIED_GAIN = 11;
/** `near` speaks for every post, and so counts for more than one neighbour. */
const HINT_GAIN = 3;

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
  if (a === b) return SAME_PLACE_GAIN;
  if (contains(a, b)) return gainWithin(a);
  if (contains(b, a)) return gainWithin(b);
  let gain = 0;
  if (a.parent && a.link.country === b.link.country) {
    gain = gainWithin(a.parent === b.parent ? a.parent : countryOf(a)) - SIBLING_COST;
  }
  if (Math.abs(a.link.lat - b.link.lat) * KM_PER_DEGREE > NEIGHBOURS.within) return gain;
  const distance = kilometresBetween(a.link as Point, b.link as Point);
  const bands = a.size || b.size ? [NEIGHBOURS] : CLOSE;
  return Math.max(gain, bands.find(({ within }) => distance <= within)?.gain ?? 0);
}

/** The odds of a reading's senses, for posts from around `hints`. */
export function oddsNear({ senses, odds }: Reading, hints: readonly Entry[]): number[] {
  return odds.map((value, at) => {
    const { entry } = senses[at];
    const gain = Math.max(0, ...hints.map((hint) => (hint === entry ? MOST_GAIN : affinity(hint, entry))));
    // Little is added for a place that only shares the hint's country.
    const isInside = hints.some((hint) => contains(hint, entry));
    return value * Math.exp(gain + HINT_GAIN * (isInside ? 1 : gain / MOST_GAIN));
  });
}

type Joint = keyof typeof QUALIFIER_GAINS | undefined;

/** Where another mention stands. */
interface Position {
  follows: boolean;
  /** What alone lies between the two. */
  joint: Joint;
  /** The two are `Town, Region` by their punctuation, and not part of a list. */
  isPair: boolean;
}

function jointBetween(text: string, first?: Span, second?: Span): Joint {
  if (!first || !second || second.start - first.end > 4) return undefined;
  const gap = text.slice(first.end, second.start);
  if (/^ ?[,(] ?#?$/.test(gap)) return "comma";
  return /^ #?$|^$/.test(gap) ? "space" : undefined;
}

/** Multiplies `odds`, those of `own`, by what `other` says. */
function hear(own: Reading, odds: number[], other: Reading, { follows, joint, isPair }: Position): void {
  const support = odds.map(() => 1);
  let unknown = 1;
  for (let at = 0; at < other.senses.length; at++) {
    const theirs = other.senses[at].entry;
    const probability = other.odds[at] / other.total;
    if (probability < NEGLIGIBLE || theirs.link.lat === undefined) continue;
    for (let index = 0; index < odds.length; index++) {
      const { entry } = own.senses[index];
      let gain = affinity(entry, theirs);
      if (joint && (follows ? contains(theirs, entry) : contains(entry, theirs))) gain += QUALIFIER_GAINS[joint];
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
  for (let index = 0; index < odds.length; index++) {
    if (own.senses[index].entry.link.lat === undefined) continue;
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
      const follows = side > 0;
      const joint = distance > 1 ? undefined : follows ? after : before;
      const isPair = follows && joint === "comma" && before !== "comma" && next !== "comma";
      hear(reading, odds, other, { follows, joint, isPair });
    }
  }
  return odds;
}
