// A pretrained transformer from the hub, fine-tuned with low-rank adapters and a linear head. The model's file holds
// only those (adapters.ts); the host merges them into the base. A post's tokens become pieces (words.ts), the pieces
// are scored (scores.ts), and each token's first piece gives its row of the lattice.
import type { Entity, TokenizedDocument } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import type { Checkpoint, FineTuning } from "../../../core/model/classifier.ts";
import { viewModel } from "../../../core/model/file.ts";
import type { Host, Model, ModelData } from "../../../core/model/model.ts";
import { applyTokenStyle, type TokenStyle } from "../../../core/text/token-style.ts";
import { Heap } from "../../../core/wasm/heap.ts";
import type { CompactData } from "../compact/data.ts";
import { CompactModel } from "../compact/model.ts";
import { Cascade, ensembleScores, type Reading } from "../network/cascade.ts";
import { Decoder, type Decoding } from "../network/decoder.ts";
import { classifierOn, scorePieces } from "./scores.ts";
import { piecesOfWord, wordsOf } from "./words.ts";

/** The head's tags are in the order of sequence/tag-set.ts. */
export interface TransformerData extends ModelData, Decoding, FineTuning {
  kind: "transformer";
  base: Checkpoint;
  tokenStyle?: TokenStyle;
  /** The confidence from which the bundled model answers a post instead (network/cascade.ts). Both must have the same labels. */
  cascadeThreshold?: number;
}

/** Pieces in a window, between the two that frame it. */
const WINDOW = 254;

export async function openTransformerModel(data: TransformerData, host: Host): Promise<Model> {
  const decoder = new Decoder(new Heap(), data);
  const { stride, tags } = decoder.lattice;
  if (data.head.bias.length !== tags.size) {
    const cause = `The head scores ${data.head.bias.length} tags, and the labels need ${tags.size}.`;
    throw new MixtagError("model", cause, "Build the model again.");
  }
  const classifier = await classifierOn(host, data.base, data);

  /** For each post, a row of `stride` scores for each token. */
  async function scoresOf(documents: readonly TokenizedDocument[], signal?: AbortSignal): Promise<Float32Array[]> {
    const posts = documents.map((document) =>
      wordsOf(document).map((word) => piecesOfWord(classifier.tokenizer, word)),
    );
    const ids = posts.map((words) => words.map((word) => word.ids));
    const logits = await scorePieces(classifier.score, ids, Math.min(WINDOW, classifier.capacity), signal);
    return posts.map((words, post) => {
      const scores = new Float32Array(words.length * stride);
      let piece = 0;
      for (const [token, { ids, first }] of words.entries()) {
        const start = (piece + first) * tags.size;
        scores.set(logits[post].subarray(start, start + tags.size), token * stride);
        piece += ids.length;
      }
      return scores;
    });
  }

  const styled = ({ text, tokens }: TokenizedDocument): TokenizedDocument => ({
    text,
    tokens: applyTokenStyle(data.tokenStyle ?? [], text, tokens),
  });
  async function find(readings: Reading[], signal?: AbortSignal): Promise<Entity[][]> {
    const documents = readings.map(({ document }) => document);
    return (await scoresOf(documents, signal)).map((scores, at) => {
      const { document, marginals } = readings[at];
      return decoder.entities(decoder.hold(marginals ? ensembleScores(scores, stride, marginals) : scores), document);
    });
  }
  const threshold = data.cascadeThreshold;
  const fast =
    threshold === undefined ? undefined : new CompactModel(viewModel<CompactData>(await host.bundledModel()));
  const cascade = new Cascade(fast, threshold);
  return {
    findAll: (documents, signal) => cascade.findAll(documents.map(styled), (unsure) => find(unsure, signal)),
    // A student learns most from the transformer, so these never come from the cascade.
    marginalsAll: async (documents) =>
      (await scoresOf(documents)).map((scores) => decoder.marginals(decoder.hold(scores), scores.length / stride)),
  };
}
