import type { TokenizedDocument } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import type { EncodeControl, Encoder, EncoderOpener } from "../../../core/model/encoder.ts";
import type { Host } from "../../../core/model/model.ts";
import type { HashtagSplitter } from "../../../core/text/hashtags.ts";
import { fold, kindOf } from "../../../core/text/words.ts";

export function encoderOn(host: Host, ...request: Parameters<EncoderOpener>): Promise<Encoder> {
  if (host.encoder) return host.encoder(...request);
  throw new MixtagError(
    "model",
    "Encoder models run only in Node.",
    "Turn it into a compact model with `mixtag distill`.",
  );
}

/** What the transformer reads for one token: a link is one plain word, and `#PrayForParis` is four. */
export function wordsOfToken(token: string, splitter: HashtagSplitter): string[] {
  const word = fold(token);
  if (kindOf(word) === "url") return ["http"];
  return splitter.split(word, [{ start: 0, end: word.length }]).map(({ start, end }) => word.slice(start, end));
}

/**
 * For each document, [tokens × width] values: the mean over the words that each token stands for. A tag's score is its
 * highest among them, since one name is enough to make a hashtag a name.
 */
export async function encodeDocuments(
  encoder: Encoder,
  documents: readonly TokenizedDocument[],
  splitter: HashtagSplitter,
  control?: EncodeControl,
): Promise<Int8Array[]> {
  const { width, tags } = encoder;
  const posts = documents.map(({ text, tokens }) =>
    tokens.map(({ start, end }) => wordsOfToken(text.slice(start, end), splitter)),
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
        let highest = -128;
        for (let word = first; word < first + length; word++) {
          sum += words[word * width + column];
          highest = Math.max(highest, words[word * width + column]);
        }
        pooled[token * width + column] = column < width - tags ? Math.round(sum / length) : highest;
      }
      first += length;
    }
    return pooled;
  });
}
