import type { TokenizedDocument } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import type { Encoder, EncoderOpener, EncoderSpec } from "../../../core/model/encoder.ts";
import type { Host, Model, ModelData } from "../../../core/model/model.ts";
import { applyTokenStyle, type TokenStyle } from "../../../core/text/token-style.ts";
import { encodeDocuments } from "./encoder.ts";
import { type DenseExample, Head, type HeadData } from "./head.ts";

/** A trained network, and the checkpoint of the frozen transformer whose vectors it reads. */
export interface EncoderData extends ModelData {
  kind: "encoder";
  encoder: EncoderSpec;
  head: HeadData;
  tokenStyle?: TokenStyle;
}

/** Posts whose vectors are held at a time. */
const ENCODED_POSTS = 1024;
/** Posts in the network at a time. */
const SCORED_POSTS = 32;

export function encoderOn(host: Host, ...request: Parameters<EncoderOpener>): Promise<Encoder> {
  if (host.encoder) return host.encoder(...request);
  throw new MixtagError(
    "model",
    "Encoder models run only in Node.",
    "Turn it into a compact model with `mixtag distill`.",
  );
}

export async function openEncoderModel(data: EncoderData, host: Host): Promise<Model> {
  // Only models of version 0.1 lack their weights' hash.
  const encoder = await encoderOn(host, { ...data.encoder, shortPieces: data.encoder.sha256 === undefined });
  if (encoder.width !== data.head.network.shape.inputs) {
    const cause = `"${data.encoder.name}" is not the encoder that this model was trained on.`;
    throw new MixtagError("model", cause, "Restore that encoder, or train the model again.");
  }
  const head = new Head(data.head);

  async function run<Answer>(
    documents: readonly TokenizedDocument[],
    answer: (posts: DenseExample[]) => Answer[],
  ): Promise<Answer[]> {
    const answers: Answer[] = [];
    for (let first = 0; first < documents.length; first += ENCODED_POSTS) {
      const chunk = documents.slice(first, first + ENCODED_POSTS);
      const vectors = await encodeDocuments(encoder, chunk);
      const posts = chunk.map((document, at) => ({ document, vectors: vectors[at] }));
      for (let at = 0; at < posts.length; at += SCORED_POSTS)
        answers.push(...answer(posts.slice(at, at + SCORED_POSTS)));
    }
    return answers;
  }

  const styled = ({ text, tokens }: TokenizedDocument): TokenizedDocument => ({
    text,
    tokens: applyTokenStyle(data.tokenStyle ?? [], text, tokens),
  });
  return {
    findAll: (documents) => run(documents.map(styled), (posts) => head.find(posts)),
    marginalsAll: (documents) => run(documents, (posts) => head.marginals(posts)),
  };
}
