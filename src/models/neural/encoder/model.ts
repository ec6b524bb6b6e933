import type { TokenizedDocument } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import type { EncoderSpec } from "../../../core/model/encoder.ts";
import type { Host, Model, ModelData } from "../../../core/model/model.ts";
import { HashtagSplitter } from "../../../core/text/hashtags.ts";
import { cutterOf } from "../compact/cuts.ts";
import type { Cuts } from "../compact/data.ts";
import { encodeDocuments, encoderOn } from "./encoder.ts";
import { type DenseExample, Head, type HeadData } from "./head.ts";

/** A trained network, and the checkpoint of the frozen transformer whose vectors it reads. */
export interface EncoderData extends ModelData, Cuts {
  kind: "encoder";
  encoder: EncoderSpec;
  head: HeadData;
}

/** Posts whose vectors are held at a time. */
const ENCODED_POSTS = 1024;
/** Posts in the network at a time. */
const SCORED_POSTS = 32;

export async function openEncoderModel(data: EncoderData, host: Host): Promise<Model> {
  // Only models of version 0.1 lack their weights' hash.
  const encoder = await encoderOn(host, { ...data.encoder, shortPieces: data.encoder.sha256 === undefined });
  if (encoder.width !== data.head.network.shape.inputs) {
    const cause = `"${data.encoder.name}" is not the encoder that this model was trained on.`;
    throw new MixtagError("model", cause, "Restore that encoder, or train the model again.");
  }
  const head = new Head(data.head);
  const [cut, splitter] = [cutterOf(data), new HashtagSplitter(data.segmenter)];

  async function run<Answer>(
    documents: readonly TokenizedDocument[],
    answer: (posts: DenseExample[]) => Answer[],
    signal?: AbortSignal,
  ): Promise<Answer[]> {
    const answers: Answer[] = [];
    for (let first = 0; first < documents.length; first += ENCODED_POSTS) {
      const chunk = documents.slice(first, first + ENCODED_POSTS);
      const vectors = await encodeDocuments(encoder, chunk, splitter, { signal });
      const posts = chunk.map((document, at) => ({ document, vectors: vectors[at] }));
      for (let at = 0; at < posts.length; at += SCORED_POSTS)
        answers.push(...answer(posts.slice(at, at + SCORED_POSTS)));
    }
    return answers;
  }

  return {
    findAll: (documents, signal) => run(documents.map(cut), (posts) => head.find(posts), signal),
    marginalsAll: (documents) => run(documents, (posts) => head.marginals(posts)),
  };
}
