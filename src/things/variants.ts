// Merges a name that nothing links into a commoner one of the same type that it is a spelling of.

import { fold } from "../core/text/words.ts";
import { groupBy } from "../core/util/groups.ts";
import { HASH_START, hashStep } from "../core/util/hash.ts";
import { soundOf } from "../link/key.ts";
import { TITLES, typeOf } from "./cues.ts";
import { commonest, type Draft, type Member, move, type Reason, sumOf } from "./drafts.ts";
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

/** The keys that a spelling is matched by. */
interface Keys {
  key: string;
  sound: string;
  /** "" unless the collection has names in Indian scripts. */
  skeleton: string;
}

/** The spellings with one key and label. */
interface Name extends Keys {
  /** Its commonest spelling. */
  text: string;
  weight: number;
  members: Member[];
  /** The thing that most of its mentions count for. */
  home: Draft;
}

/** The name without articles, titles and initials. */
function withoutAdditions(text: string, type: string): string {
  const bare = fold(text).replace(ADDITIONS, "");
  return type === "PERSON" && bare.includes(" ") ? bare.replace(PERSONAL_ADDITIONS, "") : bare;
}

/** Two keys share one of these hashes if they differ by one letter left out, added, replaced or swapped. */
function deletionsOf(key: string): number[] {
  const hashes: number[] = [];
  for (let gap = key.length; gap > 0; gap--) {
    let hash = HASH_START;
    for (let at = 0; at < key.length; at++) if (at !== gap) hash = hashStep(hash, key.charCodeAt(at));
    hashes.push(hash);
  }
  return hashes;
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

/** The names of one label. Each index holds the first name to claim a key, which is a linked one or else the commonest. */
class NameIndex {
  private readonly byKey = new Map<string, Name>();
  private readonly bySound = new Map<string, Name>();
  private readonly byBeginning = new Map<string, Name>();
  private readonly byDeletion = new Map<number, Name>();
  private readonly bySkeleton = { indic: new Map<string, Name>(), latin: new Map<string, Name>() };
  private indexed = 0;

  constructor(
    private readonly type: string,
    private readonly hasIndic: boolean,
  ) {}

  nameOf(members: Member[]): Name {
    const text = commonest(members, ({ form }) => form.text) as string;
    const home = commonest(members, ({ draft }) => draft) as Draft;
    const { key, sound, skeleton } = this.keysOf(members[0].key, text);
    return { key, sound, skeleton, text, weight: sumOf(members, "weight"), members, home };
  }

  enter(name: Name): void {
    const { key, sound, skeleton, text, weight } = name;
    const claim = <Key>(index: Map<Key, Name>, own: Key): unknown => index.has(own) || index.set(own, name);
    claim(this.byKey, key);
    claim(this.bySound, sound);
    if (skeleton) claim(this.bySkeleton[isIndic(key) ? "indic" : "latin"], skeleton);
    if (text.includes(" ")) {
      // `The Home Depot` stands for `Home Depot`, but `Dr. Smith` not for every `Smith`.
      const bare = withoutAdditions(text, this.type);
      if (bare !== text && bare.includes(" ")) claim(this.byKey, keyOf(bare));
    } else if (this.type === "ORGANIZATION" && weight >= CLIPPED.times) {
      for (let end = CLIPPED.letters; end < key.length - 2; end++) claim(this.byBeginning, key.slice(0, end));
    }
    if (weight >= TIMES_COMMONER / 2 && key.length <= LONGEST_INDEXED && this.indexed++ < MOST_INDEXED) {
      for (const hash of deletionsOf(key)) claim(this.byDeletion, hash);
    }
  }

  /** The name that was entered earlier, if any, that this one is a spelling of. */
  originalOf(name: Name): { original: Name; reason: Reason } | undefined {
    const ending = ENDINGS.get(this.type);
    const added = withoutAdditions(name.text, this.type);
    const bare = ending ? added.replace(ending, "") : added;
    const { key, sound, skeleton } = bare === name.text ? name : this.keysOf(keyOf(bare), bare);
    const commoner = (other: Name | undefined, times: number): Name | undefined =>
      other && other.weight >= times * name.weight ? other : undefined;

    let original = key.length >= 3 ? this.byKey.get(key) : undefined;
    // `Colin` and `Collin` may be two people, but hardly with one surname.
    if (key.length >= SHORTEST_SOUND) original ??= commoner(this.bySound.get(sound), name.text.includes(" ") ? 0 : 1);
    original ??= commoner(this.byBeginning.get(key), CLIPPED.times);
    if (!original && key.length >= SHORTEST_MISSPELT && key.length <= LONGEST_INDEXED) {
      original = deletionsOf(key)
        .map((hash) => commoner(this.byDeletion.get(hash), TIMES_COMMONER))
        .find((other) => other && isSlip(key, other));
    }
    if (original) return { original, reason: "spelling" };
    if (skeleton.length >= SHORTEST_SKELETON)
      original = this.bySkeleton[isIndic(key) ? "latin" : "indic"].get(skeleton);
    return original && { original, reason: "other script" };
  }

  /** `Bryan` and `Brian` are two names, but `Volodymyr Zelensky` and `Volodimir Zelenski` one. */
  private keysOf(key: string, text: string): Keys {
    const sound = soundOf(text.includes(" ") && key.includes("y") ? key.replaceAll("y", "i") : key);
    return { key, sound, skeleton: this.hasIndic ? skeletonOf(sound) : "" };
  }
}

/** The drafts of one label that are to join others. */
function mergesAmong(label: string, members: readonly Member[]): Map<Draft, { into: Draft; reason: Reason }> {
  const index = new NameIndex(
    typeOf(label),
    members.some(({ key }) => isIndic(key)),
  );
  const names = Array.from(groupBy(members, ({ key }) => key).values(), (own) => index.nameOf(own));
  names.sort((a, b) => b.weight - a.weight);
  for (const name of names) if (name.home.link) index.enter(name);

  const merges = new Map<Draft, { into: Draft; reason: Reason }>();
  function final(draft: Draft): Draft {
    const merge = merges.get(draft);
    return merge ? final(merge.into) : draft;
  }
  for (const name of names) {
    if (name.home.link) continue;
    // A short form has gone to its full name, and stays with it.
    const isOwn = name.members.some(({ draft, reason }) => draft === name.home && !reason);
    const found = isOwn && index.originalOf(name);
    if (found && final(found.original.home) !== name.home)
      merges.set(name.home, { into: found.original.home, reason: found.reason });
    index.enter(name);
  }
  for (const merge of merges.values()) merge.into = final(merge.into);
  return merges;
}

export function mergeVariants(members: readonly Member[]): void {
  for (const [label, own] of groupBy(members, ({ draft }) => draft?.label)) {
    if (label === undefined) continue;
    const merges = mergesAmong(label, own);
    for (const member of own) {
      const merge = merges.get(member.draft as Draft);
      if (merge) move(member, merge.into, member.reason ?? merge.reason);
    }
  }
}
