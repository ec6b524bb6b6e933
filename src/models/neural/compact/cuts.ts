import type { Document, TokenizedDocument } from "../../../core/document.ts";
import type { ModelData } from "../../../core/model/model.ts";
import { HashtagSplitter, isHashtag } from "../../../core/text/hashtags.ts";
import { applyTokenStyle, learnTokenStyle } from "../../../core/text/token-style.ts";
import { tokenize } from "../../../core/text/tokenize.ts";
import { type Example, exampleOf } from "../network/example.ts";
import type { Cuts } from "./data.ts";

export type Cutter = (document: TokenizedDocument) => TokenizedDocument;

export function cutterOf({ tokenStyle = [], splitsHashtags, segmenter }: Cuts & Pick<ModelData, "segmenter">): Cutter {
  if (tokenStyle.length === 0 && !splitsHashtags) return (document) => document;
  const splitter = new HashtagSplitter(segmenter);
  return (document) => {
    const { text } = document;
    const split = splitsHashtags ? splitter.split(text, document.tokens) : document.tokens;
    const tokens = applyTokenStyle(tokenStyle, text, split);
    return tokens === document.tokens ? document : { ...document, tokens };
  };
}

/** Whether more of a corpus's entities start inside a hashtag than at its sign. */
function labelsInsideHashtags(documents: readonly TokenizedDocument[]): boolean {
  let lead = 0;
  for (const { text, entities = [] } of documents) {
    if (entities.length === 0 || !text.includes("#")) continue;
    let next = 0;
    for (const tag of tokenize(text).filter((token) => isHashtag(text, token))) {
      for (; entities[next]?.start < tag.end; next++) {
        if (entities[next].start >= tag.start) lead += entities[next].start > tag.start ? 1 : -1;
      }
    }
  }
  return lead > 0;
}

/** The cuts that make raw text look like a corpus, whose tokens no entity cuts. */
export function learnCuts(documents: readonly TokenizedDocument[]): Cuts {
  return { tokenStyle: learnTokenStyle(documents), splitsHashtags: labelsInsideHashtags(documents) };
}

/** `learnCuts` for posts as they were read. */
export const cutsOf = (posts: readonly Document[]): Cuts => learnCuts(posts.map((post) => exampleOf(post).document));

export const exampleIn = (post: Document, cut: Cutter): Example =>
  exampleOf(cut({ ...post, tokens: post.tokens ?? tokenize(post.text) }));
