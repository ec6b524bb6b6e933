import { type Matrix, zeros } from "../classify/matrix.ts";
import { applyScaling, type Scaling } from "../classify/scaling.ts";
import type { CompactData } from "../compact/data.ts";
import type { Span } from "../corpus/document.ts";
import type { TokenizedDocument } from "../model/model.ts";
import type { PipelineData } from "../pipeline/pipeline.ts";
import { HashtagSplitter } from "../text/hashtags.ts";
import type { SegmenterData } from "../text/segmenter.ts";
import { openVectors, type StoredVectors } from "../vectors/stored.ts";
import { FEATURE_TABLE, type FeatureName, type Knowledge } from "./features.ts";
import { type Mention, MentionReader } from "./mentions.ts";
import { type Opinion, opinionOf } from "./opinion.ts";

/** What a model takes from outside its corpus. */
export interface Borrowed {
  features: readonly FeatureName[];
  vectors?: StoredVectors;
  split: boolean;
  segmenter?: SegmenterData;
  partOfSpeech?: PipelineData;
  /** The bundled model, unless `vectors` already holds it. */
  tagger?: CompactData;
}

/** The bundled model, if any feature reads it. */
export function bundledIn({ vectors, tagger }: Pick<Borrowed, "vectors" | "tagger">): CompactData | undefined {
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
    readonly borrowed: Borrowed,
    private readonly reader: MentionReader,
    private readonly opinion?: Opinion,
  ) {}

  static async open(borrowed: Borrowed): Promise<MentionEncoder> {
    const { vectors, split, segmenter, partOfSpeech } = borrowed;
    const helper = partOfSpeech && (await (await import("../pipeline/pipeline.ts")).Pipeline.open(partOfSpeech));
    const splitter = split ? new HashtagSplitter(segmenter) : undefined;
    const reader = new MentionReader(vectors && (await openVectors(vectors)), splitter, helper);
    const tagger = borrowed.features.includes("tagger") ? bundledIn(borrowed) : undefined;
    return new MentionEncoder(borrowed, reader, tagger && opinionOf(tagger));
  }

  mentions(document: TokenizedDocument, spans: readonly Span[]): Mention[] {
    return this.reader.read(document, spans);
  }

  /** The values of each feature. */
  describe(mention: Mention, centroids: readonly Float32Array[]): ArrayLike<number>[] {
    const { features, partOfSpeech } = this.borrowed;
    const knowledge: Knowledge = {
      partsOfSpeech: partOfSpeech?.labels ?? [],
      centroids,
      sum: this.reader.sum,
      opinion: this.opinion,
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
