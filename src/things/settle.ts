// One sense per collection: what most posts say of a name settles the mentions whose own posts say nothing.

import type { Link } from "../core/document.ts";
import { groupBy } from "../core/util/groups.ts";
import { typeOf } from "./cues.ts";
import { type Draft, isLong, type Member, move, Votes, votesOf } from "./drafts.ts";
import { keyOf } from "./keys.ts";
import { bearersOf } from "./short-forms.ts";

/** The share of the evidence that makes one sense the usual one. */
const CLEAR_MAJORITY = 0.75;
/** Less evidence than this is an accident. */
const LEAST_EVIDENCE = 1.5;
/**
 * For each mention that is to follow it, the evidence needed: to fill a gap, to overrule a link to a person whom no post
 * names in full, and to overrule any link.
 */
const EVIDENCE_NEEDED = { unlinked: 0.08, unattested: 0.25, linked: 0.5 };
/** A label with this share of a name's votes is a real second sense, for mentions that the model was sure of or not. */
const SECOND_SENSE = { sure: 0.15, doubtful: 0.35 };
/** A link with this share of a name's mentions holds for those that have none. People share names more. */
const USUAL_LINK = { person: 0.4, other: 0.2 };
/** It must also have this share of the linked ones. */
const LEAD_AMONG_LINKS = 0.7;
/** A model that scores a name's mentions lower than this on average is guessing. */
const GUESSWORK = 0.7;

/** Its own post says which thing it is. */
const isPlaced = ({ form }: Member): boolean => form.cue === "neighbour" || form.cue === "short";

/** What a name means under one label, and whether the evidence is enough to overrule a link that rests on none. */
function usualSense(members: readonly Member[], bearers: Votes<Draft>, label: string): [Draft | undefined, boolean] {
  const own = members.filter(({ draft }) => draft?.label === label);
  const direct = votesOf(own, ({ draft }) => draft);
  const evidence = votesOf(own, (member) => (isPlaced(member) ? member.draft : undefined));
  for (const [draft, weight] of bearers) if (draft.label === label) evidence.add(draft, weight);

  const [shown, linked] = [evidence.leader(), direct.leader(({ link }) => link)];
  if (shown && evidence.of(shown) >= Math.max(LEAST_EVIDENCE, CLEAR_MAJORITY * evidence.total)) {
    const name = typeOf(label) === "PERSON" ? linked?.link?.name : undefined;
    const isUnattested = linked && name && keyOf(name) !== members[0].key && !bearers.has(linked);
    const overrules =
      evidence.of(shown) >= EVIDENCE_NEEDED[isUnattested ? "unattested" : "linked"] * (direct.total - direct.of(shown));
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

/**
 * Posts are written from a campus or a shop, which makes no place of a known organisation. A team is its country, but
 * `The Australian` is no team.
 */
function poolPlaceAndFirm(name: string, labels: Votes<string>, linkOf: (label: string) => Link | undefined): void {
  const [place, firm] = ["LOCATION", "ORGANIZATION"].map((type) =>
    [...labels.keys()].find((own) => typeOf(own) === type),
  );
  if (!place || !firm) return;
  const [asPlace, asFirm] = [linkOf(place), linkOf(firm)];
  const isPremises = asFirm && !asPlace;
  const isCountry = asPlace?.country && !asPlace.region && !/^the ?\w+an$/i.test(name);
  const isTeam = !asFirm && isCountry && labels.of(place) >= SECOND_SENSE.sure * labels.total;
  const [from, to] = isPremises ? [place, firm] : [firm, place];
  if (isPremises || isTeam) labels.set(to, labels.of(from) + labels.of(to)).set(from, 0);
}

function settleName(members: readonly Member[], bearers: Votes<Draft>): void {
  const labels = votesOf(members, ({ draft }) => draft?.label);
  const mentions = votesOf(members, ({ draft }) => draft?.label, "mentions");
  const guessed = new Set([...labels.keys()].filter((label) => labels.of(label) < GUESSWORK * mentions.of(label)));
  // A longer name of another type has a say only if the model can make little of the short one. Two letters
  // are too often something else.
  const isGuesswork = guessed.size === labels.size;
  for (const [{ label }, weight] of members[0].key.length > 2 ? bearers : [])
    if (isGuesswork || labels.has(label)) labels.add(label, weight / 2);
  const senses = new Map([...labels.keys()].map((label) => [label, usualSense(members, bearers, label)]));
  poolPlaceAndFirm(members[0].form.text, labels, (label) => senses.get(label)?.[0]?.link);
  const usual = labels.leader((label) => senses.get(label)?.[0]);

  for (const member of members) {
    const { form, draft } = member;
    if (!draft || isPlaced(member)) continue;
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
  const long = members.filter(isLong);
  const none = new Votes<Draft>();
  const isDivided = (named: Member[]): boolean => named.some(({ draft }) => draft !== named[0].draft);
  const fuller = long.filter(({ form }) => typeOf(form.label) === "PERSON" && / .+ /.test(form.text));
  const bearersOfLong = bearersOf(members, fuller, byKey);
  for (const [key, named] of byKey) {
    const own = bearersOfLong.get(key);
    if ((own || isDivided(named)) && named.some(isLong)) settleName(named, own ?? none);
  }
  const bearers = bearersOf(members, long, byKey);
  for (const [key, named] of byKey) {
    const own = bearers.get(key);
    if (own || (isDivided(named) && !named.some(isLong))) settleName(named, own ?? none);
  }
}
