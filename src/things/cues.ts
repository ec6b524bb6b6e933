// What a post itself says of a name in it. The rest of the collection cannot overrule that.

import type { Document, Entity, Link } from "../core/document.ts";
import { typeOfLabel } from "../link/labels.ts";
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
  cue?: "labelled" | "neighbour" | "qualified" | "short" | "title" | "storm";
  beside?: string;
}

/** A mention is compared with this many on either side, which keeps a long text's time linear. */
const WINDOW = 6;
const STORM_WORDS = "hurr?ica(?:ne|n)|huracán|superstorm|typhoon|cyclone|tropical ?storm";
const STORM = new RegExp(`(?:${STORM_WORDS})[ _]?#?(\\p{L}{3,20})`, "giu");
const STORM_NAME = new RegExp(`^(?:the )?(?:${STORM_WORDS})(?:[ _]?\\p{L}+)?$`, "iu");
export const TITLES =
  "president|pres|pm|cm|senator|sen|gov|governor|mayor|premier|rep|judge|officer|coach|mrs?|ms|dr|sir|shri|sri|señora?";
const TITLE_BEFORE = new RegExp(`\\b(?:${TITLES})\\.? $`, "iu");
const IN_HASHTAG = /(?<=[#＃][\p{L}\p{N}_]{0,60})/uy;

/** The keys of the words that follow `hurricane` and the like. */
export function stormsIn(text: string): string[] {
  return text.search(STORM) < 0 ? [] : Array.from(text.matchAll(STORM), ([, name]) => keyOf(name));
}

export function isInHashtag(text: string, start: number): boolean {
  IN_HASHTAG.lastIndex = start;
  return IN_HASHTAG.test(text);
}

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

const around = (entities: readonly Entity[], index: number): readonly Entity[] =>
  entities.length > WINDOW ? entities.slice(Math.max(0, index - WINDOW), index + WINDOW) : entities;

/** Whether an entity is a town, and the post's other places are all in other countries. */
export function isAbroad({ entities = [] }: Document, index: number): boolean {
  const { link } = entities[index];
  if (!link?.region) return false;
  const others = around(entities, index).filter((other) => other.link?.country && other.link.id !== link.id);
  return others.length > 0 && others.every((other) => other.link?.country !== link.country);
}

function fullNameAmong(others: readonly Entity[], { text, label }: Entity): string | undefined {
  if (text.includes(" ")) return undefined;
  const word = text.toLowerCase();
  return others.find((other) => {
    const name = other.label === label && other.text.length > text.length && other.text.toLowerCase();
    return name && (name.endsWith(` ${word}`) || name.startsWith(`${word} `));
  })?.text;
}

export function cueOf({ text, entities = [] }: Document, index: number): Cue {
  const entity = entities[index];
  const { label, link, start, end, score } = entity;
  const type = typeOf(label);
  const others = around(entities, index);
  const full = type === "PERSON" && fullNameAmong(others, entity);
  if (full) return { cue: "short", beside: full };
  if (score === undefined || (score === 1 && !link)) return { cue: "labelled" };
  if (type !== "PERSON" && type !== "LOCATION") return {};

  if (isStorm(text, entity)) return { cue: "storm" };
  if (type === "PERSON") return TITLE_BEFORE.test(text.slice(Math.max(0, start - 12), start)) ? { cue: "title" } : {};
  if (link) {
    const isNeighbour = (other: Entity): unknown =>
      other.link && areNeighbours(link, other.link) && !isStorm(text, other);
    return others.some(isNeighbour) ? { cue: "neighbour" } : {};
  }
  const next = entities[index + 1];
  const isQualified = next?.link?.country && !next.link.region && text.slice(end, next.start) === ", ";
  return isQualified ? { cue: "qualified", beside: next.link?.name } : {};
}
