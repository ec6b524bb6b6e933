// The state that the steps of resolve.ts share: each form's thing so far.

import type { Link } from "../core/document.ts";
import { groupBy } from "../core/util/groups.ts";
import type { Form } from "./forms.ts";

/** A thing while forms are still being moved to it and from it. */
export interface Draft {
  label: string;
  link?: Link;
  /** A name from the user's corrections. */
  name?: string;
}

/** Why a spelling counts for a thing. */
export type Reason =
  | "same letters"
  | "linked"
  | "most posts"
  | "short form"
  | "spelling"
  | "other script"
  | "nearby"
  | "elsewhere"
  | "often named"
  | "storm"
  | "common word"
  | "hashtag"
  | "corrected";

export interface Member {
  form: Form;
  /** `keyOf` its spelling. */
  key: string;
  /** Absent once the form is left out. */
  draft: Draft | undefined;
  reason: Reason | undefined;
}

/** Sums weights by key. */
export class Votes<Key> extends Map<Key, number> {
  total = 0;

  add(key: Key, weight: number): void {
    this.set(key, this.of(key) + weight);
    this.total += weight;
  }

  of(key: Key): number {
    return this.get(key) ?? 0;
  }

  /** The heaviest of the keys that are `eligible`; of equals, the first. */
  leader(eligible: (key: Key) => unknown = () => true): Key | undefined {
    let best: Key | undefined;
    for (const [key, weight] of this) if (eligible(key) && (best === undefined || weight > this.of(best))) best = key;
    return best;
  }
}

type Measure = "weight" | "mentions";

export function sumOf(members: readonly Member[], measure: Measure | "inHashtags" | "atHome" | "abroad"): number {
  return members.reduce((sum, { form }) => sum + form[measure], 0);
}

export function votesOf<Key>(
  members: readonly Member[],
  keyOf: (member: Member) => Key | undefined,
  measure: Measure = "weight",
): Votes<Key> {
  const votes = new Votes<Key>();
  for (const member of members) {
    const key = keyOf(member);
    if (key !== undefined) votes.add(key, member.form[measure]);
  }
  return votes;
}

/** The leader of `votesOf`. Most names have one form, and need no vote. */
export function commonest<Key>(
  members: readonly Member[],
  keyOf: (member: Member) => Key | undefined,
  measure?: Measure,
): Key | undefined {
  return members.length === 1 ? keyOf(members[0]) : votesOf(members, keyOf, measure).leader();
}

/** The members of each draft that passes `test`. */
export function byDraft(
  members: readonly Member[],
  test: (draft: Draft) => unknown = () => true,
): Map<Draft, Member[]> {
  const chosen = members.filter(({ draft }) => draft && test(draft));
  return groupBy(chosen, ({ draft }) => draft as Draft);
}

export const isLong = ({ form }: Member): boolean => form.text.includes(" ");

export function move(member: Member, draft: Draft | undefined, reason: Reason): void {
  if (member.draft === draft) return;
  member.draft = draft;
  member.reason = reason;
}
