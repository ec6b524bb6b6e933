// What a transformer makes of a mention. It reads each post once, with hashtags and handles spelt out as plain words,
// so that it sees the names that they hold.

import { firstEndingAfter, type TokenizedDocument } from "../../core/document.ts";
import type { EncodeControl, Encoder } from "../../core/model/encoder.ts";
import { type HashtagSplitter, isHashtag } from "../../core/text/hashtags.ts";
import { kindOf } from "../../core/text/words.ts";
import { batches } from "../../core/util/batches.ts";
import { groupBy } from "../../core/util/groups.ts";
import { encodeDocuments } from "../neural/encoder/encoder.ts";
import type { Mention } from "./mentions.ts";

/** Posts whose vectors are held at a time. */
const ENCODED_POSTS = 128;

function speltOut({ text, tokens }: TokenizedDocument, splitter: HashtagSplitter): TokenizedDocument {
  const words = tokens.flatMap((token) =>
    isHashtag(text, token) || kindOf(text.slice(token.start, token.end)) === "handle"
      ? splitter.wordsAfterSign(text, token)
      : token,
  );
  return { text, tokens: words };
}

/** Gives each mention its `encoded`: the mean of the transformer's vectors for the words that it touches. */
export async function encodeMentions(
  encoder: Encoder,
  mentions: readonly Mention[],
  splitter: HashtagSplitter,
  { onProgress, ...control }: EncodeControl = {},
): Promise<void> {
  const { width } = encoder;
  const byPost = groupBy(mentions, ({ post }) => post);
  let done = 0;
  for await (const batch of batches(byPost, ENCODED_POSTS)) {
    onProgress?.({ task: "encoding posts", done, total: byPost.size });
    const posts = batch.map(([post]) => speltOut(post, splitter));
    const vectors = await encodeDocuments(encoder, posts, splitter, control);
    for (const [at, { tokens }] of posts.entries()) {
      for (const mention of batch[at][1]) {
        const first = firstEndingAfter(tokens, mention.start);
        const sums = new Float32Array(width);
        let word = first;
        for (; tokens[word]?.start < mention.end; word++) {
          for (let column = 0; column < width; column++) sums[column] += vectors[at][word * width + column];
        }
        mention.encoded = sums.map((sum) => sum / (word - first || 1));
      }
    }
    done += batch.length;
  }
}
