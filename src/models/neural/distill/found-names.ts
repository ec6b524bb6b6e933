// The names in the posts that a student learns from.

import type { TagSet } from "../../../core/sequence/tag-set.ts";
import { alignEntities, type TokenSpan } from "../../../core/text/align.ts";
import { type Example, likeliestTags } from "../network/example.ts";
import { CERTAIN } from "./soft-targets.ts";

/** A teacher's name counts only if each of its tags is this likely. */
const CONFIDENT = 0.7 * CERTAIN;
/** A list of names found in only one post would give away the answer to the post at hand, and help with no other. */
const LEAST_POSTS = 2;

/** The gold entities, or else the names that the teacher is sure of. */
export function namesIn({ document, soft }: Example, tags: TagSet): TokenSpan[] {
  if (!soft) return alignEntities(document).spans;
  const path = likeliestTags(soft, document.tokens.length);
  const sure = Array.from(path, (tag, token) => soft[token * tags.size + tag] >= CONFIDENT);
  return tags
    .decode(path, path.length)
    .filter(
      ({ first, last, label }) => path[first] === tags.opening(label) && sure.slice(first, last + 2).every(Boolean),
    );
}

/**
 * For each label, its share of the `most` names of several tokens that recur in most posts, in lower case. A network
 * this small cannot memorise them, so they join its lists.
 */
export function recurringNames(examples: readonly Example[], tags: TagSet, most: number): string[][] {
  const finds = new Map<string, { label: string; name: string; posts: number; last?: string }>();
  // In order of text, so that copies of a post count once.
  for (const example of examples.toSorted((a, b) => (a.document.text < b.document.text ? -1 : 1))) {
    const { text, tokens } = example.document;
    for (const { first, last, label } of namesIn(example, tags)) {
      if (first === last) continue;
      const words = tokens.slice(first, last + 1).map(({ start, end }) => text.slice(start, end));
      const name = words.join(" ").toLowerCase();
      const find = finds.get(`${label} ${name}`) ?? { label, name, posts: 0 };
      finds.set(`${label} ${name}`, { ...find, posts: find.posts + (find.last === text ? 0 : 1), last: text });
    }
  }
  const recurring = [...finds.values()]
    .filter(({ posts }) => posts >= LEAST_POSTS)
    .sort((a, b) => b.posts - a.posts)
    .slice(0, most);
  return tags.labels.map((own) => recurring.flatMap(({ label, name }) => (label === own ? name : [])));
}
