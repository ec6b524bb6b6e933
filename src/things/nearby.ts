// Where a collection is about says which namesake it means, as `near` would: the `Inglewood` of posts on Calgary.

import type { Link } from "../core/document.ts";
import type { Linker } from "../link/linker.ts";
import { typeOf } from "./cues.ts";
import { type Draft, groupBy, type Member, move, votesOf } from "./drafts.ts";

/** Posts are about a region if this share of their mentions of places lies in it, and this weight. */
const SUBJECT = { share: 0.5, weight: 10 };
/** A sense this probable is taken, and one that is so with no hint is never overruled. */
const SURE = 0.85;
/** Each name costs a search of the table. */
const MOST_NAMES = 5000;

const regionOf = ({ country, region, name }: Link): string | undefined => country && `${country} ${region ?? name}`;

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
  const weightOf = (own: Member[]): number => own.reduce((sum, { form }) => sum + form.weight, 0);
  for (const [text, own] of [...open].sort((a, b) => weightOf(b[1]) - weightOf(a[1])).slice(0, MOST_NAMES)) {
    const [usual] = linker.candidates(text, "LOCATION");
    if (!usual || usual.prior >= SURE) continue;
    const [{ link, prior }] = linker.candidates(text, "LOCATION", { near });
    if (prior < SURE || regionOf(link) !== region) continue;
    const draft: Draft = drafts.get(link.id) ?? { label: own[0].form.label, link };
    drafts.set(link.id, draft);
    for (const member of own) move(member, draft, "nearby");
  }
}
