// Leaves out what the collection shows to be no person or place, though a model took it for one.

import { typeOf } from "./cues.ts";
import { type Member, move, votesOf } from "./drafts.ts";
import { type FormTally, mayBeCommonWord } from "./forms.ts";

/** A name is a storm's if it follows a word such as `hurricane` in this share of its mentions, and this often. */
const STORM = { share: 0.25, linked: 3, unlinked: 1 };
/** A word is a common one if posts have it in lower case this many times for each mention, and this often. */
const COMMON = { times: 6, least: 20 };

export function dropNonNames(members: readonly Member[], { storms, inLowerCase }: FormTally): void {
  const suspects = members.filter(
    ({ form, key }) => form.cue === "storm" || storms.has(key) || inLowerCase.get(form.text.toLowerCase()),
  );
  const weights = votesOf(suspects, ({ key }) => key);
  const mentions = votesOf(suspects, ({ key }) => key, "mentions");
  for (const member of suspects) {
    const { form, key } = member;
    if (form.cue && form.cue !== "storm") continue;
    const leastStorms = Math.max(form.link ? STORM.linked : STORM.unlinked, STORM.share * weights.of(key));
    const isStorm = (storms.get(key) ?? 0) >= leastStorms && /^(?:PERSON|LOCATION)$/.test(typeOf(form.label));
    const asWord = form.sure || !mayBeCommonWord(form.text) ? 0 : (inLowerCase.get(form.text.toLowerCase()) ?? 0);
    if (form.cue || isStorm) move(member, undefined, "storm");
    else if (asWord >= Math.max(COMMON.least, COMMON.times * mentions.of(key))) move(member, undefined, "common word");
  }
}
