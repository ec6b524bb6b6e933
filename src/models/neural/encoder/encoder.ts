import type { TokenizedDocument } from "../../../core/document.ts";
import type { EncodeControl, Encoder } from "../../../core/model/encoder.ts";
import { HashtagSplitter } from "../../../core/text/hashtags.ts";
import { fold, kindOf } from "../../../core/text/words.ts";

const splitter = new HashtagSplitter();

/** What the transformer reads for one token: a link is one plain word, and `#PrayForParis` is four. */
export function wordsOfToken(token: string): string[] {
  const word = fold(token);
  if (kindOf(word) === "url") return ["http"];
  return splitter.split(word, [{ start: 0, end: word.length }]).map(({ start, end }) => word.slice(start, end));
}

/** For each document, [tokens × width] values: the mean over the words that each token stands for. */
export async function encodeDocuments(
  encoder: Encoder,
  documents: readonly TokenizedDocument[],
  control?: EncodeControl,
): Promise<Int8Array[]> {
  const { width } = encoder;
  const posts = documents.map(({ text, tokens }) =>
    tokens.map(({ start, end }) => wordsOfToken(text.slice(start, end))),
  );
  const encoded = await encoder.encode(
    posts.map((tokens) => tokens.flat()),
    control,
  );
  return posts.map((tokens, post) => {
    const words = encoded[post];
    if (words.length === tokens.length * width) return words;
    const pooled = new Int8Array(tokens.length * width);
    let first = 0;
    for (const [token, { length }] of tokens.entries()) {
      for (let column = 0; column < width; column++) {
        let sum = 0;
        for (let word = first; word < first + length; word++) sum += words[word * width + column];
        pooled[token * width + column] = Math.round(sum / length);
      }
      first += length;
    }
    return pooled;
  });
}
