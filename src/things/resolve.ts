// From the names in a collection of posts to the things that they stand for. forms.ts counts mentions with the cues of
// their posts (cues.ts). Here each form starts with its link or its letters. Then non-names.ts drops some,
// settle.ts (with short-forms.ts) and nearby.ts let the collection choose among senses, variants.ts merges spellings,
// and corrections.ts has the last word. Summaries and reports both count these things.

import type { Link } from "../core/document.ts";
import { groupBy } from "../core/util/groups.ts";
import type { Linker } from "../link/linker.ts";
import { idOfName } from "../link/table.ts";
import { type Correction, correct } from "./corrections.ts";
import { typeOf } from "./cues.ts";
import { commonest, type Draft, isLong, type Member, move, type Reason, sumOf, votesOf } from "./drafts.ts";
import type { Form, FormTally } from "./forms.ts";
import { keyOf } from "./keys.ts";
import { linkFamiliar, linkNearby, unlinkStrays } from "./nearby.ts";
import { dropNonNames, dropTags } from "./non-names.ts";
import { settle } from "./settle.ts";
import { mergeVariants } from "./variants.ts";

export interface Resolved {
  id: string;
  name: string;
  link: Link | undefined;
  label: string;
  mentions: number;
  /** Commonest first. */
  spellings: { text: string; mentions: number }[];
  /** The ids of its forms. */
  forms: number[];
}

/** A spelling that counts for a thing with another name or type, or for none. */
export interface Merge {
  spelling: string;
  /** The label that the model gave it. */
  foundAs: string;
  mentions: number;
  /** The thing's name, type and id. A spelling that was left out has none. */
  into?: string;
  type?: string;
  id?: string;
  reason: Reason;
}

export interface Resolution {
  /** The most mentioned first. */
  things: Resolved[];
  merges: Merge[];
  /** Corrections that matched nothing. */
  idle: Correction[];
}

/** Forms with one link are one thing, under their commonest label; others are one if their label and letters are. */
function firstDrafts(forms: readonly Form[]): Member[] {
  const members = forms.map((form): Member => ({ form, key: keyOf(form.text), draft: undefined, reason: undefined }));
  const linked = members.filter(({ form }) => form.link);
  for (const own of groupBy(linked, ({ form }) => form.link?.id).values()) {
    const link = own[0].form.link as Link;
    const fitting = own.filter(({ form }) => link.lat !== undefined || typeOf(form.label) !== "LOCATION");
    const draft = { label: commonest(fitting.length > 0 ? fitting : own, ({ form }) => form.label) as string, link };
    for (const member of own) member.draft = draft;
  }
  const unlinked = members.filter(({ form }) => !form.link);
  for (const [label, own] of groupBy(unlinked, ({ form }) => form.label)) {
    const drafts = new Map<string, Draft>();
    for (const member of own) {
      const { cue, beside = "" } = member.form;
      const key = cue === "short" ? keyOf(beside) : member.key;
      member.draft = drafts.get(key) ?? { label };
      drafts.set(key, member.draft);
      if (cue === "short") member.reason = "short form";
    }
  }
  return members;
}

/** A short form goes wherever the full name beside it went. */
function followFullNames(members: readonly Member[]): void {
  const short = members.filter(({ form }) => form.cue === "short" && !form.link);
  const wanted = new Set(short.map(({ form }) => form.beside));
  const full = groupBy(
    members.filter(({ form }) => wanted.has(form.text)),
    ({ form }) => form.text,
  );
  for (const member of short) {
    const home = commonest(full.get(member.form.beside ?? "") ?? [], ({ draft }) => draft);
    if (home) move(member, home, "short form");
  }
}

function spellingsOf(members: readonly Member[]): Resolved["spellings"] {
  if (members.length === 1) return [{ text: members[0].form.text, mentions: members[0].form.mentions }];
  const counts = votesOf(members, ({ form }) => form.text, "mentions");
  return Array.from(counts, ([text, mentions]) => ({ text, mentions })).sort((a, b) => b.mentions - a.mentions);
}

function thingOf({ label, link, name: given }: Draft, members: readonly Member[]): Resolved {
  const spellings = spellingsOf(members);
  // The full name, however often the short one is used.
  const ownSpelling = ({ form, reason }: Member): string | undefined => (reason ? undefined : form.text);
  const name = link?.name ?? given ?? commonest(members, ownSpelling, "mentions") ?? spellings[0].text;
  const forms = members.map(({ form }) => form.id);
  return { id: link?.id ?? idOfName(name), name, link, label, mentions: sumOf(members, "mentions"), spellings, forms };
}

/** Why a form counts for a thing, unless it has the thing's own name and label. */
function reasonFor({ form, key, reason }: Member, thing?: Resolved): Reason | undefined {
  if (reason) return reason;
  if (form.label !== thing?.label) return "most posts";
  if (form.text === thing.name) return undefined;
  return key === keyOf(thing.name) ? "same letters" : "linked";
}

function mergesInto(thing: Resolved | undefined, members: readonly Member[]): Merge[] {
  const merges = new Map<string, Merge>();
  for (const member of members) {
    const reason = reasonFor(member, thing);
    if (!reason) continue;
    const { text: spelling, label: foundAs, mentions } = member.form;
    const key = `${reason}\n${foundAs}\n${spelling}`;
    const merge = merges.get(key);
    if (merge) merge.mentions += mentions;
    else if (!thing) merges.set(key, { spelling, foundAs, mentions, reason });
    else merges.set(key, { spelling, foundAs, mentions, into: thing.name, type: thing.label, id: thing.id, reason });
  }
  return [...merges.values()].sort((a, b) => b.mentions - a.mentions);
}

/** A person and a band may share a name, but no two things an id. The commoner keeps the plain one. */
function makeIdsDistinct(things: readonly Resolved[]): void {
  const ids = new Set(things.map(({ link }) => link?.id));
  for (const thing of things) {
    if (thing.link) continue;
    while (ids.has(thing.id)) thing.id += `_(${thing.label})`;
    ids.add(thing.id);
  }
}

export interface ResolveOptions {
  corrections?: readonly Correction[];
  /** Finds the things that no post links to: namesakes that the collection suggests, and those of corrections. */
  linker?: Linker;
  /** The posts were linked with `near`, which says where they are from better than their places do. */
  isHinted?: boolean;
}

export function resolve(tally: FormTally, { corrections = [], linker, isHinted }: ResolveOptions = {}): Resolution {
  const members = firstDrafts(tally.forms());
  dropNonNames(members, tally);
  // The full name's spellings merge before its short forms vote, and the short forms' spellings after.
  mergeVariants(members.filter(isLong));
  settle(members);
  if (linker) {
    if (!isHinted) linkNearby(members, linker);
    unlinkStrays(members, linker);
    linkFamiliar(members, linker);
  }
  mergeVariants(members);
  followFullNames(members);
  dropTags(members);
  const idle = correct(members, corrections, linker);

  const groups = groupBy(members, ({ draft }) => draft);
  const leftOut = groups.get(undefined) ?? [];
  groups.delete(undefined);
  const found = Array.from(groups, ([draft, own]) => ({ thing: thingOf(draft as Draft, own), own }));
  found.sort((a, b) => b.thing.mentions - a.thing.mentions);
  const things = found.map(({ thing }) => thing);
  makeIdsDistinct(things);
  const merged = found.filter(({ thing, own }) => own.some((member) => reasonFor(member, thing)));
  const merges = merged.flatMap(({ thing, own }) => mergesInto(thing, own)).concat(mergesInto(undefined, leftOut));
  return { things, merges, idle };
}
