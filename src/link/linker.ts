import { byPosition, type Entity, entityAt, type Link, type Span, type TokenizedDocument } from "../core/document.ts";
import type { ListedLinks } from "../core/model/model.ts";
import { detached } from "../core/text/detached.ts";
import { clearOf } from "../rules/merge.ts";
import { partsOf } from "./compounds.ts";
import { type Mention, oddsAmongPlaces, oddsAmongThings, oddsNear, type Reading, readingOf } from "./context.ts";
import { nameKey } from "./key.ts";
import { logOddsAs, type Type, typeOfKind, typeOfLabel } from "./labels.ts";
import { ListedLinker } from "./listed.ts";
import { linkInTown, localBefore } from "./local.ts";
import { placesMeantBy } from "./near.ts";
import { sensesOf } from "./senses.ts";
import { type Entry, FLAGS, isPlace, type Kind, type LinkTable, type Sense } from "./table.ts";
import { UnmarkedPlaces } from "./unmarked.ts";

/** One thing that a name may mean. */
export interface Candidate {
  link: Link;
  /** The label of such things: one of the bundled five, or a gazetteer's own. */
  label: string;
  /** `listed` is a thing from the user's gazetteer. */
  kind: Kind | "listed";
  /** Its probability before any post is read. What a name's priors leave of 1 is the chance that it means none of them. */
  prior: number;
  /** The name is that of the place's people: `Calgarians`. */
  demonym: boolean;
}

export interface LinkOptions {
  near?: string;
  /** Also finds places that the model missed, parts those that it joined, and corrects labels from and to LOCATION. */
  findPlaces?: boolean;
}

/** A name is linked if one sense is at least this probable; a town lends its position only if it is that. */
const [LEAST_PROBABILITY, SURE_TOWN] = [0.5, 0.8];
/** The model's certainty of a label, as whole log-odds, lies within this. */
const CERTAINTY = { least: -1, usual: 2, most: 5 };
const CACHED_NAMES = 100_000;

/** All that is known of a name with a label. */
interface Name {
  type?: Type;
  listed: Candidate[];
  senses: Sense[];
  /** By certainty. */
  readings: Reading[];
  /** Where a model's place is several, or one with other words: the spans of the places in its text. */
  parts?: Span[];
}

function certaintyOf(score = 1): number {
  return Math.max(CERTAINTY.least, Math.min(CERTAINTY.most, Math.round(Math.log(score / (1 - score)))));
}

/** Resolves names to the things of the link table, and to those of a user's gazetteer. */
export class Linker {
  private readonly listed?: ListedLinker;
  private readonly unmarked: UnmarkedPlaces;
  /** By label, then by text. */
  private readonly names = new Map<string, Map<string, Name>>();
  private cached = 0;
  private hint?: { near: string; places: Entry[]; readings: WeakMap<Reading, Reading> };

  constructor(
    private readonly table: LinkTable,
    listed?: ListedLinks,
  ) {
    this.listed = listed && new ListedLinker(listed, table);
    this.unmarked = new UnmarkedPlaces(table);
  }

  /** What a name may mean, likeliest first. Without a label, every type counts alike. */
  candidates(text: string, label?: string, { near }: Pick<LinkOptions, "near"> = {}): Candidate[] {
    const name = this.name(text, label ?? "");
    if (name.listed.length > 0) return structuredClone(name.listed);
    const { senses, odds, total } = this.near(this.reading(name, CERTAINTY.usual), near);
    return senses
      .map(({ entry: { link, kind }, flags }, at) => ({
        link: { ...link },
        label: typeOfKind(kind),
        kind,
        prior: odds[at] / total,
        demonym: (flags & FLAGS.demonym) !== 0,
      }))
      .sort((a, b) => b.prior - a.prior);
  }

  /** The place or thing with a GeoNames or Wikidata id. */
  byId(id: string): Link | undefined {
    const entry = this.table.find(id);
    return entry && { ...entry.link };
  }

  /** Throws unless `near` names a place. */
  checkNear(near: string): void {
    this.hintFor(near);
  }

  /** The entities of a post, each with its link if it has one. They are in order, and do not overlap. */
  link(document: TokenizedDocument, entities: readonly Entity[], { near, findPlaces }: LinkOptions = {}): Entity[] {
    if (near !== undefined) this.checkNear(near);
    const { text } = document;
    const listed: Entity[] = [];
    let mentions: Mention[] = [];
    const inHashtags = findPlaces ? this.unmarked.inHashtags(text) : [];
    const read = (entity: Entity, mayPart?: boolean): void => {
      const name = this.name(entity.text, entity.label);
      const { start, end } = entity;
      if (mayPart && name.parts) {
        for (const part of name.parts) {
          read({ ...entity, ...entityAt(text, { start: start + part.start, end: start + part.end }, entity.label) });
        }
      } else if (name.listed.length > 0) {
        listed.push(name.listed.length === 1 ? withLink(entity, { ...name.listed[0].link }) : entity);
      } else if (!inHashtags.some((place) => yieldsTo(entity, name, place))) {
        mentions.push({ start, end, reading: this.reading(name, certaintyOf(entity.score)), entity });
      }
    };
    for (const entity of entities) read(entity, findPlaces);
    if (findPlaces) {
      if (inHashtags.length > 0) mentions = merged(mentions, clearOf(inHashtags, merged<Span>(mentions, listed)));
      mentions = merged(mentions, this.unmarked.among(document, merged<Span>(mentions, listed)));
    }
    if (near !== undefined) for (const mention of mentions) mention.reading = this.near(mention.reading, near);

    const places = mentions.filter(({ reading }) => reading.hasPlaces);
    const linked: Entity[] = [];
    for (let index = 0, place = 0; index < mentions.length; index++) {
      const { reading } = mentions[index];
      let odds = reading.hasPlaces ? oddsAmongPlaces(text, places, place++) : reading.odds;
      if (reading.isOpen && mentions.length > 1) odds = oddsAmongThings(mentions, index, odds);
      const { entry, probability } = likeliest(reading, odds);
      const entity = decide(text, mentions[index], entry, probability, findPlaces);
      if (!entity) continue;
      const isTown = probability >= SURE_TOWN && entry?.parent?.kind === "region";
      const local = isTown && index > 0 && localBefore(text, mentions[index - 1], entity);
      if (local && local === linked.at(-1)) linked.splice(-1, 1, withLink(local, linkInTown(local.text, entry.link)));
      linked.push(entity);
    }
    return withShortFormsLinked(merged(linked, listed));
  }

  private name(text: string, label: string): Name {
    let name = this.names.get(label)?.get(text);
    if (name) return name;
    const type = typeOfLabel(label);
    const things = this.listed?.linksOf(text, label) ?? [];
    const senses = type || !label ? sensesOf(this.table, text, !type || type === "LOCATION") : [];
    name = {
      type,
      listed: things.map((thing) => ({ ...thing, kind: "listed", prior: 1 / things.length, demonym: false })),
      senses,
      readings: [],
      parts: label === "LOCATION" && things.length === 0 ? partsOf(this.table, text, senses) : undefined,
    };
    if (this.cached++ === CACHED_NAMES) {
      this.names.clear();
      this.cached = 0;
    }
    this.names.set(label, (this.names.get(label) ?? new Map()).set(detached(text), name));
    return name;
  }

  private reading({ type, senses, readings }: Name, certainty: number): Reading {
    readings[certainty - CERTAINTY.least] ??= readingOf(
      senses,
      type && senses.map((sense) => Math.exp(logOddsAs(sense, type, certainty))),
    );
    return readings[certainty - CERTAINTY.least];
  }

  private hintFor(near: string): NonNullable<Linker["hint"]> {
    if (this.hint?.near !== near)
      this.hint = { near, places: placesMeantBy(this.table, near), readings: new WeakMap() };
    return this.hint;
  }

  private near(reading: Reading, near?: string): Reading {
    if (near === undefined) return reading;
    const { places, readings } = this.hintFor(near);
    if (!reading.hasPlaces) return reading;
    if (!readings.has(reading)) readings.set(reading, readingOf(reading.senses, oddsNear(reading, places)));
    return readings.get(reading) as Reading;
  }
}

function merged<Item extends Span>(some: Item[], others: Item[]): Item[] {
  if (some.length === 0) return others;
  return others.length === 0 ? some : some.concat(others).sort(byPosition);
}

/** Spreading an entity and adding a field is several times slower. */
function withLink({ text, label, start, end, score }: Entity, link: Link): Entity {
  return score === undefined ? { text, label, start, end, link } : { text, label, start, end, score, link };
}

/** Whether an entity gives way to the place of a hashtag that it overlaps: it is a piece of the place, or an unknown guess. */
function yieldsTo({ start, end, score = 1 }: Entity, { type, senses }: Name, place: Span): boolean {
  if (!type || start >= place.end || end <= place.start) return false;
  return (start >= place.start && end <= place.end) || (senses.length === 0 && score < 1);
}

/** The sense that the odds favour, if it is probable enough. */
function likeliest({ senses }: Reading, odds: number[]): { entry: Entry | undefined; probability: number } {
  let best = 0;
  let total = 1;
  for (let at = 0; at < odds.length; at++) {
    total += odds[at];
    if (odds[at] > odds[best]) best = at;
  }
  const probability = senses.length === 0 ? 0 : odds[best] / total;
  return { entry: probability >= LEAST_PROBABILITY ? senses[best].entry : undefined, probability };
}

/** The mention's entity, linked to `entry`. A name that the model missed needs a place to be one. */
function decide(
  text: string,
  mention: Mention,
  entry: Entry | undefined,
  probability: number,
  relabel = false,
): Entity | undefined {
  const { entity } = mention;
  if (!entry) return entity;
  const link = { ...entry.link };
  if (entity) {
    const agrees = isPlace(entry) === (entity.label === "LOCATION");
    // A type that the user added, such as CITY, is never replaced.
    if (agrees || !relabel || typeOfLabel(entity.label) !== entity.label) return withLink(entity, link);
  } else if (!isPlace(entry)) return undefined;
  const { start, end } = mention;
  const score = Math.round(probability * 1e4) / 1e4;
  return { text: text.slice(start, end), label: typeOfKind(entry.kind), start, end, score, link };
}

/** `Odom` is the `Lamar Odom` of the same post, and never a namesake who is better known. */
function withShortFormsLinked(entities: Entity[]): Entity[] {
  if (entities.length < 2) return entities;
  const people = entities.filter(({ label }) => typeOfLabel(label) === "PERSON");
  if (people.length < 2) return entities;
  const bearers = new Map<string, Entity[]>();
  for (const person of people) {
    const words = person.text.split(" ");
    for (const key of words.length > 1 ? [nameKey(words[0]), nameKey(words[words.length - 1])] : []) {
      if (!bearers.get(key)?.push(person)) bearers.set(key, [person]);
    }
  }
  if (bearers.size === 0) return entities;
  return entities.map((entity) => {
    const full = typeOfLabel(entity.label) === "PERSON" && bearers.get(nameKey(entity.text));
    if (!full || full.some(({ link }) => link && link.id === entity.link?.id)) return entity;
    const { link: _, ...bare } = entity;
    const { link } = full[0];
    return link && full.every((other) => other.link?.id === link.id) ? { ...bare, link: { ...link } } : bare;
  });
}
