// The short names that a collection's long ones may go by: `Harper`, `WBC`, `Stampede`.

import { fold } from "../core/text/words.ts";
import { typeOf } from "./cues.ts";
import { byDraft, type Draft, type Member, sumOf, Votes } from "./drafts.ts";
import { wordsOf } from "./keys.ts";

/** Many people share a given name, and many names share their initials, so these say less than a surname does. */
const SAY = { surname: 1, givenName: 0.3, initials: 0.5, rest: 0.5 };
/** Two letters are the initials of something by chance. They, in capitals outside hashtags, and it must be named this often. */
const LEAST_FOR_TWO_LETTERS = 5;

const GENERIC: Record<string, RegExp | undefined> = {
  LOCATION: /^(?:county|parish|district|province|nation)$/,
  ORGANIZATION: /^(?:inc|corp|corporation|company|group|ltd|party|church|baptist|university|foundation|fc)$/,
};
const GENERATION = /,? [js]r\.?$/i;
const MINOR_WORD = /^(?:of|the|and|for|de|la)$/;
/** `USA Today` is not `UT`. Words in capitals say nothing if the whole name is. */
const hasAcronym = (name: string): boolean => /\b\p{Lu}{2,}\b/u.test(name) && /\p{Ll}/u.test(name);

/** Keys that a name may be shortened to, each with what it is of that name. */
type ShortForms = [key: string, kind: keyof typeof SAY][];

const initialsOf = (words: readonly string[]): string =>
  words.map((word) => (MINOR_WORD.test(word) ? "" : word[0])).join("");

function ofPerson(words: readonly string[]): ShortForms {
  if (words.includes("the")) return [];
  const forms: ShortForms = [
    [words[words.length - 1], "surname"],
    [words[0], "givenName"],
  ];
  // The first of two surnames, alone or with a neighbour: the `Gertz` and `Gertz Manero` of `Alejandro Gertz Manero`.
  if (words.length > 2)
    forms.push(
      [words[words.length - 2], "givenName"],
      [words.slice(-2).join(""), "surname"],
      [words.slice(0, -1).join(""), "rest"],
    );
  return forms;
}

function shortForms(name: string, type: string, places: ReadonlySet<string>): ShortForms {
  const words = wordsOf(type === "PERSON" ? name.replace(GENERATION, "") : name);
  if (words.length < 2 || words.length > 6 || words[0] === words[1]) return [];
  const forms = type === "PERSON" ? ofPerson(words) : [];
  const rest = words.slice(0, words.findLastIndex((word) => !GENERIC[type]?.test(word)) + 1);
  if (rest.length < words.length) forms.push([rest.join(""), "rest"]);
  // The `Stampede` of `Calgary Stampede`.
  if (type === "ORGANIZATION" && places.has(words[0])) forms.push([words.slice(1).join(""), "rest"]);
  const kept = forms.filter(([key]) => key.length >= 3);

  const initials = initialsOf(words);
  const hasInitials = initials.length > 2 || (initials.length === 2 && !hasAcronym(fold(name)));
  if (hasInitials && (type === "ORGANIZATION" || type === "WORK")) {
    kept.push([initials, "initials"]);
    // The University of Oklahoma is `OU`.
    if (words[0] === "university" && initials.length === 2) kept.push([`${initials[1]}u`, "initials"]);
  }
  return kept;
}

function mayGoByTwoLetters({ label }: Draft, inFull: readonly Member[], short: readonly Member[]): boolean {
  const alike = short.filter(({ form }) => form.label === label && form.text === form.text.toUpperCase());
  const uses = sumOf(alike, "mentions") - sumOf(alike, "inHashtags");
  return Math.min(uses, sumOf(inFull, "mentions")) >= LEAST_FOR_TWO_LETTERS;
}

/** For each key of `byKey`, the things whose `long` names it may be short for, weighed by their mentions. */
export function bearersOf(
  members: readonly Member[],
  long: readonly Member[],
  byKey: ReadonlyMap<string, Member[]>,
): Map<string, Votes<Draft>> {
  const places = new Set<string>();
  for (const { form, key } of members) if (form.link?.lat !== undefined) places.add(key);
  const named = byDraft(long);
  const bearers = new Map<string, Votes<Draft>>();
  for (const [draft, own] of byDraft(members, (one) => named.has(one))) {
    const inFull = named.get(draft) as Member[];
    const seen = new Set<string>();
    for (const { form } of inFull) {
      for (const [key, kind] of shortForms(form.text, typeOf(draft.label), places)) {
        const short = byKey.get(key);
        if (!short || seen.has(key) || (key.length === 2 && !mayGoByTwoLetters(draft, inFull, short))) continue;
        seen.add(key);
        const votes = bearers.get(key) ?? new Votes<Draft>();
        bearers.set(key, votes);
        // Someone who is named a lot, by any name, is likelier to go by a given name too.
        votes.add(draft, SAY[kind] * sumOf(kind === "givenName" ? own : inFull, "weight"));
      }
    }
  }
  return bearers;
}
