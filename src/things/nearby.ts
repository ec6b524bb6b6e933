// What a collection is about says which namesake it means: the `Inglewood` of posts on Calgary, as `near` would, and the
// `Pappu` of posts that often name Rahul Gandhi.

import type { Link } from "../core/document.ts";
import { groupBy } from "../core/util/groups.ts";
import type { Linker } from "../link/linker.ts";
import { typeOf } from "./cues.ts";
import { byDraft, commonest, type Draft, type Member, move, sumOf, Votes, votesOf } from "./drafts.ts";

/** Posts are about a region if this share of their mentions of places lies in it, and this weight. */
const SUBJECT = { share: 0.5, weight: 10 };
/** A sense this probable is taken, and one that is so with no hint is never overruled. */
const SURE = 0.85;
/** Each name costs a search of the table. */
const MOST_NAMES = 5000;
/** A thing that is named as often as a doubtful name of it multiplies that name's odds by this; more often, by up to that. */
const [FAMILIARITY, MOST_FAMILIARITY] = [5, 20];
const LIKELY = 0.6;
/** With less weight than this, a thing is not what the collection is about. */
const OFTEN = 20;
/**
 * A place is doubted if this many of its posts name only places abroad, and they are this share of its posts, or so
 * many for each that names one at home.
 */
const STRAY = { least: 4, share: 0.5, times: 4 };
/** A name this likely to mean one place is not doubted. */
const UNRIVALLED = 0.98;

function heaviest(groups: Map<string, Member[]>): Member[][] {
  const weighed = Array.from(groups.values(), (own) => ({ own, weight: sumOf(own, "weight") }));
  weighed.sort((a, b) => b.weight - a.weight);
  return weighed.slice(0, MOST_NAMES).map(({ own }) => own);
}

const regionOf = ({ country, region, name }: Link): string | undefined => country && `${country} ${region ?? name}`;

/** Where most places lie in one region, a doubtful name is read as if the posts were from there. */
export function linkNearby(members: readonly Member[], linker: Linker): void {
  const places = members.filter(({ draft }) => draft && typeOf(draft.label) === "LOCATION");
  const weights = votesOf(places, ({ draft }) => (draft?.link?.id.startsWith("geonames:") ? draft : undefined));
  const regions = votesOf(places, ({ draft }) => draft?.link && regionOf(draft.link));
  const region = regions.leader();
  if (!region || regions.of(region) < Math.max(SUBJECT.weight, SUBJECT.share * regions.total)) return;
  // Its most named town stands for it.
  const near = weights.leader(({ link }) => link?.region && regionOf(link) === region)?.link?.id;
  if (!near || !linker.byId(near)) return;

  const drafts = new Map([...weights.keys()].map((draft) => [draft.link?.id, draft]));
  const open = groupBy(
    places.filter(({ form, reason }) => !form.cue && !reason),
    ({ form }) => form.text,
  );
  for (const own of heaviest(open)) {
    const { text } = own[0].form;
    const [usual] = linker.candidates(text, "LOCATION");
    if (!usual || usual.prior >= SURE) continue;
    const [{ link, prior }] = linker.candidates(text, "LOCATION", { near });
    if (prior < SURE || regionOf(link) !== region) continue;
    const draft: Draft = drafts.get(link.id) ?? { label: own[0].form.label, link };
    drafts.set(link.id, draft);
    for (const member of own) move(member, draft, "nearby");
  }
}

/** The `Morley` of posts on Alberta is one that the table lacks, and not that in England. */
export function unlinkStrays(members: readonly Member[], linker: Linker): void {
  for (const [{ label, link }, own] of byDraft(members, (draft) => draft.link?.country)) {
    const enough = Math.min(STRAY.share * sumOf(own, "mentions"), STRAY.times * sumOf(own, "atHome"));
    if (sumOf(own, "abroad") < Math.max(STRAY.least, enough)) continue;
    const [usual] = linker.candidates(commonest(own, ({ form }) => form.text, "mentions") as string, "LOCATION");
    if (usual?.link.id !== link?.id || usual.prior >= UNRIVALLED || usual.kind === "country") continue;
    const unknown = { label };
    for (const member of own) if (!member.form.cue) move(member, unknown, "elsewhere");
  }
}

/** A doubtful name goes to a bearer of it whom the posts often name otherwise. */
export function linkFamiliar(members: readonly Member[], linker: Linker): void {
  const weights = votesOf(members, ({ draft }) => (draft?.link ? draft : undefined));
  const familiar = [...weights.keys()].filter((draft) => weights.of(draft) >= OFTEN);
  const drafts = new Map(familiar.map((draft) => [draft.link?.id, draft]));
  const open = groupBy(
    members.filter(({ draft, reason }) => draft && !draft.link && !reason && typeOf(draft.label) !== "LOCATION"),
    ({ form, key }) => `${form.label}\n${key}`,
  );
  for (const own of heaviest(open)) {
    const { text, label } = own[0].form;
    const candidates = linker.candidates(text, label);
    let total = 1;
    const odds = new Votes<Draft>();
    for (const { link, prior } of candidates) {
      const draft = drafts.get(link.id);
      if (draft?.label !== label) continue;
      const gain = Math.min(MOST_FAMILIARITY, (FAMILIARITY * weights.of(draft)) / sumOf(own, "weight"));
      odds.add(draft, prior * (1 + gain));
      total += prior * gain;
    }
    const best = odds.leader();
    if (best && odds.of(best) >= LIKELY * total) for (const member of own) move(member, best, "often named");
  }
}
