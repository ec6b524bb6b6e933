// From the names in a collection of posts to the things that they stand for. forms.ts counts mentions with the cues of
// their posts (cues.ts). Here each form starts with its link or its letters. Then non-names.ts drops some,
// settle.ts and nearby.ts let the collection choose among senses, variants.ts merges spellings, and corrections.ts has
// the last word. Summaries and reports both count these things.

import type { Link } from "../core/document.ts";
import { groupBy } from "../core/util/groups.ts";
import type { Linker } from "../link/linker.ts";
import { idOfName } from "../link/table.ts";
import { type Correction, correct } from "./corrections.ts";
import { typeOf } from "./cues.ts";
import { type Draft, type Member, move, type Reason, votesOf } from "./drafts.ts";
import type { Form, FormTally } from "./forms.ts";
import { keyOf } from "./keys.ts";
import { linkFamiliar, linkNearby, unlinkStrays } from "./nearby.ts";
import { dropNonNames, dropTags } from "./non-names.ts";
import { settle } from "./settle.ts";
import { mergeVariants } from "./variants.ts";

export interface Resolved extends Link {
  label: string;
  mentions: number;
  /** Commonest first. */
  spellings: { text: string; mentions: number }[];
  forms: Form[];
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
  const members: Member[] = forms.map((form) => ({ form, key: keyOf(form.text) }));
  const identity = ({ form: { link, label, cue, beside = "" }, key }: Member): string =>
    link ? link.id : `\n${label}\n${cue === "short" ? keyOf(beside) : key}`;
  for (const own of groupBy(members, identity).values()) {
    const { link } = own[0].form;
    const labels = votesOf(own, ({ form }) => form.label);
    const fits = (label: string): boolean => !link || link.lat !== undefined || typeOf(label) !== "LOCATION";
    const draft = { label: (labels.leader(fits) ?? labels.leader()) as string, link };
    for (const member of own) {
      member.draft = draft;
      if (!draft.link && member.form.cue === "short") member.reason = "short form";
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
    const home = votesOf(full.get(member.form.beside ?? "") ?? [], ({ draft }) => draft).leader();
    if (home) move(member, home, "short form");
  }
}

function thingOf({ label, link, name: given }: Draft, members: readonly Member[]): Resolved {
  const counts = votesOf(members, ({ form }) => form.text, "mentions");
  const spellings = Array.from(counts, ([text, mentions]) => ({ text, mentions }));
  spellings.sort((a, b) => b.mentions - a.mentions);
  // The full name, however often the short one is used.
  const own = votesOf(members, ({ form, reason }) => (reason ? undefined : form.text), "mentions");
  const name = given ?? own.leader() ?? spellings[0].text;
  const forms = members.map(({ form }) => form);
  return { ...(link ?? { id: idOfName(name), name }), label, mentions: counts.total, spellings, forms };
}

function mergesInto(thing: Resolved | undefined, members: readonly Member[]): Merge[] {
  const reasonOf = ({ form, reason }: Member): Reason | undefined => {
    if (reason) return reason;
    if (form.label !== thing?.label) return "most posts";
    if (form.text !== thing.name) return keyOf(form.text) === keyOf(thing.name) ? "same letters" : "linked";
  };
  const groups = groupBy(members.filter(reasonOf), (one) => `${reasonOf(one)}\n${one.form.label}\n${one.form.text}`);
  return Array.from(groups.values(), (own) => ({
    spelling: own[0].form.text,
    foundAs: own[0].form.label,
    mentions: own.reduce((sum, { form }) => sum + form.mentions, 0),
    ...(thing && { into: thing.name, type: thing.label, id: thing.id }),
    reason: reasonOf(own[0]) as Reason,
  })).sort((a, b) => b.mentions - a.mentions);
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
  mergeVariants(members.filter(({ form }) => form.text.includes(" ")));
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
  const found = [...groups].flatMap(([draft, own]) => (draft ? { thing: thingOf(draft, own), own } : []));
  found.sort((a, b) => b.thing.mentions - a.thing.mentions);
  // A person and a band may share a name, but no two things an id.
  const ids = new Set(found.flatMap(({ own: [{ draft }] }) => draft?.link?.id ?? []));
  for (const { thing, own } of found) {
    if (own[0].draft?.link) continue;
    while (ids.has(thing.id)) thing.id += `_(${thing.label})`;
    ids.add(thing.id);
  }
  const merges = found.flatMap(({ thing, own }) => mergesInto(thing, own));
  return {
    things: found.map(({ thing }) => thing),
    merges: merges.concat(mergesInto(undefined, groups.get(undefined) ?? [])),
    idle,
  };
}
