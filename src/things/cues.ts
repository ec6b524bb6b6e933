// What a post itself says of a name in it. The rest of the collection cannot overrule that.

import type { Entity, Link } from "../core/document.ts";
import { typeOfLabel } from "../link/labels.ts";
import { matchesOf } from "../link/matches.ts";
import { keyOf } from "./keys.ts";

export interface Cue {
  /**
   * - `labelled`: it is no guess, but a label without a score, or a listed name.
   * - `neighbour`: the post names another place of its region.
   * - `qualified`: an unknown place stands before the name of a region, `beside`.
   * - `short`: the post also has the person's full name, `beside`.
   * - `title`: a person's title stands before it.
   * - `storm`: it begins with a word such as `hurricane`.
   */
  cue: "labelled" | "neighbour" | "qualified" | "short" | "title" | "storm" | undefined;
  beside: string | undefined;
}

/** A mention is compared with this many on either side, which keeps a long text's time linear. */
const WINDOW = 6;
const STORM_WORDS = "hurr?ica(?:ne|n)|huracán|superstorm|typhoon|cyclone|tropical ?storm";
const STORM = new RegExp(`(?:${STORM_WORDS})[ _]?#?(\\p{L}{3,20})`, "giu");
/** Finds a part of each of those words, in a fraction of the time. */
const MAY_HAVE_STORM = /hur|storm|typhoon|cyclone/i;
const STORM_NAME = new RegExp(`^(?:the )?(?:${STORM_WORDS})(?:[ _]?\\p{L}+)?$`, "iu");
export const TITLES =
  "president|pres|pm|cm|senator|sen|gov|governor|mayor|premier|rep|judge|officer|coach|mrs?|ms|dr|sir|shri|sri|señora?";
const AFTER_TITLE = new RegExp(`(?<=\\b(?:${TITLES})\\.? )`, "iy");
const IN_HASHTAG = /(?<=[#＃][\p{L}\p{N}_]{0,60})/uy;

function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/** The keys of the words that follow `hurricane` and the like. */
export function stormsIn(text: string): string[] {
  return MAY_HAVE_STORM.test(text) ? matchesOf(STORM, text).map((match) => keyOf(match[1])) : [];
}

export const isInHashtag = (text: string, start: number): boolean => matchesAt(IN_HASHTAG, text, start);

/** The bundled label that a model's own stands for, or else that label itself. */
export const typeOf = (label: string): string => typeOfLabel(label) ?? label;

function areNeighbours(a: Link, b: Link): boolean {
  if (a.id === b.id || a.country === undefined || a.country !== b.country) return false;
  return (a.region ?? a.name) === (b.region ?? b.name);
}

/** `Hurricane Sandy` or `Hurricane`, but not `Hurricane, Utah`. */
function isStorm(text: string, { text: name, end }: Entity): boolean {
  return STORM_NAME.test(name) && !text.startsWith(",", end);
}

/** The first entity near `entities[index]` that passes `test`. */
function findBeside(entities: readonly Entity[], index: number, test: (other: Entity) => unknown): Entity | undefined {
  for (let at = Math.max(0, index - WINDOW); at < Math.min(entities.length, index + WINDOW + 1); at++) {
    if (at !== index && test(entities[at])) return entities[at];
  }
  return undefined;
}

/** Of a place whose post names others: whether any is in its country, or all are abroad. */
export function placesBeside(entities: readonly Entity[], index: number): "atHome" | "abroad" | undefined {
  const { link } = entities[index];
  if (entities.length === 1 || !link?.country) return undefined;
  const isOther = (other: Entity): unknown => other.link?.country && other.link.id !== link.id;
  if (!findBeside(entities, index, isOther)) return undefined;
  return findBeside(entities, index, (other) => isOther(other) && other.link?.country === link.country)
    ? "atHome"
    : "abroad";
}

function fullNameBeside(entities: readonly Entity[], index: number): string | undefined {
  const { text, label } = entities[index];
  if (entities.length === 1 || text.includes(" ")) return undefined;
  return findBeside(entities, index, (other) => {
    if (other.label !== label || !other.text.includes(" ")) return false;
    const [name, word] = [other.text.toLowerCase(), text.toLowerCase()];
    return name.endsWith(` ${word}`) || name.startsWith(`${word} `);
  })?.text;
}

const cued = (cue?: Cue["cue"], beside?: string): Cue => ({ cue, beside });

export function cueOf(text: string, entities: readonly Entity[], index: number): Cue {
  const entity = entities[index];
  const { label, link, start, end, score } = entity;
  const type = typeOf(label);
  const full = type === "PERSON" && fullNameBeside(entities, index);
  if (full) return cued("short", full);
  if (score === undefined || (score === 1 && !link)) return cued("labelled");
  if (type !== "PERSON" && type !== "LOCATION") return cued();

  if (isStorm(text, entity)) return cued("storm");
  if (type === "PERSON") return cued(matchesAt(AFTER_TITLE, text, start) ? "title" : undefined);
  if (link) {
    const isNeighbour = (other: Entity): unknown =>
      other.link && areNeighbours(link, other.link) && !isStorm(text, other);
    return cued(findBeside(entities, index, isNeighbour) && "neighbour");
  }
  const next = entities.at(index + 1);
  const isQualified = next?.link?.country && !next.link.region && text.slice(end, next.start) === ", ";
  return isQualified ? cued("qualified", next.link?.name) : cued();
}
