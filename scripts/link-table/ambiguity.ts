// Lowers the odds of names that often mean something else: short ones, common words, and names that many people bear.
import { CapitalisationCounter } from "../../src/core/text/capitalisation.ts";
import { kilometresBetween } from "../../src/link/geography.ts";
import { nameKey } from "../../src/link/key.ts";
import { FLAGS, isPlace } from "../../src/link/table.ts";
import { postsOf } from "../post-sources.ts";
import type { Draft, Item, Naming } from "./draft.ts";
import { lexiconText } from "./sources.ts";

const POSTS = ["en-semeval", "en-reddit", "en-tweeteval", "en-bluesky-news-2026", "es", "es-en", "hi-en", "bn-en"];
/** In log-odds, by the length of a key in Latin letters. */
const SHORTNESS_COSTS = [6, 6, 5, 4, 2, 1, 0.3];
const COMMON_WORD_COST = 4;
/** Of two nested places with one name, the less usual is left for a qualifier to choose. */
const NESTED_COST = 4;
/** No context can make up for less. */
const HOPELESS = -8;

/** The keys of words that posts seldom capitalise inside a sentence. */
function commonWords(draft: Draft): Set<string> {
  const counter = new CapitalisationCounter((word) => {
    const key = /^\p{Script=Latin}+$/u.test(word) ? nameKey(word) : undefined;
    return key && draft.namings.has(key) ? key : undefined;
  });
  for (const origin of POSTS) for (const post of postsOf(origin)) counter.add(post);
  const common = [...counter.counts].filter(
    ([, { inSentence, capitalised }]) =>
      inSentence >= 4 && capitalised < (inSentence >= 200 ? 0.45 : 0.25) * inSentence,
  );
  return new Set(common.map(([key]) => key));
}

/** For each first or last name, how many notable people bear it. */
function bearers(): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of new Set(
    lexiconText("wikidata/persons.txt").concat(lexiconText("wikidata/music_artists.txt")).split("\n"),
  )) {
    const words = name.split(" ");
    if (words.length !== 2) continue;
    for (const key of words.map(nameKey)) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

function isNested(outer: Item, inner: Item): boolean {
  if (inner.parent === outer || inner.parent?.parent === outer) return true;
  if (!outer.position || !inner.position || outer.kind === "country" || inner.kind === "country") return false;
  return kilometresBetween(outer.position, inner.position) < (outer.kind === "town" && inner.kind === "town" ? 25 : 60);
}

/** `Madrid` is the city and `Mexico` the country. Left level, neither would be probable enough to link. */
function settleNested(namings: Naming[]): void {
  const standing = ({ item, logOdds, isWritten }: Naming): number =>
    logOdds + (item.kind === "country" ? 9 : item.kind === "town" ? 2.5 : 0) + (isWritten ? 2 : 0);
  const places = namings.filter(({ item }) => item.position).sort((a, b) => standing(b) - standing(a));
  for (const [at, naming] of places.entries()) {
    const usual = places.slice(0, at).find(({ item }) => isNested(item, naming.item) || isNested(naming.item, item));
    if (!usual) continue;
    usual.logOdds = Math.max(usual.logOdds, naming.logOdds);
    naming.logOdds = Math.min(naming.logOdds, usual.logOdds - NESTED_COST);
  }
}

/** A surname alone is a guess at its best-known bearer, which the cost of its other bearers then weighs. */
function addSurnames(draft: Draft): void {
  for (const item of draft.items) {
    const words = item.name.split(" ");
    if (item.kind === "person" && words.length === 2 && words[1].length > 3 && item.fame >= 2.5) {
      draft.name(item, words[1], 2);
    }
  }
}

export function weighAmbiguity(draft: Draft): void {
  addSurnames(draft);
  const [common, people] = [commonWords(draft), bearers()];
  for (const [key, namings] of draft.namings) {
    settleNested(namings);
    const shortness = /^[a-z\d]+$/.test(key) ? (SHORTNESS_COSTS[key.length] ?? 0) : key.length <= 3 ? 3 : 0;
    const borne = Math.log1p(people.get(key) ?? 0);
    for (const naming of namings) {
      const { item, spelling, isWritten } = naming;
      const isOneWord = !/[ -]/.test(spelling);
      const isAbbreviation = !/\p{Ll}/u.test(spelling) && /\p{Lu}/u.test(spelling);
      // People write famous places in lower case, as they do common words.
      const isFamous = isPlace(item) && naming.logOdds >= 7 && key.length > 4 && (isWritten || item.kind === "country");
      const isCommon = common.has(key) && !isFamous && (isOneWord || isPlace(item));
      if (isCommon) naming.flags |= FLAGS.commonWord;
      if (isAbbreviation && (isCommon || key.length <= 2)) naming.flags |= FLAGS.capitals;
      if (!isWritten) naming.logOdds -= shortness + (isCommon ? COMMON_WORD_COST : 0);
      else if (isPlace(item)) naming.logOdds -= (isAbbreviation ? shortness : 0) + (isCommon ? 2 : 0);
      else naming.logOdds -= isCommon && !isAbbreviation ? 1 : 0;
      if (isOneWord && item.kind === "person") naming.logOdds -= (isWritten ? 0.9 : 1.1) * borne;
      if (isOneWord && isPlace(item) && item.kind !== "country") naming.logOdds -= 0.4 * borne;
    }
    draft.namings.set(
      key,
      namings.filter(({ logOdds }) => logOdds > HOPELESS),
    );
  }
}
