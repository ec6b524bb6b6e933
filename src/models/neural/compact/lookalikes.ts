// Posts that nobody labelled serve as counter-examples, but some hold names of the user's types. This is learning from
// positive and unlabelled examples: what looks like the known names is left without a label, and the rest is O.
import { groupBy } from "../../../core/util/groups.ts";

import { isSameType } from "../../../evaluate/type-names.ts";
import { likenessOf, type Resemblance } from "./resemblance.ts";
import { isName, NO_TYPE, type Post, type Segment, wordsIn } from "./segments.ts";

/** Fewer known names of one of the base's types say nothing about the others, unless they are most of the names. */
const FEWEST_KNOWN = 3;
const LEAST_KNOWN_SHARE = 0.08;
/** Known names enough to describe a type. */
const MOST_KNOWN = 600;
/** A word more frequent than this in the background is no evidence of a type, though a name may hold it. */
const FUNCTION_WORD = 1 / 2000;
/** A corpus that labels this share of the base's names of a type may mean all of that type, or a part that matters. */
const [COVERED, PARTLY_COVERED] = [0.6, 0.3];
/** The share of the known names, the most typical, by which the share of their kind among others is judged. */
const TYPICAL = 0.35;
const MOST_WORDS_ASIDE = 0.06;
/** So few known names leave in doubt all that can be set aside. */
const DOUBT = 3;
/** The share of the rest that counts as near misses. */
const NEAR = 0.05;
/** A word is common if it has more uses than this share of the listed names, and than this number. */
const [COMMON, COMMON_USES] = [0.9, 5];
/** A shorter list is bound to lack common names, so there no word is too common. */
const LONG_LIST = 50;

const hasLetters = ({ key }: Segment): boolean => /^[^@]*\p{L}/u.test(key) && !key.startsWith("http");

/** The base's types that a corpus of general names labels throughout, and those that it has under the same name. */
export function coveredTypes(labelled: readonly Post[]): Set<string> {
  const groups = groupBy(
    labelled.flat().filter(({ type }) => type !== NO_TYPE),
    ({ type }) => type,
  );
  const covered = (share: number): [string, Segment[]][] =>
    [...groups].filter(([, names]) => names.filter(isName).length >= share * names.length);
  const isNamesake = ([type, names]: [string, Segment[]]): boolean =>
    names.some(({ label }) => label !== undefined && isSameType(label, type));
  // Posts about one narrow type, such as teams, also cover most of one of the base's.
  const isGeneral =
    covered(COVERED).filter(([, names]) => names.length >= LEAST_KNOWN_SHARE * labelled.length).length > 1;
  return new Set(
    [...(isGeneral ? covered(PARTLY_COVERED) : []), ...[...groups].filter(isNamesake)].map(([type]) => type),
  );
}

/**
 * The share of `candidates` to set aside. Those of the known names' kind would score as the known ones do when each is
 * left out, so they can be counted among the highest scores, where few others are. `weight` is the
 * share of the user's names that have this `type`.
 */
function shareAlike(
  candidates: readonly number[],
  known: readonly number[],
  type: string,
  weight: number,
  margin: number,
): number {
  const bar = known.toSorted((a, b) => b - a)[Math.floor(TYPICAL * known.length)];
  const alike = candidates.filter((likeness) => likeness >= bar).length / candidates.length / TYPICAL;
  const share = alike * (margin + alike);
  // Six capitals do not show whether they stand for capitals, for cities or for all places.
  const doubt = (DOUBT * weight ** 2) / known.length;
  return type === NO_TYPE
    ? Math.min(Math.max(share, doubt * MOST_WORDS_ASIDE), MOST_WORDS_ASIDE)
    : Math.min(share + doubt, 1);
}

export interface Lookalike {
  label: string;
  /** Its occurrences. */
  segments: Segment[];
  likeness: number;
  /** It is a known name, or a word of one. */
  isKnown: boolean;
  /** The share of the known names that are less like the others than it is. */
  rank: number;
}

/**
 * Sets `maybe` on the segments of `open` posts that are, or are like, the names of the `labelled` ones, and returns
 * them. Each of the base's types is judged apart, so a list of fruit casts no doubt on the company Apple. All names of
 * the `covered` types count. `margin` scales the share that is set aside.
 */
export function markLookalikes(
  labelled: readonly Post[],
  open: readonly Post[],
  resemblance: Resemblance,
  covered: ReadonlySet<string>,
  margin: number,
): Lookalike[] {
  const segments = open.flat().filter((segment) => !isName(segment) && hasLetters(segment));
  const candidates = groupBy(segments, ({ type }) => type);
  const words = groupBy(candidates.get(NO_TYPE) ?? [], ({ key }) => key);
  const isTelling = (word: Segment): boolean =>
    hasLetters(word) && (words.get(word.key)?.length ?? 0) <= FUNCTION_WORD * segments.length + 1;
  const names = labelled.flat().filter(isName);
  // One film called `It` casts no doubt on a word that the same posts mostly leave alone.
  const outside = groupBy(
    labelled.flat().filter(({ label, type }) => label === undefined && type === NO_TYPE),
    ({ key }) => key,
  );

  const lookalikes: Lookalike[] = [];
  for (const [type, ofType] of groupBy(names, ({ type }) => type)) {
    // The base does not say where a name that it misses begins and ends, so those are compared word by word.
    const parts = ofType.flatMap((name) =>
      type !== NO_TYPE || name.first === name.last
        ? name
        : wordsIn(name)
            .filter(isTelling)
            .map((word) => ({ ...word, label: name.label })),
    );
    const knownByKey = groupBy(parts.filter(hasLetters), ({ key }) => key);
    for (const [key, { length }] of knownByKey) {
      if (type === NO_TYPE && (outside.get(key)?.length ?? 0) > 2 * length + 1) knownByKey.delete(key);
    }
    const known = [...knownByKey.values()].slice(0, MOST_KNOWN).map(([part]) => part);
    const groups = [...groupBy(candidates.get(type) ?? [], ({ key }) => key).values()];
    if (known.length === 0 || groups.length === 0) continue;

    const knownVectors = resemblance.vectorsOf(known);
    const own = likenessOf(knownVectors, knownVectors).map(({ likeness }) => likeness);
    const found = likenessOf(resemblance.vectorsOf(groups.map(([segment]) => segment)), knownVectors);
    const scores = found.map(({ likeness }) => likeness).sort((a, b) => b - a);
    const weight = ofType.length / names.length;
    const isUsual = weight >= (known.length >= FEWEST_KNOWN ? LEAST_KNOWN_SHARE : 0.5);
    const share = covered.has(type) ? 1 : isUsual ? shareAlike(scores, own, type, weight, margin) : 0;
    const bar = scores[Math.floor(share * scores.length)] ?? Number.NEGATIVE_INFINITY;
    const nearBar = scores[Math.floor((share + NEAR) * scores.length)] ?? Number.NEGATIVE_INFINITY;
    for (const [at, group] of groups.entries()) {
      const { likeness, nearest } = found[at];
      const same = knownByKey.get(group[0].key)?.[0];
      if (!same && type === NO_TYPE && !isTelling(group[0])) continue;
      if (!same && likeness <= bar) {
        if (likeness > nearBar) for (const segment of group) segment.near = known[nearest].label;
        continue;
      }
      const label = (same ?? known[nearest]).label as string;
      for (const segment of group) segment.maybe = label;
      lookalikes.push({
        label,
        likeness,
        isKnown: !!same,
        segments: group,
        rank: own.filter((other) => other < likeness).length / own.length,
      });
    }
  }
  return lookalikes;
}

/**
 * A list has only names to show, so nothing tells a network where its type ends. Most of its mistakes are then words that
 * stand alone and are either common (`injury`), or just a part of listed names (`syndrome`). Those become near misses.
 */
export function discountCommonWords(labelled: readonly Post[], open: readonly Post[]): void {
  const names = labelled.flat().filter(isName);
  const whole = new Set(names.map(({ key }) => key));
  const parts = new Set(names.flatMap(wordsIn).map(({ key }) => key));
  const segments = groupBy(open.flat(), ({ key }) => key);
  const usesOf = (key: string): number => segments.get(key)?.length ?? 0;
  const uses = [...whole].map(usesOf).sort((a, b) => a - b);
  const most = Math.max(uses[Math.floor(COMMON * uses.length)] ?? 0, COMMON_USES);
  const isDoubtful = ({ key, type, maybe }: Segment): boolean =>
    !!maybe &&
    type === NO_TYPE &&
    !whole.has(key) &&
    (parts.has(key) || (whole.size >= LONG_LIST && usesOf(key) > most));
  const isMarked = (segment?: Segment): boolean => !!(segment?.label ?? segment?.maybe ?? segment?.near);
  const lone = open.flatMap((post) =>
    post.filter((segment, at) => isDoubtful(segment) && !isMarked(post[at - 1]) && !isMarked(post[at + 1])),
  );
  for (const segment of lone) [segment.near, segment.maybe] = [segment.maybe, undefined];
}
