// What a tagger or a transformer makes of a mention. Either reads the post with the mention spelt out as plain words, so
// that handles and hashtags are read as the names that they hold.

import type { TokenizedDocument } from "../../core/document.ts";
import type { EncodeControl, Encoder } from "../../core/model/encoder.ts";
import { HashtagSplitter } from "../../core/text/hashtags.ts";
import { tokenize } from "../../core/text/tokenize.ts";
import { piecesOf } from "../../vectors/vocabulary.ts";
import type { CompactData } from "../neural/compact/data.ts";
import { CompactModel } from "../neural/compact/model.ts";
import { encodeDocuments } from "../neural/encoder/encoder.ts";
import type { Mention } from "./mentions.ts";

/** The probability of no type, and of each of a tagger's own, over a mention's words. */
export type TypeProbabilities = (mention: Mention) => number[];

/** Tokens on each side that are read. */
const WINDOW = 30;
/** Mentions whose posts' vectors are held at a time. */
const ENCODED_MENTIONS = 1024;

/** The words around a mention and its own, and the indices of the latter. */
function speltOut(mention: Mention, splitter: HashtagSplitter): TokenizedDocument & { own: number[] } {
  const { post, text: name, start, end, first, last } = mention;
  const before = post.text.slice(post.tokens[first - WINDOW]?.start ?? 0, start).replace(/[#@]$/, "");
  const spelt = piecesOf(name, splitter).join(" ") || name;
  const text = `${before} ${spelt} ${post.text.slice(end, post.tokens[last + WINDOW]?.end)}`;
  const tokens = splitter.split(text, tokenize(text));
  const isOwn = (token: number): boolean =>
    tokens[token].start > before.length && tokens[token].start <= before.length + spelt.length;
  return { text, tokens, own: [...tokens.keys()].filter(isOwn) };
}

export function typeProbabilitiesOf(data: CompactData): TypeProbabilities {
  const model = new CompactModel(data);
  const splitter = new HashtagSplitter(data.segmenter);
  return (mention) => {
    const { own, ...post } = speltOut(mention, splitter);
    const shares = new Array<number>(data.labels.length + 1).fill(0);
    if (own.length === 0) return shares;
    // The tags are O, and then B and I of each type.
    const tags = 2 * data.labels.length + 1;
    const marginals = model.marginals(post);
    for (const token of own) {
      for (let tag = 0; tag < tags; tag++) shares[(tag + 1) >> 1] += marginals[token * tags + tag] / own.length;
    }
    return shares;
  };
}

/** Gives each mention its `encoded`: the mean of the transformer's vectors for its words. */
export async function encodeMentions(
  encoder: Encoder,
  mentions: readonly Mention[],
  splitter: HashtagSplitter,
  { onProgress, ...control }: EncodeControl = {},
): Promise<void> {
  const { width } = encoder;
  for (let done = 0; done < mentions.length; done += ENCODED_MENTIONS) {
    onProgress?.({ task: "encoding mentions", done, total: mentions.length });
    const posts = mentions.slice(done, done + ENCODED_MENTIONS).map((mention) => speltOut(mention, splitter));
    const vectors = await encodeDocuments(encoder, posts, splitter, control);
    for (const [post, { own }] of posts.entries()) {
      mentions[done + post].encoded = new Float32Array(width).map(
        (_, column) => own.reduce((sum, token) => sum + vectors[post][token * width + column], 0) / (own.length || 1),
      );
    }
  }
}
