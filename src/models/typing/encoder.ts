import type { Span, TokenizedDocument } from "../../core/document.ts";
import { type Matrix, zeros } from "../../core/matrix/matrix.ts";
import { applyScaling, type Scaling } from "../../core/matrix/scaling.ts";
import type { EncodeControl, Encoder, EncoderSpec } from "../../core/model/encoder.ts";
import type { Host } from "../../core/model/model.ts";
import type { Control } from "../../core/options.ts";
import { HashtagSplitter } from "../../core/text/hashtags.ts";
import type { SegmenterData } from "../../core/text/segmenter.ts";
import type { PipelineData } from "../linear/pipeline.ts";
import type { CompactData } from "../neural/compact/data.ts";
import { encoderOn } from "../neural/encoder/encoder.ts";
import { openVectors, type StoredVectors } from "../stored-vectors.ts";
import { encodeMentions } from "./encode-mentions.ts";
import { FEATURE_TABLE, type FeatureName, type Knowledge } from "./features.ts";
import { type Mention, MentionReader } from "./mentions.ts";
import { type TypeProbabilities, typeProbabilitiesOf } from "./type-probabilities.ts";

/** What a model takes from outside its corpus. */
export interface FeatureResources {
  features: readonly FeatureName[];
  vectors?: StoredVectors;
  split: boolean;
  segmenter?: SegmenterData;
  partOfSpeech?: PipelineData;
  /** The bundled model, unless `vectors` already holds it. */
  tagger?: CompactData;
  /** A transformer, and the posts that it has learnt. */
  encoder?: EncoderSpec & { fingerprints: Float64Array };
}

/** The bundled model, if any feature reads it. */
export function bundledIn({ vectors, tagger }: Pick<FeatureResources, "vectors" | "tagger">): CompactData | undefined {
  return vectors && "model" in vectors ? vectors.model : tagger;
}

/** What it learns from its corpus, before the classifier. */
export interface Fitted {
  /** One for each label. */
  centroids: Float32Array[];
  scaling: Scaling;
}

/** Turns mentions into rows of numbers. */
export class MentionEncoder {
  private constructor(
    readonly resources: FeatureResources,
    private readonly reader: MentionReader,
    private readonly typeProbabilities?: TypeProbabilities,
    private readonly transformer?: Encoder,
  ) {}

  static async open(
    resources: FeatureResources,
    host: Host,
    control?: Control & { threads?: number },
  ): Promise<MentionEncoder> {
    const { vectors, split, segmenter, partOfSpeech } = resources;
    const helper = partOfSpeech && (await (await import("../linear/pipeline.ts")).Pipeline.open(partOfSpeech));
    const splitter = split ? new HashtagSplitter(segmenter) : undefined;
    const reader = new MentionReader(vectors && (await openVectors(vectors)), splitter, helper);
    const tagger = resources.features.includes("tagger") ? bundledIn(resources) : undefined;
    const transformer = resources.encoder && (await encoderOn(host, resources.encoder, control));
    // The model is to refuse any weights but those that it was trained on.
    const encoder = resources.encoder && { ...resources.encoder, ...transformer?.checkpoint };
    return new MentionEncoder({ ...resources, encoder }, reader, tagger && typeProbabilitiesOf(tagger), transformer);
  }

  /** Has the transformer, if a feature needs one, read the mentions. This must come before their rows are asked for. */
  async prepare<Kind extends Mention>(mentions: Kind[], control?: EncodeControl): Promise<Kind[]> {
    const splitter = new HashtagSplitter(this.resources.segmenter);
    if (this.transformer) await encodeMentions(this.transformer, mentions, splitter, control);
    return mentions;
  }

  mentions(document: TokenizedDocument, spans: readonly Span[]): Mention[] {
    return this.reader.read(document, spans);
  }

  /** The values of each feature. */
  describe(mention: Mention, centroids: readonly Float32Array[]): ArrayLike<number>[] {
    const { features, partOfSpeech } = this.resources;
    const knowledge: Knowledge = {
      partsOfSpeech: partOfSpeech?.labels ?? [],
      centroids,
      sum: this.reader.sum,
      typeProbabilities: this.typeProbabilities,
    };
    return features.map((name) => FEATURE_TABLE[name].values(mention, knowledge));
  }

  /** Before scaling. */
  rawRows(mentions: readonly Mention[], centroidsFor: (index: number) => readonly Float32Array[]): Matrix {
    let matrix = zeros(0, 0);
    let at = 0;
    for (const [index, mention] of mentions.entries()) {
      const parts = this.describe(mention, centroidsFor(index));
      if (index === 0)
        matrix = zeros(
          mentions.length,
          parts.reduce((sum, { length }) => sum + length, 0),
        );
      for (const part of parts) {
        matrix.values.set(part, at);
        at += part.length;
      }
    }
    return matrix;
  }

  rows(mentions: readonly Mention[], { centroids, scaling }: Fitted): Matrix {
    return applyScaling({ ...this.rawRows(mentions, () => centroids), columns: scaling.means.length }, scaling);
  }
}
