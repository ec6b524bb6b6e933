// One sense per collection: what most posts say of a name settles the mentions whose own posts say nothing.

import { typeOf } from "./cues.ts";
import { type Draft, groupBy, type Member, move, Votes, votesOf } from "./drafts.ts";
import { wordsOf } from "./keys.ts";

/** The share of the evidence that makes one sense the usual one. */
const CLEAR_MAJORITY = 0.75;
/** Less evidence than this is an accident. */
const LEAST_EVIDENCE = 1.5;
/** For each mention that is to follow it, the evidence needed: to fill a gap, and to overrule a link. */
const EVIDENCE_NEEDED = { unlinked: 0.1, linked: 0.25 };
/** Many people share a given name, and many names share their initials, so these say less than a surname does. */
const SAY = { surname: 1, givenName: 0.2, initials: 0.5, rest: 0.5 };
/** A label with this share of a name's votes is a real second sense, for mentions that the model was sure of or not. */
const SECOND_SENSE = { sure: 0.15, doubtful: 0.35 };
/** A model that scores a name's mentions lower than this on average is guessing. */
const GUESSWORK = 0.7;

const GENERIC = {
  LOCATION: /^(?:county|parish|district|city|province|nation)$/,
  ORGANIZATION: /^(?:inc|corp|corporation|company|group|ltd|party|church|baptist|university|foundation|fc)$/,
} as Record<string, RegExp | undefined>;
const MINOR_WORD = /^(?:of|the|and|for|de|la)$/;

/** The keys that a name of several words may be shortened to, each with how much it says of them. */
function shortForms(name: string, type: string): [key: string, say: number][] {
  const words = wordsOf(name);
  if (words.length < 2 || words.length > 6) return [];
  const forms: [string, number][] = [];
  if (type === "PERSON") forms.push([words[words.length - 1], SAY.surname], [words[0], SAY.givenName]);
  const rest = words.slice(0, words.findLastIndex((word) => !GENERIC[type]?.test(word)) + 1);
  if (rest.length < words.length) forms.push([rest.join(""), SAY.rest]);
  if (type === "ORGANIZATION" || type === "WORK") {
    const initials = words.map((word) => (MINOR_WORD.test(word) ? "" : word[0]));
    forms.push([initials.join(""), SAY.initials]);
  }
  return forms.filter(([key]) => key.length >= 3);
}

/** For each of the keys, the things with a longer name that it may be short for, weighed by that name's mentions. */
function bearersOf(members: readonly Member[], keys: ReadonlyMap<string, unknown>): Map<string, Votes<Draft>> {
  const bearers = new Map<string, Votes<Draft>>();
  for (const { form, draft } of members) {
    if (!draft || !form.text.includes(" ")) continue;
    for (const [key, say] of shortForms(form.text, typeOf(draft.label))) {
      if (!keys.has(key)) continue;
      const votes = bearers.get(key) ?? new Votes<Draft>();
      bearers.set(key, votes);
      votes.add(draft, say * form.weight);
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
  const isUsual = linked && direct.of(linked) >= direct.total * (typeOf(label) === "PERSON" ? 0.5 : 0.2);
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

/** Leaves out the names of storms, which models take for people and the linker for towns. */
export function dropStorms(members: readonly Member[], storms: ReadonlyMap<string, number>): void {
  const open = members.filter(
    ({ form }) => form.cue !== "labelled" && /^(?:PERSON|LOCATION)$/.test(typeOf(form.label)),
  );
  const weights = votesOf(open, ({ key }) => (storms.has(key) ? key : undefined));
  for (const member of open) {
    const { form, key } = member;
    const named = storms.get(key) ?? 0;
    const isStorm = named >= LEAST_EVIDENCE && named >= EVIDENCE_NEEDED.linked * weights.of(key);
    if (form.cue === "storm" ? isStorm || !storms.has(key) : isStorm && !form.cue) move(member, undefined, "storm");
  }
}
