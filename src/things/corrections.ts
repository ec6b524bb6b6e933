// The user's last word on what a spelling means.

import type { Link } from "../core/document.ts";
import { MixtagError, type Source } from "../core/errors.ts";
import { groupBy } from "../core/util/groups.ts";
import type { Linker } from "../link/linker.ts";
import { typeOf } from "./cues.ts";
import { type Draft, type Member, votesOf } from "./drafts.ts";
import { keyOf } from "./keys.ts";

export interface Correction {
  spelling: string;
  /** Corrects only the mentions that were found with this label. */
  foundAs?: string;
  /** A thing's name or id. The spelling itself keeps it apart, and `-` leaves it out. */
  name?: string;
  type?: string;
  source?: Source;
}

const LEFT_OUT = "-";
const TABLE_ID = /^(?:geonames|wikidata):/;

/** The thing that a name surely means, by the link table. */
function linkNamed({ name = "", type, source }: Correction, linker?: Linker): Draft | undefined {
  if (!TABLE_ID.test(name)) {
    const [best] = linker?.candidates(name, type) ?? [];
    return best?.prior > 0.5 ? { label: best.label, link: best.link } : undefined;
  }
  const link: Link | undefined = linker?.byId(name);
  if (link) return { label: link.lat === undefined ? "" : "LOCATION", link };
  throw new MixtagError("input", `The id ${name} is not in the link table.`, "Give the thing's name.", source);
}

/** Applies the corrections in order. Gives those whose spelling the collection does not have. */
export function correct(members: readonly Member[], corrections: readonly Correction[], linker?: Linker): Correction[] {
  if (corrections.length === 0) return [];
  const byKey = groupBy(members, ({ key }) => key);
  const labels = [...new Set(members.map(({ form }) => form.label))];
  const labelFor = (type: string): string =>
    labels.find((label) => typeOf(label).toLowerCase() === typeOf(type).toLowerCase()) ?? type;
  /** Things by id and by the key of their name, commonest first. */
  const weights = votesOf(members, ({ draft }) => draft);
  const linked = [...weights.keys()].filter(({ link }) => link).sort((a, b) => weights.of(b) - weights.of(a));
  const byName = groupBy(linked, ({ link }) => keyOf(link?.name ?? ""));
  const byId = new Map(linked.map((draft) => [draft.link?.id, draft]));

  function thingFor(correction: Correction, own: readonly Member[]): Draft {
    const type = correction.type && labelFor(correction.type);
    const name = correction.name ?? correction.spelling;
    const key = keyOf(name);
    const fits = (draft?: Draft): boolean => Boolean(draft && (!type || draft.label === type));
    const isApart = key === own[0].key && (correction.name !== undefined || !type);
    const usual = votesOf(own, ({ form }) => form.label).leader() as string;
    let thing = byId.get(name) ?? byName.get(key)?.find(fits);
    if (!isApart) thing ??= votesOf(byKey.get(key) ?? [], ({ draft }) => draft).leader(fits);
    if (thing) return thing;

    const known = isApart ? undefined : linkNamed({ ...correction, name }, linker);
    thing = known && byId.get(known.link?.id);
    if (fits(thing)) return thing as Draft;
    const label = type || labelFor(known?.label || usual);
    // A new type for all of a thing's mentions leaves it the same thing.
    if (thing) return Object.assign(thing, { label });
    thing = known ? { ...known, label } : { label, name };
    if (known) byId.set(known.link?.id, thing);
    if (!byName.get(key)?.push(thing)) byName.set(key, [thing]);
    return thing;
  }

  return corrections.filter((correction) => {
    const { spelling, foundAs, name } = correction;
    const own = (byKey.get(keyOf(spelling)) ?? []).filter(({ form }) => !foundAs || form.label === labelFor(foundAs));
    if (own.length === 0) return true;
    const draft = name === LEFT_OUT ? undefined : thingFor(correction, own);
    for (const member of own) Object.assign(member, { draft, reason: "corrected" });
    return false;
  });
}
