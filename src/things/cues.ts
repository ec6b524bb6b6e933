// What a post itself says of a name in it. The rest of the collection cannot overrule that.

import type { Document, Entity, Link } from "../core/document.ts";
import { typeOfLabel } from "../link/labels.ts";
import { keyOf } from "./keys.ts";

export interface Cue {
  /**
   * - `labelled`: it has no score, so it is a label and no guess.
   * - `neighbour`: the post names another place of its region.
   * - `qualified`: an unknown place stands before the name of a region, `beside`.
   * - `short`: the post also has the person's full name, `beside`.
   * - `title`: a person's title stands before it.
   * - `storm`: it is part of a storm's name.
   */
  cue?: "labelled" | "neighbour" | "qualified" | "short" | "title" | "storm";
  beside?: string;
}

/** A mention is compared with this many on either side, which keeps a long text's time linear. */
const WINDOW = 6;
const STORM_WORDS = "hurr?ica(?:ne|n)|huracán|superstorm|typhoon|cyclone|tropical ?storm";
const STORM = new RegExp(`(?:${STORM_WORDS})[ _]?#?(\\p{L}{3,20})`, "giu");
const STORM_WORD = new RegExp(`^(?:${STORM_WORDS})$`, "iu");
const STORM_BEFORE = new RegExp(`(?:${STORM_WORDS})[ _]?#?$`, "iu");
const STORM_NAME = new RegExp(`^(?:${STORM_WORDS})[ _]?\\p{L}+$`, "iu");
export const TITLES =
  "president|pres|pm|cm|senator|sen|gov|governor|mayor|premier|rep|judge|officer|coach|mrs?|ms|dr|sir|shri|sri|señora?";
const TITLE_BEFORE = new RegExp(`\\b(?:${TITLES})\\.? $`, "iu");

/** The keys of the words that follow `hurricane` and the like. */
export function stormsIn(text: string): string[] {
  return text.search(STORM) < 0 ? [] : Array.from(text.matchAll(STORM), ([, name]) => keyOf(name));
}

const types = new Map<string, string>();

/** The bundled label that a model's own stands for, or else that label itself. */
export function typeOf(label: string): string {
  if (!types.has(label) && types.size < 1000) types.set(label, typeOfLabel(label) ?? label);
  return types.get(label) ?? label;
}

function areNeighbours(a: Link, b: Link): boolean {
  if (a.id === b.id || a.country === undefined || a.country !== b.country) return false;
  return (a.region ?? a.name) === (b.region ?? b.name);
}

function isStorm(text: string, { text: name, start, end, link }: Entity, before: string): boolean {
  if (STORM_WORD.test(name)) return !text.startsWith(",", end);
  // `Hurricane Sandy`, but not `after the hurricane Boston was dark`, which the vote on its name decides.
  return link ? start > 0 && STORM_BEFORE.test(before) && link.region !== undefined : STORM_NAME.test(name);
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
  const others = entities.length > WINDOW ? entities.slice(Math.max(0, index - WINDOW), index + WINDOW) : entities;
  const full = type === "PERSON" && fullNameAmong(others, entity);
  if (full) return { cue: "short", beside: full };
  if (score === undefined) return { cue: "labelled" };
  if (type !== "PERSON" && type !== "LOCATION") return {};

  const before = text.slice(Math.max(0, start - 16), start);
  if (isStorm(text, entity, before)) return { cue: "storm" };
  if (type === "PERSON") return TITLE_BEFORE.test(before) ? { cue: "title" } : {};
  if (link) return others.some((other) => other.link && areNeighbours(link, other.link)) ? { cue: "neighbour" } : {};
  const next = entities[index + 1];
  const isQualified = next?.link?.country && !next.link.region && text.slice(end, next.start) === ", ";
  return isQualified ? { cue: "qualified", beside: next.link?.name } : {};
}
