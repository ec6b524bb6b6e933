import type { Document } from "../core/document.ts";
import { decodeTags, detectScheme, entitiesOf, type Scheme } from "../corpus/schemes.ts";

export const schemeOf = (posts: readonly Document[]): Scheme => detectScheme(posts.map(({ tags = [] }) => tags));

/** Output that never writes B looks like IOB1, and is taken for it only beside gold data that is IOB1 too. */
export function predictedScheme(posts: readonly Document[], gold: Scheme): Scheme {
  const scheme = schemeOf(posts);
  return scheme === "iob1" && gold !== "iob1" ? "iob2" : scheme;
}

/** The posts with only those entities whose tags are well formed in `scheme`. Posts without tags are unchanged. */
export function wellFormed(posts: readonly Document[], scheme: Scheme): Document[] {
  return posts.map((post) => {
    const { text, tokens, tags, plain } = post;
    if (!tokens || !tags || plain) return post;
    return { ...post, entities: entitiesOf(text, tokens, decodeTags(tags, scheme, true)) };
  });
}
