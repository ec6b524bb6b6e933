import { HashtagSplitter } from "../../core/text/hashtags.ts";
import { tokenize } from "../../core/text/tokenize.ts";
import { piecesOf } from "../../vectors/vocabulary.ts";
import type { CompactData } from "../neural/compact/data.ts";
import { CompactModel } from "../neural/compact/model.ts";
import type { Mention } from "./mentions.ts";

/** The probability of no type, and of each of a tagger's own, over a mention's words. */
export type TypeProbabilities = (mention: Mention) => number[];

/** Tokens on each side that the tagger reads. */
const WINDOW = 30;

/** The tagger reads the post with the mention spelt out as plain words, so that handles get probabilities too. */
export function typeProbabilitiesOf(data: CompactData): TypeProbabilities {
  const model = new CompactModel(data);
  const splitter = new HashtagSplitter(data.segmenter);
  return ({ post, text: name, start, end, first, last }) => {
    const before = post.text.slice(post.tokens[first - WINDOW]?.start ?? 0, start).replace(/[#@]$/, "");
    const spelt = piecesOf(name, splitter).join(" ") || name;
    const text = `${before} ${spelt} ${post.text.slice(end, post.tokens[last + WINDOW]?.end)}`;
    const tokens = splitter.split(text, tokenize(text));
    const isOwn = (token: number): boolean =>
      tokens[token].start > before.length && tokens[token].start <= before.length + spelt.length;
    const own = [...tokens.keys()].filter(isOwn);
    const shares = new Array<number>(data.labels.length + 1).fill(0);
    if (own.length === 0) return shares;
    // The tags are O, and then B and I of each type.
    const tags = 2 * data.labels.length + 1;
    const marginals = model.marginals({ text, tokens });
    for (const token of own) {
      for (let tag = 0; tag < tags; tag++) shares[(tag + 1) >> 1] += marginals[token * tags + tag] / own.length;
    }
    return shares;
  };
}
