// Leaves out what the collection shows to be no name, though a model took it for one.

import { typeOf } from "./cues.ts";
import { byDraft, commonest, type Member, move, sumOf, votesOf } from "./drafts.ts";
import type { FormTally } from "./forms.ts";

/** A name is a storm's if it follows a word such as `hurricane` in this share of its mentions, and this often. */
const STORM = { share: 0.25, linked: 3, unlinked: 1 };
/** A word is a common one if posts have it in lower case, and as no name, this many times for each mention, and this often. */
const COMMON = { linked: 6, unlinked: 2, least: 10 };
/** An unknown name is a topic's tag if this many of its mentions are in hashtags, and this share for its type. */
const LEAST_TAGS = 8;
const TAG_SHARES = new Map([
  ["LOCATION", 0.8],
  ["ORGANIZATION", 0.9],
]);
const COMPASS_POINT = /^[ns][ew]$/;
const SIGNS = /^[\p{P}™®©]+$/u;
const RUN_TOGETHER_WORDS = /^(?:\p{Lu}\p{Ll}{2,}){2,}$/u;

function isNoName({ form, key }: Member): boolean {
  const isDirection = !form.link && COMPASS_POINT.test(key) && typeOf(form.label) === "LOCATION";
  return isDirection || (!form.sure && SIGNS.test(form.text));
}

export function dropNonNames(members: readonly Member[], tally: FormTally): void {
  // Few names are suspect, so only theirs are summed.
  const suspect = new Set(
    members.flatMap(({ form, key }) => (tally.storms.has(key) || tally.inLowerCase(form) >= COMMON.least ? key : [])),
  );
  const suspects = members.filter(({ key }) => suspect.has(key));
  const weights = votesOf(suspects, ({ key }) => key);
  const mentions = votesOf(suspects, ({ key }) => key, "mentions");

  function isStorm({ form, key }: Member): boolean {
    const least = Math.max(form.link ? STORM.linked : STORM.unlinked, STORM.share * weights.of(key));
    return (tally.storms.get(key) ?? 0) >= least && ["PERSON", "LOCATION"].includes(typeOf(form.label));
  }
  function isCommonWord({ form, key }: Member): boolean {
    const least = Math.max(COMMON.least, (form.link ? COMMON.linked : COMMON.unlinked) * mentions.of(key));
    return tally.inLowerCase(form) >= least;
  }
  for (const member of members) {
    const { cue } = member.form;
    const isSuspect = !cue && suspect.has(member.key);
    if (cue === "storm" || (isSuspect && isStorm(member))) move(member, undefined, "storm");
    else if ((isSuspect && isCommonWord(member)) || (!cue && isNoName(member))) move(member, undefined, "common word");
  }
}

/** `#yychelps` and `#cdnpoli`. People, works, products and `#RiverRescue` may well be named in hashtags alone. */
export function dropTags(members: readonly Member[]): void {
  const tagged = new Set(
    members.flatMap(({ form, draft }) => (form.inHashtags > 0 && draft && !draft.link ? draft : [])),
  );
  for (const [{ label }, own] of byDraft(members, (draft) => tagged.has(draft))) {
    const share = TAG_SHARES.get(typeOf(label));
    if (!share || sumOf(own, "inHashtags") < Math.max(LEAST_TAGS, share * sumOf(own, "mentions"))) continue;
    const spelling = commonest(own, ({ form }) => form.text, "mentions") as string;
    const isName = typeOf(label) === "ORGANIZATION" && RUN_TOGETHER_WORDS.test(spelling);
    if (isName || own.some(({ form }) => form.cue === "labelled")) continue;
    for (const member of own) move(member, undefined, "hashtag");
  }
}
