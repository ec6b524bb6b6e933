// Merges a name that nothing links into a commoner one of the same type that it is a spelling of.

import { fold } from "../core/text/words.ts";
import { groupBy } from "../core/util/groups.ts";
import { soundOf } from "../link/key.ts";
import { TITLES, typeOf } from "./cues.ts";
import { type Draft, type Member, move, type Reason, votesOf } from "./drafts.ts";
import { isIndic, keyOf, skeletonOf, wordsOf } from "./keys.ts";

/** A slip of the finger is taken for one only in a word this long, and beside a name this many times as common. */
const SHORTEST_MISSPELT = 6;
const TIMES_COMMONER = 3;
const SHORTEST_SOUND = 5;
/** A clipped name, such as `Cong`, has this many letters at least, and its full form is this many times as common. */
const CLIPPED = { letters: 4, times: 10 };
const SHORTEST_SKELETON = 4;
/** Only the commonest names are indexed for misspellings, each under a key for every letter. */
const MOST_INDEXED = 20_000;
const LONGEST_INDEXED = 40;

const ADDITIONS = /^the\s+|'s?$/gi;
const PERSONAL_ADDITIONS = new RegExp(`^(?:${TITLES})\\.?\\s+|\\s\\p{L}\\.?(?=\\s)`, "giu");
const ENDINGS = new Map([
  ["PERSON", /\s*(?:ji+|jee|bhai|sahab|saheb|जी)$|\s+sir$/i],
  ["ORGANIZATION", /\s+(?:party|inc|corp|ltd)\.?$/i],
]);

/** The spellings with one key and label. */
interface Name {
  key: string;
  label: string;
  /** Its commonest spelling. */
  text: string;
  weight: number;
  members: Member[];
  /** The thing that most of its mentions count for. */
  home: Draft;
}

function namesOf(members: readonly Member[]): Name[] {
  const kept = members.filter(({ draft }) => draft);
  return Array.from(groupBy(kept, ({ key, draft }) => `${draft?.label}\n${key}`).values(), (own) => {
    const homes = votesOf(own, ({ draft }) => draft);
    const home = homes.leader() as Draft;
    const text = votesOf(own, ({ form }) => form.text).leader() as string;
    return { key: own[0].key, label: home.label, text, weight: homes.total, members: own, home };
  });
}

/** The name without articles, titles and initials. */
function withoutAdditions({ text, label }: Name): string {
  const bare = fold(text).replace(ADDITIONS, "");
  return typeOf(label) === "PERSON" ? bare.replace(PERSONAL_ADDITIONS, "") : bare;
}

/** Two keys share one of these if they differ by one letter left out, added, replaced or swapped. */
function deletionsOf(key: string): string[] {
  return [key, ...Array.from({ length: key.length - 1 }, (_, at) => key.slice(0, at + 1) + key.slice(at + 2))];
}

/** Whether a key is a slip in a long word of `name`. `Daniela` is not `Daniel`, nor `Mary Smith` `Mark Smith`. */
function isSlip(key: string, name: Name): boolean {
  let [head, tail] = [0, 0];
  const shorter = Math.min(key.length, name.key.length);
  while (head < shorter && key[head] === name.key[head]) head++;
  while (tail < shorter - head && key.at(-1 - tail) === name.key.at(-1 - tail)) tail++;
  const [typed, meant] = [key, name.key].map((whole) => whole.slice(head, whole.length - tail));
  const isSwap = typed.length === 2 && meant === typed[1] + typed[0];
  if (/\d/.test(typed + meant) || (!isSwap && Math.max(typed.length, meant.length) > 1)) return false;
  const words = wordsOf(name.text);
  let start = 0;
  return words.some((word) => {
    const at = head - start;
    start += word.length;
    // With no other word to go by, it takes a longer one.
    const least = SHORTEST_MISSPELT + (words.length > 1 ? 0 : typed && meant && !isSwap ? 2 : 1);
    return word.length >= least && at > 0 && at + meant.length < word.length;
  });
}

export function mergeVariants(members: readonly Member[]): void {
  const names = namesOf(members).sort((a, b) => b.weight - a.weight);
  // Each index holds the first name to claim a key, which is a linked one or else the commonest.
  const index = new Map<string, Name>();
  const slot = (kind: string, { label }: Name, key: string): string => `${kind}${label}\n${key}`;
  const hasIndic = names.some(({ key }) => isIndic(key));
  let indexed = 0;

  function enter(name: Name): void {
    const slots = [slot("=", name, name.key), slot("~", name, soundOf(name.key))];
    // `The Home Depot` stands for `Home Depot`, but `Dr. Smith` not for every `Smith`.
    const bare = withoutAdditions(name);
    if (bare.includes(" ")) slots.push(slot("=", name, keyOf(bare)));
    if (typeOf(name.label) === "ORGANIZATION" && name.weight >= CLIPPED.times && !name.text.includes(" ")) {
      for (let end = CLIPPED.letters; end < name.key.length - 2; end++)
        slots.push(slot(".", name, name.key.slice(0, end)));
    }
    if (hasIndic) slots.push(slot(isIndic(name.key) ? "i" : "l", name, skeletonOf(name.key)));
    if (name.weight >= TIMES_COMMONER / 2 && name.key.length <= LONGEST_INDEXED && indexed++ < MOST_INDEXED) {
      slots.push(...deletionsOf(name.key).map((key) => slot("-", name, key)));
    }
    for (const key of slots) if (!index.has(key)) index.set(key, name);
  }

  function originalOf(name: Name): [Name | undefined, Reason] {
    const bare = keyOf(withoutAdditions(name).replace(ENDINGS.get(typeOf(name.label)) ?? "", ""));
    const commoner = (kind: string, key: string, times: number): Name | undefined => {
      const other = index.get(slot(kind, name, key));
      return other && other.weight >= times * name.weight ? other : undefined;
    };
    const [sound, skeleton] = [soundOf(bare), hasIndic ? skeletonOf(bare) : ""];
    let found = bare.length >= 3 ? commoner("=", bare, 0) : undefined;
    // `Colin` and `Collin` may be two people, but hardly with one surname.
    if (bare.length >= SHORTEST_SOUND) found ??= commoner("~", sound, name.text.includes(" ") ? 0 : 1);
    found ??= commoner(".", bare, CLIPPED.times);
    if (!found && bare.length >= SHORTEST_MISSPELT && bare.length <= LONGEST_INDEXED) {
      found = deletionsOf(bare)
        .map((key) => commoner("-", key, TIMES_COMMONER))
        .find((other) => other && isSlip(bare, other));
    }
    if (found || skeleton.length < SHORTEST_SKELETON) return [found, "spelling"];
    return [index.get(slot(isIndic(bare) ? "l" : "i", name, skeleton)), "other script"];
  }

  for (const name of names) if (name.home.link) enter(name);
  const merged = new Map<Draft, [Draft, Reason]>();
  const final = (draft: Draft): Draft => (merged.has(draft) ? final(merged.get(draft)?.[0] as Draft) : draft);
  for (const name of names.filter(({ home }) => !home.link)) {
    // A short form has gone to its full name, and stays with it.
    const isOwn = name.members.some(({ draft, reason }) => draft === name.home && !reason);
    const [original, reason] = isOwn ? originalOf(name) : [];
    if (original && reason && final(original.home) !== name.home) merged.set(name.home, [original.home, reason]);
    enter(name);
  }
  for (const member of members) {
    const [, reason] = (member.draft && merged.get(member.draft)) ?? [];
    if (reason) move(member, final(member.draft as Draft), member.reason ?? reason);
  }
}
