// One sense per collection: what most posts say of a name settles the mentions whose own posts say nothing.

import { groupBy } from "../core/util/groups.ts";
import { typeOf } from "./cues.ts";
import { type Draft, type Member, move, Votes, votesOf } from "./drafts.ts";
import { wordsOf } from "./keys.ts";

/** The share of the evidence that makes one sense the usual one. */
const CLEAR_MAJORITY = 0.75;
/** Less evidence than this is an accident. */
const LEAST_EVIDENCE = 1.5;
/** For each mention that is to follow it, the evidence needed: to fill a gap, and to overrule a link. */
const EVIDENCE_NEEDED = { unlinked: 0.08, linked: 0.5 };
/** Many people share a given name, and many names share their initials, so these say less than a surname does. */
const SAY = { surname: 1, givenName: 0.3, initials: 0.5, rest: 0.5 };
/** Two letters are the initials of something by chance, so they must be in real use. */
const LEAST_TWO_LETTER_USES = 5;
/** A label with this share of a name's votes is a real second sense, for mentions that the model was sure of or not. */
const SECOND_SENSE = { sure: 0.15, doubtful: 0.35 };
/** A link with this share of a name's mentions holds for those that have none. People share names more. */
const USUAL_LINK = { person: 0.4, other: 0.2 };
/** It must also have this share of the linked ones. */
const LEAD_AMONG_LINKS = 0.7;
/** A model that scores a name's mentions lower than this on average is guessing. */
const GUESSWORK = 0.7;

const GENERIC = {
  LOCATION: /^(?:county|parish|district|province|nation)$/,
  ORGANIZATION: /^(?:inc|corp|corporation|company|group|ltd|party|church|baptist|university|foundation|fc)$/,
} as Record<string, RegExp | undefined>;
const MINOR_WORD = /^(?:of|the|and|for|de|la)$/;

/** The keys that a name of several words may be shortened to, each with what it is of that name. */
function shortForms(name: string, type: string, places: ReadonlySet<string>): [string, keyof typeof SAY][] {
  const words = wordsOf(name);
  if (words.length < 2 || words.length > 6 || words[0] === words[1]) return [];
  const forms: [string, keyof typeof SAY][] = [];
  if (type === "PERSON" && !words.includes("the"))
    forms.push([words[words.length - 1], "surname"], [words[0], "givenName"]);
  const rest = words.slice(0, words.findLastIndex((word) => !GENERIC[type]?.test(word)) + 1);
  if (rest.length < words.length) forms.push([rest.join(""), "rest"]);
  // The `Stampede` of `Calgary Stampede`.
  if (type === "ORGANIZATION" && places.has(words[0])) forms.push([words.slice(1).join(""), "rest"]);
  const long = forms.filter(([key]) => key.length >= 3);
  if (type !== "ORGANIZATION" && type !== "WORK") return long;
  return [...long, [words.map((word) => (MINOR_WORD.test(word) ? "" : word[0])).join(""), "initials"]];
}

/** For each of the keys, the things with a longer name that it may be short for, weighed by that name's mentions. */
function bearersOf(members: readonly Member[], keys: ReadonlyMap<string, Member[]>): Map<string, Votes<Draft>> {
  const bearers = new Map<string, Votes<Draft>>();
  const places = new Set(members.flatMap(({ form, key }) => (form.link?.lat === undefined ? [] : key)));
  for (const [draft, own] of groupBy(members, (member) => member.draft)) {
    const long = own.filter(({ form }) => form.text.includes(" "));
    if (!draft || long.length === 0) continue;
    const [asLong, inAll] = [long, own].map((some) => some.reduce((sum, { form }) => sum + form.weight, 0));
    const shortened = new Map(long.flatMap(({ form }) => shortForms(form.text, typeOf(draft.label), places)));
    for (const [key, kind] of shortened) {
      const uses = keys.get(key)?.reduce((sum, { form }) => sum + form.mentions, 0) ?? 0;
      if (key.length < 2 || uses < (key.length === 2 ? LEAST_TWO_LETTER_USES : 1)) continue;
      const votes = bearers.get(key) ?? new Votes<Draft>();
      bearers.set(key, votes);
      // Someone who is named a lot, by any name, is likelier to go by a given name too.
      votes.add(draft, SAY[kind] * (kind === "givenName" ? inAll : asLong));
    }
  }
  return bearers;
}

/** What a name means under one label, and whether the evidence is enough to overrule a link that rests on none. */
function usualSense(members: readonly Member[], bearers: Votes<Draft>, label: string): [Draft | undefined, boolean] {
  const own = members.filter(({ draft }) => draft?.label === label);
  const direct = votesOf(own, ({ draft }) => draft);
  const evidence = votesOf(own, ({ form, draft }) => (/neighbour|short/.test(`${form.cue}`) ? draft : undefined));
  for (const [draft, weight] of bearers) if (draft.label === label) evidence.add(draft, weight);

  const [shown, linked] = [evidence.leader(), direct.leader(({ link }) => link)];
  if (shown && evidence.of(shown) >= Math.max(LEAST_EVIDENCE, CLEAR_MAJORITY * evidence.total)) {
    const overrules = evidence.of(shown) >= EVIDENCE_NEEDED.linked * (direct.total - direct.of(shown));
    const isContested = linked && linked !== shown && direct.of(linked) > direct.total / 2;
    if (overrules || (!isContested && evidence.of(shown) >= EVIDENCE_NEEDED.unlinked * direct.total)) {
      return [shown, overrules];
    }
  }
  const inLinks = votesOf(own, ({ draft }) => (draft?.link ? draft : undefined)).total;
  const isUsual =
    linked &&
    direct.of(linked) >= LEAD_AMONG_LINKS * inLinks &&
    direct.of(linked) >= direct.total * (typeOf(label) === "PERSON" ? USUAL_LINK.person : USUAL_LINK.other);
  if (isUsual) return [linked, direct.of(linked) >= 0.9 * direct.total];
  return [direct.leader(({ link }) => !link), false];
}

function settleName(members: readonly Member[], bearers: Votes<Draft>): void {
  const labels = votesOf(members, ({ draft }) => draft?.label);
  const mentions = votesOf(members, ({ draft }) => draft?.label, "mentions");
  const guessed = new Set([...labels.keys()].filter((label) => labels.of(label) < GUESSWORK * mentions.of(label)));
  // A longer name of another type has a say only if the model can make little of the short one.
  const isGuesswork = guessed.size === labels.size;
  for (const [{ label }, weight] of bearers) if (isGuesswork || labels.has(label)) labels.add(label, weight / 2);
  const senses = new Map([...labels.keys()].map((label) => [label, usualSense(members, bearers, label)]));
  // Posts are written from a campus or a shop, which makes no place of a known organisation. A team is its country.
  const [place, firm] = ["LOCATION", "ORGANIZATION"].map((type) =>
    [...labels.keys()].find((own) => typeOf(own) === type),
  );
  const [asPlace, asFirm] = [place, firm].map((label) => senses.get(label ?? "")?.[0]?.link);
  if (place && firm) {
    const isPremises = asFirm && !asPlace;
    const isTeam =
      !asFirm && asPlace?.country && !asPlace.region && labels.of(place) >= SECOND_SENSE.sure * labels.total;
    const [from, to] = isPremises ? [place, firm] : [firm, place];
    if (isPremises || isTeam) labels.set(to, labels.of(from) + labels.of(to)).set(from, 0);
  }
  const usual = labels.leader((label) => senses.get(label)?.[0]);

  for (const member of members) {
    const { form, draft } = member;
    if (!draft || form.cue === "short" || form.cue === "neighbour") continue;
    const share = labels.of(draft.label) / labels.total;
    const isSecondSense = form.sure
      ? share >= SECOND_SENSE.sure
      : share >= SECOND_SENSE.doubtful && !guessed.has(draft.label);
    const label = form.cue || isSecondSense || usual === undefined ? draft.label : usual;
    const [sense, overrules] = senses.get(label) ?? [];
    if (!sense || (label === draft.label && draft.link && !overrules)) continue;
    // `Berlin, Vermont` is not the Berlin of the other posts.
    if (form.cue === "qualified" && sense.link?.region && sense.link.region !== form.beside) continue;
    move(member, sense, label === draft.label && bearers.has(sense) ? "short form" : "most posts");
  }
}

/** Names of several words go first, so that a short form follows its full name to where that ends up. */
export function settle(members: readonly Member[]): void {
  const byKey = groupBy(members, ({ key }) => key);
  const none = new Votes<Draft>();
  const isLong = (named: Member[]): boolean => named.some(({ form }) => form.text.includes(" "));
  for (const named of byKey.values()) if (named.length > 1 && isLong(named)) settleName(named, none);
  const bearers = bearersOf(members, byKey);
  for (const [key, named] of byKey) {
    if (bearers.has(key) || (named.length > 1 && !isLong(named))) settleName(named, bearers.get(key) ?? none);
  }
}
