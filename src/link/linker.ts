import { byPosition, type Entity, entityAt, type Link, type Span, type TokenizedDocument } from "../core/document.ts";
import type { ListedLinks } from "../core/model/model.ts";
import { clearOf } from "../rules/merge.ts";
import { partsOf } from "./compounds.ts";
import { type Mention, oddsInContext, oddsNear, type Reading } from "./context.ts";
import { nameKey } from "./key.ts";
import { logOddsAs, type Type, typeOfKind, typeOfLabel } from "./labels.ts";
import { ListedLinker } from "./listed.ts";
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

/** A name is linked if one sense is at least this probable. */
const LEAST_PROBABILITY = 0.5;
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

interface Found extends Mention {
  /** Absent where the model saw no name. */
  entity?: Entity;
}

function readingOf(senses: Sense[], odds = senses.map(({ logOdds }) => Math.exp(logOdds))): Reading {
  const total = odds.reduce((sum, value) => sum + value, 1);
  return { senses, odds, total, hasPlaces: senses.some(({ entry }) => entry.link.lat !== undefined) };
}

function certaintyOf(score = 1): number {
  return Math.max(CERTAINTY.least, Math.min(CERTAINTY.most, Math.round(Math.log(score / (1 - score)))));
}

/** Resolves names to the things of the link table, and to those of a user's gazetteer. */
export class Linker {
  private readonly listed?: ListedLinker;
  private readonly unmarked: UnmarkedPlaces<Reading>;
  /** By label, then by text. */
  private readonly names = new Map<string, Map<string, Name>>();
  private cached = 0;
  private hint?: { near: string; places: Entry[]; readings: WeakMap<Reading, Reading> };

  constructor(
    private readonly table: LinkTable,
    listed?: ListedLinks,
  ) {
    this.listed = listed && new ListedLinker(listed, table);
    this.unmarked = new UnmarkedPlaces(table, readingOf);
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
    const linked: Entity[] = [];
    let mentions: Found[] = [];
    const inHashtags = findPlaces ? this.unmarked.inHashtags(text) : [];
    for (const entity of findPlaces ? this.splitCompounds(entities) : entities) {
      const name = this.name(entity.text, entity.label);
      if (name.listed.length > 0) {
        linked.push(name.listed.length === 1 ? { ...entity, link: { ...name.listed[0].link } } : entity);
      } else if (!inHashtags.some(({ start, end }) => yieldsTo(entity, name, start, end))) {
        const reading = this.reading(name, certaintyOf(entity.score));
        mentions.push({ start: entity.start, end: entity.end, reading, entity });
      }
    }
    if (findPlaces) {
      const taken = (): Span[] => (linked.length > 0 ? [...linked, ...mentions].sort(byPosition) : mentions);
      const add = (others: Found[]): void => {
        if (others.length > 0) mentions = [...mentions, ...others].sort(byPosition);
      };
      if (inHashtags.length > 0) add(clearOf(inHashtags, taken()));
      add(this.unmarked.among(document, taken()));
    }
    if (mentions.length === 0) return linked;
    if (near !== undefined) for (const mention of mentions) mention.reading = this.near(mention.reading, near);

    const places = mentions.filter(({ reading }) => reading.hasPlaces);
    let place = 0;
    for (const mention of mentions) {
      const { reading } = mention;
      const odds = reading.hasPlaces ? oddsInContext(text, places, place++) : reading.odds;
      const entity = decide(text, mention, odds, findPlaces);
      if (entity) linked.push(entity);
    }
    return withShortFormsLinked(linked.sort(byPosition));
  }

  private splitCompounds(entities: readonly Entity[]): readonly Entity[] {
    const partsIn = ({ text, label }: Entity): Span[] | undefined =>
      label === "LOCATION" ? this.name(text, label).parts : undefined;
    if (!entities.some(partsIn)) return entities;
    return entities.flatMap(
      (entity) =>
        partsIn(entity)?.map(({ start, end }) => ({
          ...entity,
          text: entity.text.slice(start, end),
          start: entity.start + start,
          end: entity.start + end,
        })) ?? entity,
    );
  }

  private name(text: string, label: string): Name {
    let name = this.names.get(label)?.get(text);
    if (name) return name;
    const type = typeOfLabel(label);
    const things = this.listed?.linksOf(text, label) ?? [];
    name = {
      type,
      listed: things.map((thing) => ({ ...thing, kind: "listed", prior: 1 / things.length, demonym: false })),
      senses: type || !label ? sensesOf(this.table, text, type === "LOCATION") : [],
      readings: [],
      parts: type === "LOCATION" && things.length === 0 ? partsOf(this.table, text) : undefined,
    };
    if (this.cached++ === CACHED_NAMES) {
      this.names.clear();
      this.cached = 0;
    }
    // A long slice would keep its whole post in memory.
    const own = text.length < 13 ? text : [...text].join("");
    this.names.set(label, (this.names.get(label) ?? new Map()).set(own, name));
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

/** Spreading an entity and adding a field is several times slower. */
function withLink({ text, label, start, end, score }: Entity, link: Link): Entity {
  return score === undefined ? { text, label, start, end, link } : { text, label, start, end, score, link };
}

/** Whether an entity gives way to the place of a topical hashtag that it overlaps: it is a piece of the tag, or unknown. */
function yieldsTo(entity: Entity, { senses }: Name, start: number, end: number): boolean {
  return entity.start === start && (entity.end <= end || senses.length === 0);
}

/** The mention's entity with the sense that the odds favour. A name that the model missed needs a place to be one. */
function decide(text: string, mention: Found, odds: number[], relabel = false): Entity | undefined {
  let best = 0;
  let total = 1;
  for (let at = 0; at < odds.length; at++) {
    total += odds[at];
    if (odds[at] > odds[best]) best = at;
  }
  const { entity, reading } = mention;
  const probability = odds[best] / total;
  if (!(probability >= LEAST_PROBABILITY)) return entity;
  const { entry } = reading.senses[best];
  const link = { ...entry.link };
  // A type that the user added, such as CITY, is never replaced.
  const isFixed = !relabel || typeOfLabel(entity?.label ?? "") !== entity?.label;
  if (entity && (isFixed || isPlace(entry) === (entity.label === "LOCATION"))) return withLink(entity, link);
  if (!entity && !isPlace(entry)) return undefined;
  return { ...entityAt(text, mention, typeOfKind(entry.kind)), score: Math.round(probability * 1e4) / 1e4, link };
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
