// Lowers the odds of names that often mean something else: short ones, common words, and names that many people bear.
import { CapitalisationCounter } from "../../src/core/text/capitalisation.ts";
import { kilometresBetween } from "../../src/link/geography.ts";
import { ANY_LETTER, nameKey, soundKeyOf } from "../../src/link/key.ts";
import { MISSPELLABLE, TYPO_COST } from "../../src/link/senses.ts";
import { FLAGS, isPlace } from "../../src/link/table.ts";
import { postsOf } from "../post-sources.ts";
import { byStanding, type Draft, type Item, type Naming } from "./draft.ts";
import { lexiconText } from "./sources.ts";
import { subtitleOf } from "./things.ts";

const POSTS = ["en-semeval", "en-reddit", "en-tweeteval", "en-bluesky-news-2026", "es", "es-en", "hi-en", "bn-en"];
/** In log-odds, by the length of a key in Latin letters. */
const SHORTNESS_COSTS = [6, 6, 5, 4, 2, 0.7, 0, -0.5];
const LONG_NAME_COST = -1;
/** For each unit of a place's odds, the most uses of its name in POSTS that it explains; and those in lower case. */
const USES = 0.03;
const LOWER_CASE_USES = 0.002;
/** Likewise, the people who may bear its name. */
const PERSONAL_USES = 0.0003;
const UNUSED: Usage = { uses: 0, lower: 0, isCommonWord: false };
/** Every country has its West Coast, so such a name needs its post's support, whoever has it officially. */
const GENERIC =
  /^(?:the|el|(?:north|south|east|west)(?:ern)?|cent(?:ral|re|er|ro)|upper|lower|far|coast|side|end|capital|nacional|region|province|district|down|mid|old|town|city){1,3}$/;
const GENERIC_LOG_ODDS = -2.5;
const COMMON_WORD_COST = 4;
/** Of two nested places with one name, the less usual is left for a qualifier to choose. */
const NESTED_COST = 4;
/** A name that needs its context has at most these log-odds, which another name of its field makes up for. */
const UNSUPPORTED = -1;
/** Another romanisation costs this much. */
const ROMANISATION_COST = 1;
/** No context can make up for less. */
const HOPELESS = -8;

/** How often posts use a word, and how often in lower case. */
interface Usage {
  uses: number;
  lower: number;
  isCommonWord: boolean;
}

function usages(draft: Draft): Map<string, Usage> {
  const counter = new CapitalisationCounter((word) => {
    const key = /^\p{Script=Latin}+$/u.test(word) ? nameKey(word) : undefined;
    return key && draft.namings.has(key) ? key : undefined;
  });
  for (const origin of POSTS) for (const post of postsOf(origin)) counter.add(post);
  return new Map(
    [...counter.counts].map(([key, { uses, inSentence, capitalised }]) => {
      const isCommonWord = inSentence >= 4 && capitalised < (inSentence >= 200 ? 0.45 : 0.25) * inSentence;
      return [key, { uses, lower: inSentence - capitalised, isCommonWord }];
    }),
  );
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
  const places = namings.filter(({ item }) => item.position).sort(byStanding);
  for (const [at, naming] of places.entries()) {
    const usual = places.slice(0, at).find(({ item }) => isNested(item, naming.item) || isNested(naming.item, item));
    if (!usual) continue;
    usual.logOdds = Math.max(usual.logOdds, naming.logOdds);
    naming.logOdds = Math.min(naming.logOdds, usual.logOdds - NESTED_COST);
  }
}

/** Guesses, which the costs below then weigh: `Murdoch`, `Bashar Assad`, `Beatles`, a film's subtitle, a given name. */
function addShortForms(draft: Draft): void {
  for (const item of draft.items) {
    if (isPlace(item) || item.fame < 2.5) continue;
    const words = item.name.split(/[ -]/);
    const last = words[words.length - 1];
    const isFree = (name: string): boolean =>
      !draft.named(name).some((other) => other.isWritten && other.item.kind === item.kind);
    if (item.kind !== "person") {
      const short = /^The (.+)$/.exec(item.name)?.[1] ?? subtitleOf(item.name);
      if (short && isFree(short)) draft.name(item, short, 1.5);
    } else if (/^\p{Lu}\p{Ll}{3}/u.test(last) && !/^(?:The|Lil|Big|Young) | (?:the|of) /.test(item.name)) {
      if (words.length === 2) draft.name(item, last, 2);
      const outer = `${words[0]} ${last}`;
      if (words.length === 3 && isFree(outer)) draft.name(item, outer, 2);
      if (item.field && words.length > 1 && words[0].length > 3) draft.name(item, words[0], 2, { needsContext: true });
    }
  }
}

/** What a name loses, in log-odds, to the unknown people who bear it too. */
function bearersCost({ item, spelling, isWritten }: Naming, people: Map<string, number>): number {
  const [first, last, ...others] = spelling.split(" ").map((word) => people.get(nameKey(word)) ?? 0);
  if (item.kind !== "person" || others.length > 0) return 0;
  if (last === undefined) return (isWritten ? 0.9 : 1.1) * Math.log1p(first);
  return (isWritten ? 0.5 : 1.5) * Math.log1p((first * last) / 2000);
}

function weigh(naming: Naming, key: string, usage: Usage, placeOdds: number, people: Map<string, number>): void {
  const { item, spelling, isWritten } = naming;
  const isOneWord = !/[ -]/.test(spelling);
  const isAbbreviation = !/\p{Ll}/u.test(spelling) && /\p{Lu}/u.test(spelling);
  const isLatin = /^[a-z\d]+$/.test(key);
  const shortness = isLatin ? (SHORTNESS_COSTS[key.length] ?? LONG_NAME_COST) : key.length <= 3 ? 3 : 0;
  const expected = Math.exp(naming.logOdds);
  // People write famous places in lower case too.
  const isFrequent = usage.lower > 1 + LOWER_CASE_USES * expected;
  const isCommonWord = usage.isCommonWord && (isPlace(item) ? isFrequent || key.length <= 4 : isOneWord);
  const isPersonal = (people.get(key) ?? 0) >= 3 + PERSONAL_USES * expected;

  if (isCommonWord) naming.flags |= FLAGS.commonWord;
  if (isAbbreviation && (isCommonWord || key.length <= 2)) naming.flags |= FLAGS.capitals;
  const isUsual = isWritten || nameKey(item.name) === key || item.kind === "region";
  const isClear = isPlace(item) ? !isFrequent && !isPersonal && (key.length > 4 || !isWritten) && key.length > 3 : true;
  if (isUsual && isClear && !isCommonWord && !isAbbreviation && !(naming.flags & FLAGS.demonym)) {
    naming.flags |= FLAGS.distinctive;
  }

  let cost = bearersCost(naming, people);
  if (!isWritten) {
    const surplus = Math.max(
      usage.uses - USES * (isPlace(item) ? placeOdds : expected),
      isOneWord ? (people.get(key) ?? 0) : 0,
      0,
    );
    cost += shortness + (isCommonWord ? COMMON_WORD_COST : item.kind === "person" ? 0 : 0.4 * Math.log1p(surplus));
  } else if (isPlace(item)) cost += (isAbbreviation ? shortness : Math.min(0, shortness)) + (isCommonWord ? 2 : 0);
  else if (isCommonWord && !isAbbreviation) cost += 1;
  naming.logOdds -= cost;
  if (naming.needsContext) naming.logOdds = Math.min(naming.logOdds, UNSUPPORTED);
  if (!isWritten && isPlace(item) && (GENERIC.test(key) || (isCommonWord && item.kind !== "town"))) {
    naming.logOdds = Math.min(naming.logOdds, GENERIC_LOG_ODDS);
    naming.flags &= ~FLAGS.distinctive;
  }
}

/** Lets a misspelling be looked up with a few keys, and not with one for each letter of the alphabet. */
export function addMisspellings(draft: Draft): void {
  for (const [key, namings] of [...draft.namings]) {
    if (!MISSPELLABLE.test(key)) continue;
    const known = namings.filter(
      ({ item, logOdds, flags }) => isPlace(item) && logOdds > TYPO_COST + 1 && flags & FLAGS.distinctive,
    );
    for (let at = 1; at < key.length; at++) {
      for (const naming of known) draft.index(key.slice(0, at) + ANY_LETTER + key.slice(at + 1), { ...naming });
    }
  }
}

/** Lets `Narendar Modi` and `Chalakkudy` be found by their sound. */
export function addRomanisations(draft: Draft): void {
  for (const [key, namings] of [...draft.namings]) {
    const sound = soundKeyOf(key);
    for (const naming of sound ? namings : []) {
      const { item, logOdds, flags, isWritten } = naming;
      const isGuess = !isWritten && !isPlace(item);
      if (!item.isSouthAsian || isGuess || logOdds < 0 || flags & FLAGS.commonWord) continue;
      draft.index(sound as string, { ...naming, logOdds: logOdds - ROMANISATION_COST });
    }
  }
}

/** Two teams or bodies that go by one name are as likely as each other, whichever was listed first. */
function levelTeams(namings: Naming[]): void {
  const teams = namings.filter(({ item, isWritten }) => isWritten && item.kind === "organization" && item.field);
  const best = Math.max(...teams.map(({ logOdds }) => logOdds));
  for (const team of teams) if (team.logOdds > best - 1.5) team.logOdds = best;
}

export function weighAmbiguity(draft: Draft): void {
  addShortForms(draft);
  const [usageOf, people] = [usages(draft), bearers()];
  for (const [key, namings] of draft.namings) {
    settleNested(namings);
    const placeOdds = namings.reduce((sum, { item, logOdds }) => sum + (isPlace(item) ? Math.exp(logOdds) : 0), 0);
    for (const naming of namings) weigh(naming, key, usageOf.get(key) ?? UNUSED, placeOdds, people);
    levelTeams(namings);
    draft.namings.set(
      key,
      namings.filter(({ logOdds }) => logOdds > HOPELESS),
    );
  }
}
