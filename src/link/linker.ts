import type { Entity, Link, Span, TokenizedDocument } from "../core/document.ts";
import type { ListedLinks } from "../core/model/model.ts";
import { clearOf } from "../rules/merge.ts";
import {
  type Choice,
  choiceOf,
  type Mention,
  oddsAmongPlaces,
  oddsAmongThings,
  type Reading,
  readingNear,
} from "./context.ts";
import { typeOfKind, typeOfLabel } from "./labels.ts";
import { ListedLinker } from "./listed.ts";
import { linkInTown, localBefore } from "./local.ts";
import { type Name, Names } from "./names.ts";
import { placesMeantBy } from "./near.ts";
import { withShortFormsLinked } from "./short-forms.ts";
import { type Entry, FLAGS, isPlace, type Kind, type LinkTable } from "./table.ts";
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

/** A town lends its position to a place that the table lacks only if it is this probable. */
const SURE_TOWN = 0.8;
/** The score that `candidates` assumes for a label. */
const USUAL_SCORE = 0.88;

/** Resolves names to the things of the link table, and to those of a user's gazetteer. */
export class Linker {
  private readonly listed?: ListedLinker;
  private readonly unmarked: UnmarkedPlaces;
  /** By label. */
  private readonly names = new Map<string, Names>();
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
    if (name.listed) {
      const prior = 1 / name.listed.length;
      return name.listed.map((thing) => ({ ...structuredClone(thing), kind: "listed", prior, demonym: false }));
    }
    const { senses, odds, total } = this.near(name.reading(USUAL_SCORE), near);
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

  /** The place or thing with a GeoNames or Wikidata id, or with one from the user's gazetteer. */
  byId(id: string): Link | undefined {
    const link = this.listed?.byId(id) ?? this.table.find(id)?.link;
    return link && { ...link };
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
    const inHashtags = findPlaces ? this.unmarked.inHashtags(text) : [];
    let mentions: Mention[] = [];
    for (let index = 0; index < entities.length; index++) {
      this.read(entities[index], findPlaces === true, inHashtags, mentions, listed);
    }
    if (findPlaces) {
      if (inHashtags.length > 0) mentions = merged(mentions, clearOf(inHashtags, merged<Span>(mentions, listed)));
      mentions = merged(mentions, this.unmarked.among(document, merged<Span>(mentions, listed)));
    }
    if (mentions.length === 0) return listed;
    if (near !== undefined) for (const mention of mentions) mention.reading = this.near(mention.reading, near);
    return withShortFormsLinked(merged(linkedEntities(text, mentions, findPlaces === true), listed));
  }

  /** Adds an entity, or its parts, to `mentions` or to `listed`. */
  private read(entity: Entity, mayPart: boolean, inHashtags: Mention[], mentions: Mention[], listed: Entity[]): void {
    const name = this.name(entity.text, entity.label);
    if (mayPart && name.parts) {
      for (const part of name.parts) this.read(partOf(entity, part), false, inHashtags, mentions, listed);
    } else if (name.listed) {
      listed.push(name.listed.length === 1 ? withLink(entity, { ...name.listed[0].link }) : entity);
    } else if (inHashtags.length === 0 || !yieldsToAny(entity, name, inHashtags)) {
      mentions.push({ start: entity.start, end: entity.end, reading: name.reading(entity.score), entity });
    }
  }

  private name(text: string, label: string): Name {
    let names = this.names.get(label);
    if (!names) {
      names = new Names(label, this.table, this.listed);
      this.names.set(label, names);
    }
    return names.of(text);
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
    if (!readings.has(reading)) readings.set(reading, readingNear(reading, places));
    return readings.get(reading) as Reading;
  }
}

/** Two lists that are in order, as one. */
function merged<Item extends Span>(some: Item[], others: Item[]): Item[] {
  if (some.length === 0) return others;
  if (others.length === 0) return some;
  const all: Item[] = [];
  for (let left = 0, right = 0; left < some.length || right < others.length; ) {
    const isLeft = right === others.length || (left < some.length && some[left].start <= others[right].start);
    all.push(isLeft ? some[left++] : others[right++]);
  }
  return all;
}

/** Spreading an entity and adding a field is several times slower. */
function withLink({ text, label, start, end, score }: Entity, link: Link): Entity {
  return score === undefined ? { text, label, start, end, link } : { text, label, start, end, score, link };
}

function partOf(entity: Entity, { start, end }: Span): Entity {
  return { ...entity, text: entity.text.slice(start, end), start: entity.start + start, end: entity.start + end };
}

/** Whether an entity gives way to the place of a hashtag that it overlaps: it is a piece of the place, or an unknown guess. */
function yieldsToAny({ start, end, score = 1 }: Entity, { type, senses }: Name, places: readonly Span[]): boolean {
  const isGuess = senses.length === 0 && score < 1;
  const yieldsTo = (place: Span): boolean =>
    isGuess ? start < place.end && end > place.start : start >= place.start && end <= place.end;
  return type !== undefined && places.some(yieldsTo);
}

/** The mentions' entities, each linked to the sense that it and its neighbours favour. */
function linkedEntities(text: string, mentions: readonly Mention[], relabel: boolean): Entity[] {
  const places: Mention[] = [];
  for (let index = 0; index < mentions.length; index++)
    if (mentions[index].reading.hasPlaces) places.push(mentions[index]);
  const linked: Entity[] = [];
  for (let index = 0, place = 0; index < mentions.length; index++) {
    const { reading } = mentions[index];
    let odds = reading.hasPlaces && places.length > 1 ? oddsAmongPlaces(text, places, place++) : reading.odds;
    if (reading.isOpen && mentions.length > 1) odds = oddsAmongThings(mentions, index, odds);
    const choice = odds === reading.odds ? reading.choice : choiceOf(reading.senses, odds);
    const entity = decide(text, mentions[index], choice, relabel);
    if (!entity) continue;
    const town = index > 0 && choice.probability >= SURE_TOWN ? choice.entry : undefined;
    const local = town?.parent?.kind === "region" && localBefore(text, mentions[index - 1], entity);
    if (local && local === linked.at(-1))
      linked[linked.length - 1] = withLink(local, linkInTown(local.text, town.link));
    linked.push(entity);
  }
  return linked;
}

/** The mention's entity, linked to the choice. A name that the model missed needs a place to be one. */
function decide(text: string, mention: Mention, { entry, probability }: Choice, relabel: boolean): Entity | undefined {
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
