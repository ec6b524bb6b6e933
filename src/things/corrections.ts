// The user's last word on what a spelling means.

import { MixtagError, type Source } from "../core/errors.ts";
import { groupBy } from "../core/util/groups.ts";
import type { Linker } from "../link/linker.ts";
import { typeOf } from "./cues.ts";
import { commonest, type Draft, type Member, votesOf } from "./drafts.ts";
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

/** Editors turn a hyphen into a dash. */
const LEFT_OUT = /^[-–—−]+$/;
const TABLE_ID = /^(?:geonames|wikidata):/;
/** The id of a row without a link: its name and, if another row has that name, its type. */
const NAME_ID = /^name:(.+?)(?:_\(([A-Z][A-Z_]+)\))?$/;

/** Refuses an id that the table lacks, before any post is read. */
export function checkIds(corrections: readonly Correction[], linker: Linker): void {
  const wrong = corrections.find(({ name = "" }) => TABLE_ID.test(name) && !linker.byId(name));
  if (!wrong) return;
  throw new MixtagError(
    "input",
    `The id ${wrong.name} is not in the link table.`,
    "Give the thing's name.",
    wrong.source,
  );
}

/** Finds, or makes, the thing that a correction names. */
class Things {
  readonly byKey: Map<string, Member[]>;
  private readonly labels: string[];
  /** Those with a link or a corrected name, by id and by the key of their name; commonest first. */
  private readonly byId: Map<string | undefined, Draft>;
  private readonly byName: Map<string, Draft[]>;

  constructor(
    members: readonly Member[],
    private readonly linker?: Linker,
  ) {
    this.byKey = groupBy(members, ({ key }) => key);
    this.labels = [...new Set(members.map(({ form }) => form.label))];
    const weights = votesOf(members, ({ draft }) => (draft?.link ? draft : undefined));
    const linked = [...weights.keys()].sort((a, b) => weights.of(b) - weights.of(a));
    this.byId = new Map(linked.map((draft) => [draft.link?.id, draft]));
    this.byName = groupBy(linked, ({ link }) => keyOf(link?.name ?? ""));
  }

  /** The collection's own label for a type, however it is written. */
  labelFor(type: string): string {
    const wanted = keyOf(typeOf(type.normalize("NFKC").replace(/\.$/, "")));
    return this.labels.find((label) => keyOf(typeOf(label)) === wanted) ?? type;
  }

  /** `own` are the forms that are being corrected. */
  meantBy(correction: Correction, own: readonly Member[]): Draft {
    const written = correction.name ?? correction.spelling;
    const byId = this.byId.get(written);
    if (byId) return byId;
    const [, inId, typeInId] = NAME_ID.exec(written) ?? [];
    const name = inId?.replaceAll("_", " ") ?? written;
    const given = correction.type ?? typeInId;
    const type = given && this.labelFor(given);
    const key = keyOf(name);
    const isApart = key === own[0].key && (correction.name !== undefined || !type);
    const fits = (draft: Draft): boolean => !type || draft.label === type;
    const spelt = isApart ? [] : (this.byKey.get(key) ?? []);
    const row = this.byName.get(key)?.find(fits) ?? votesOf(spelt, ({ draft }) => draft).leader(fits);
    if (row) return row;

    const known = isApart ? undefined : this.inTable(name, type);
    const linked = known && this.byId.get(known.link?.id);
    // A thing has one type, so a new one holds for all its mentions.
    if (linked) return Object.assign(linked, { label: type || linked.label });
    const label = type || this.labelFor(known?.label || (commonest(own, ({ form }) => form.label) as string));
    const thing = known ? { ...known, label } : { label, name };
    if (known) this.byId.set(known.link?.id, thing);
    if (!this.byName.get(key)?.push(thing)) this.byName.set(key, [thing]);
    return thing;
  }

  /** The thing that a name or id surely means. An id gives no label, unless it is a place's. */
  private inTable(name: string, type?: string): Draft | undefined {
    const link = TABLE_ID.test(name) && this.linker?.byId(name);
    if (link) return { label: link.lat === undefined ? "" : "LOCATION", link };
    const [best] = this.linker?.candidates(name, type) ?? [];
    return best?.prior > 0.5 ? { label: best.label, link: best.link } : undefined;
  }
}

/** Applies the corrections in order. Gives those whose spelling the collection does not have. */
export function correct(members: readonly Member[], corrections: readonly Correction[], linker?: Linker): Correction[] {
  if (corrections.length === 0) return [];
  const things = new Things(members, linker);
  const idle: Correction[] = [];
  for (const correction of corrections) {
    const { spelling, foundAs, name = "" } = correction;
    const spelt = things.byKey.get(keyOf(spelling)) ?? [];
    const own = spelt.filter(({ form }) => !foundAs || form.label === things.labelFor(foundAs));
    if (own.length === 0) idle.push(correction);
    const draft = own.length === 0 || LEFT_OUT.test(name) ? undefined : things.meantBy(correction, own);
    for (const member of own) Object.assign(member, { draft, reason: "corrected" });
  }
  return idle;
}
