import { MixtagError } from "../../../core/errors.ts";
import type { EncoderSpec } from "../../../core/model/encoder.ts";
import type { Host, Model, ModelData } from "../../../core/model/model.ts";
import { HashtagSplitter } from "../../../core/text/hashtags.ts";
import { cutterOf } from "../compact/cuts.ts";
import type { CompactData, Cuts } from "../compact/data.ts";
import { CompactModel } from "../compact/model.ts";
import { Cascade, type Reading } from "../network/cascade.ts";
import { encodeDocuments, encoderOn } from "./encoder.ts";
import { type DenseExample, Head, type HeadData } from "./head.ts";

/** A trained network, and the checkpoint of the frozen transformer whose vectors it reads. */
export interface EncoderData extends ModelData, Cuts {
  kind: "encoder";
  encoder: EncoderSpec;
  head: HeadData;
  /** A compact model of the same labels, which answers the posts where its confidence reaches the threshold. */
  cascade?: { fast: CompactData; threshold: number };
}

/** Posts whose vectors are held at a time. */
const ENCODED_POSTS = 1024;
/** Posts in the network at a time. */
const SCORED_POSTS = 32;

export const cascadeOf = ({ cascade }: Pick<EncoderData, "cascade">): Cascade =>
  new Cascade(cascade && new CompactModel(cascade.fast), cascade?.threshold);

export async function openEncoderModel(data: EncoderData, host: Host): Promise<Model> {
  // Only models of version 0.1 lack their weights' hash.
  const encoder = await encoderOn(host, { ...data.encoder, shortPieces: data.encoder.sha256 === undefined });
  if (encoder.width !== data.head.network.shape.inputs) {
    const cause = `"${data.encoder.name}" is not the encoder that this model was trained on.`;
    throw new MixtagError("model", cause, "Restore that encoder, or train the model again.");
  }
  const [head, cascade] = [new Head(data.head), cascadeOf(data)];
  const [cut, splitter] = [cutterOf(data), new HashtagSplitter(data.segmenter)];

  async function run<Answer>(
    readings: readonly Reading[],
    answer: (posts: DenseExample[]) => Answer[],
    signal?: AbortSignal,
  ): Promise<Answer[]> {
    const answers: Answer[] = [];
    for (let first = 0; first < readings.length; first += ENCODED_POSTS) {
      const chunk = readings.slice(first, first + ENCODED_POSTS);
      const documents = chunk.map(({ document }) => document);
      const vectors = await encodeDocuments(encoder, documents, splitter, { signal });
      const posts = chunk.map((reading, at) => ({ ...reading, vectors: vectors[at] }));
      for (let at = 0; at < posts.length; at += SCORED_POSTS)
        answers.push(...answer(posts.slice(at, at + SCORED_POSTS)));
    }
    return answers;
  }

  return {
    findAll: (documents, signal) =>
      cascade.findAll(documents.map(cut), (unsure) => run(unsure, (posts) => head.find(posts), signal)),
    marginalsAll: (documents) =>
      cascade.marginalsAll(documents, (unsure) => run(unsure, (posts) => head.marginals(posts))),
  };
}
