// Chooses among namesakes. Places that are named together tend to lie together, so each mention's senses are weighed by
// how well they agree with those of its neighbours: one round of belief propagation over pairs of mentions.

import type { Entity, Span } from "../core/document.ts";
import { kilometresBetween } from "./geography.ts";
import type { Entry, Sense } from "./table.ts";

/** A name's senses, with their odds against "none of these" under the label that it was found with. */
export interface Reading {
  senses: Sense[];
  odds: number[];
  /** 1 + the sum of the odds. */
  total: number;
  hasPlaces: boolean;
  /** That of the sense which is likelier than all others together, or 0. */
  field: number;
  /** Some sense has a field, and no sense is beyond doubt. */
  isOpen: boolean;
  /** What it is linked to if its post says nothing more. */
  choice: Choice;
}

/** The sense that some odds favour, if it is probable enough to be linked. */
export interface Choice {
  entry: Entry | undefined;
  /** NaN for a name without senses. */
  probability: number;
}

const [NEGLIGIBLE, LEAST_PROBABILITY, BEYOND_DOUBT] = [1e-4, 0.5, 0.95];

export function choiceOf(senses: readonly Sense[], odds: readonly number[]): Choice {
  let best = 0;
  let total = 1;
  for (let at = 0; at < odds.length; at++) {
    total += odds[at];
    if (odds[at] > odds[best]) best = at;
  }
  const probability = senses.length === 0 ? Number.NaN : odds[best] / total;
  return { entry: probability >= LEAST_PROBABILITY ? senses[best].entry : undefined, probability };
}

export function readingOf(senses: Sense[], logOddsOf = (sense: Sense, _at: number): number => sense.logOdds): Reading {
  const odds = new Array<number>(senses.length);
  let total = 1;
  let hasPlaces = false;
  let hasFields = false;
  for (let at = 0; at < senses.length; at++) {
    const { entry } = senses[at];
    odds[at] = Math.exp(logOddsOf(senses[at], at));
    total += odds[at];
    hasFields ||= entry.field > 0;
    hasPlaces ||= entry.position !== undefined;
  }
  const choice = choiceOf(senses, odds);
  const isOpen = hasFields && choice.probability < BEYOND_DOUBT;
  return { senses, odds, total, hasPlaces, field: choice.entry?.field ?? 0, isOpen, choice };
}

export interface Mention extends Span {
  reading: Reading;
  /** None where the model saw no name. */
  entity: Entity | undefined;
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
const NEAR = { within: 200, gain: 3.5 };
const CLOSE = { within: 60, gain: 5 };
const KM_PER_DEGREE = 111;
/** `Paris, Texas` and `Paris Texas`. */
const QUALIFIER_GAINS = { comma: 6, space: 4 };
/** Beside a known place, a name is likelier to be of a nearby one that the table lacks. */
const UNKNOWN_NEIGHBOUR_GAIN = 1.2;
/** `Berlin, Vermont` is not in Germany, even if the table lacks it. */
const UNKNOWN_QUALIFIED_GAIN = 11;
/** Only a qualifier multiplies a sense's odds by more than this. */
const FITTING = 1e3;
/** `near` speaks for every post, and so counts for more than one neighbour. */
const HINT_GAIN = 3;
/** Beside another name of its field: the `Spurs` of a post on the Lakers. Chosen on NEEL's training tweets. */
const FIELD_GAIN = 2.5;

/** Neighbours hardly overturn a sense this probable, unless one qualifies it. Most countries and cities are. */
const CERTAIN = 0.9995;

/** A mention hears from this many on either side, which keeps a long text's time linear. */
const WINDOW = 6;

export function contains(outer: Entry, inner: Entry): boolean {
  return inner.parent === outer || (inner.parent !== undefined && inner.parent.parent === outer);
}

const gainWithin = ({ size }: Entry): number =>
  size === 0 ? LEAST_GAIN : Math.max(LEAST_GAIN, Math.min(MOST_GAIN, WORLD_SIZE - size));

const countryOf = (entry: Entry): Entry => (entry.parent ? countryOf(entry.parent) : entry);

/** The log of how much likelier than by chance two places are to be named together. */
function affinity(a: Entry, b: Entry): number {
  if (!a.position || !b.position) return 0;
  if (a === b) return SAME_PLACE_GAIN;
  if (contains(a, b)) return gainWithin(a);
  if (contains(b, a)) return gainWithin(b);
  let gain = 0;
  if (a.parent && countryOf(a) === countryOf(b)) {
    gain = gainWithin(a.parent === b.parent ? a.parent : countryOf(a)) - SIBLING_COST;
  }
  if (Math.abs(a.position.lat - b.position.lat) * KM_PER_DEGREE > NEIGHBOURS.within) return gain;
  const distance = kilometresBetween(a.position, b.position);
  if (distance > NEIGHBOURS.within) return gain;
  const band = a.size || b.size || distance > NEAR.within ? NEIGHBOURS : distance > CLOSE.within ? NEAR : CLOSE;
  return Math.max(gain, band.gain);
}

/** A reading, for posts from around `hints`. */
export function readingNear({ senses, odds }: Reading, hints: readonly Entry[]): Reading {
  return readingOf(senses, ({ entry }, at) => {
    const gain = Math.max(0, ...hints.map((hint) => (hint === entry ? MOST_GAIN : affinity(hint, entry))));
    // Little is added for a place that only shares the hint's country.
    const isInside = hints.some((hint) => contains(hint, entry));
    return Math.log(odds[at]) + gain + HINT_GAIN * (isInside ? 1 : gain / MOST_GAIN);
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

function jointAfter(text: string, mentions: readonly Span[], index: number): Joint {
  if (index < 0 || index + 1 >= mentions.length) return undefined;
  const { end } = mentions[index];
  const { start } = mentions[index + 1];
  if (start - end > 4) return undefined;
  const gap = text.slice(end, start);
  if (/^ ?[,(] ?#?$/.test(gap)) return "comma";
  return /^ #?$|^$/.test(gap) ? "space" : undefined;
}

/** The indices of the places among its senses that are probable enough to tell its neighbours of. */
function probablePlaces({ senses, odds, total }: Reading): number[] {
  const places: number[] = [];
  for (let at = 0; at < odds.length; at++)
    if (odds[at] >= NEGLIGIBLE * total && senses[at].entry.position) places.push(at);
  return places;
}

/** Multiplies `odds`, those of `own`, by what `other` says. */
function hear(own: Reading, odds: number[], other: Reading, { follows, joint, isPair }: Position): void {
  const likeliest = own.senses[0].entry;
  let unknown = 1;
  const places = probablePlaces(other);
  for (let at = 0; at < places.length; at++) {
    const theirs = other.senses[places[at]].entry;
    const probability = other.odds[places[at]] / other.total;
    const isQualifier = isPair && theirs.kind === "region" && likeliest.kind === "town" && probability > 0.5;
    const isAbroad = isQualifier && countryOf(likeliest) !== countryOf(theirs);
    unknown += probability * Math.expm1(isAbroad ? UNKNOWN_QUALIFIED_GAIN : UNKNOWN_NEIGHBOUR_GAIN);
  }
  for (let index = 0; index < odds.length; index++) {
    const { entry } = own.senses[index];
    if (!entry.position) continue;
    let support = 1;
    for (let at = 0; at < places.length; at++) {
      const theirs = other.senses[places[at]].entry;
      let gain = affinity(entry, theirs);
      if (joint && (follows ? contains(theirs, entry) : contains(entry, theirs))) gain += QUALIFIER_GAINS[joint];
      if (gain > 0) support += (other.odds[places[at]] / other.total) * Math.expm1(gain);
    }
    // A qualifier that fits leaves no reason to think of an unknown place.
    odds[index] *= support / (support > FITTING ? Math.min(unknown, Math.exp(UNKNOWN_NEIGHBOUR_GAIN)) : unknown);
  }
}

/** The odds of the senses of `mentions[index]`, given the other mentions of places, which are in order. */
export function oddsAmongPlaces(text: string, mentions: readonly Mention[], index: number): number[] {
  const { reading } = mentions[index];
  const before = jointAfter(text, mentions, index - 1);
  const after = jointAfter(text, mentions, index);
  if (reading.choice.probability > CERTAIN && mentions[index].entity?.label === "LOCATION" && !after)
    return reading.odds;
  const odds = reading.odds.slice();
  const isPair = after === "comma" && before !== "comma" && jointAfter(text, mentions, index + 1) !== "comma";
  // A name says nothing of itself, and another is heard once.
  const heard = [reading.senses];
  for (let distance = 1; distance <= WINDOW; distance++) {
    for (let at = index + distance; at >= index - distance; at -= 2 * distance) {
      if (at < 0 || at >= mentions.length) continue;
      const other = mentions[at].reading;
      if (heard.includes(other.senses)) continue;
      heard.push(other.senses);
      const follows = at > index;
      const joint = distance > 1 ? undefined : follows ? after : before;
      hear(reading, odds, other, { follows, joint, isPair: isPair && at === index + 1 });
    }
  }
  return odds;
}

/** The odds of the senses of `mentions[index]`, from `odds`, given the fields of the other mentions. */
export function oddsAmongThings(mentions: readonly Mention[], index: number, odds: number[]): number[] {
  const { reading: own } = mentions[index];
  const fields: number[] = [];
  for (let at = Math.max(0, index - WINDOW); at < Math.min(mentions.length, index + WINDOW + 1); at++) {
    const { reading } = mentions[at];
    if (reading.field > 0 && reading.senses !== own.senses) fields.push(reading.field);
  }
  if (fields.length === 0) return odds;
  const raised = odds.slice();
  for (let at = 0; at < odds.length; at++) {
    if (fields.includes(own.senses[at].entry.field)) raised[at] *= Math.exp(FIELD_GAIN);
  }
  return raised;
}
