// Leaves out what the collection shows to be no name, though a model took it for one.

import { groupBy } from "../core/util/groups.ts";
import { typeOf } from "./cues.ts";
import { type Member, move, votesOf } from "./drafts.ts";
import type { FormTally } from "./forms.ts";

/** A name is a storm's if it follows a word such as `hurricane` in this share of its mentions, and this often. */
const STORM = { share: 0.25, linked: 3, unlinked: 1 };
/** A word is a common one if posts have it in lower case, and as no name, this many times for each mention, and this often. */
const COMMON = { linked: 6, unlinked: 2, least: 10 };
/** An unknown name is a topic's tag if this share of its mentions is in hashtags, and it has this many. */
const TAG = { share: 0.9, least: 8 };
const COMPASS_POINT = /^[ns][ew]$/;
const SIGNS = /^[\p{P}™®©]+$/u;
const RUN_TOGETHER_WORDS = /^(?:\p{Lu}\p{Ll}{2,}){2,}$/u;

export function dropNonNames(members: readonly Member[], tally: FormTally): void {
  const { storms } = tally;
  const weights = votesOf(members, ({ key }) => key);
  const mentions = votesOf(members, ({ key }) => key, "mentions");
  for (const member of members) {
    const { form, key } = member;
    if (form.cue && form.cue !== "storm") continue;
    const type = typeOf(form.label);
    const leastStorms = Math.max(form.link ? STORM.linked : STORM.unlinked, STORM.share * weights.of(key));
    const isStorm = (storms.get(key) ?? 0) >= leastStorms && (type === "PERSON" || type === "LOCATION");
    const isCommon =
      tally.inLowerCase(form) >= Math.max(COMMON.least, COMMON[form.link ? "linked" : "unlinked"] * mentions.of(key)) ||
      (type === "LOCATION" && !form.link && COMPASS_POINT.test(key)) ||
      (!form.sure && SIGNS.test(form.text));
    if (form.cue || isStorm) move(member, undefined, "storm");
    else if (isCommon) move(member, undefined, "common word");
  }
}

/** `#yychelps` and `#cdnpoli`. People, works, products and `#RiverRescue` may well be named in hashtags alone. */
export function dropTags(members: readonly Member[]): void {
  for (const [draft, own] of groupBy(members, (member) => (member.draft?.link ? undefined : member.draft))) {
    const inHashtags = own.reduce((sum, { form }) => sum + form.inHashtags, 0);
    if (!draft || inHashtags < TAG.least || own.some(({ form }) => form.cue === "labelled")) continue;
    const spellings = votesOf(own, ({ form }) => form.text, "mentions");
    const type = typeOf(draft.label);
    const mayBeTag =
      type === "LOCATION" || (type === "ORGANIZATION" && !RUN_TOGETHER_WORDS.test(spellings.leader() as string));
    if (mayBeTag && inHashtags >= TAG.share * spellings.total)
      for (const member of own) move(member, undefined, "hashtag");
  }
}
