// A teacher is the encoder recipe's network, given the lexicon's inputs beside the transformer's vectors.

import type { TokenizedDocument } from "../../src/core/document.ts";
import type { Encoder, EncoderSpec } from "../../src/core/model/encoder.ts";
import { batches } from "../../src/core/util/batches.ts";
import { hashString } from "../../src/core/util/hash.ts";
import { singleThreadPool } from "../../src/core/wasm/thread-pool.ts";
import { keyOf } from "../../src/models/neural/compact/keys.ts";
import { Lexicon } from "../../src/models/neural/compact/lexicon.ts";
import { CERTAIN } from "../../src/models/neural/distill/soft-targets.ts";
import { encodeDocuments } from "../../src/models/neural/encoder/encoder.ts";
import { type DenseExample, Head, type HeadData, trainHead } from "../../src/models/neural/encoder/head.ts";
import type { NetworkOptions } from "../../src/models/neural/network/options.ts";
import { openEncoder } from "../../src/node/onnx/encoder.ts";
import { knowledge, MULTILINGUAL_ENCODER } from "./knowledge.ts";
import { required } from "./work.ts";

const lexicon = new Lexicon(knowledge);

export const ENCODERS = {
  english: {
    name: required("ENGLISH_ENCODER", "the folder that scripts/export-spacy-encoder.py writes"),
    layers: [3, 7, 10],
  },
  multilingual: { name: MULTILINGUAL_ENCODER },
} satisfies Record<string, EncoderSpec>;

/** The lexicon's inputs are of about unit size; this many steps of a byte stand for 1. */
const LEXICON_UNIT = 16;

const rows = new Map<string, Int8Array>();

function lexiconRow(word: string): Int8Array {
  let row = rows.get(word);
  if (!row) {
    const inputs = new Float32Array(lexicon.dimensions);
    lexicon.addInputs(hashString(keyOf(word)), LEXICON_UNIT, inputs, 0);
    row = new Int8Array(inputs.map((value) => Math.max(-127, Math.min(127, Math.round(value)))));
    rows.set(word, row);
  }
  return row;
}

export class Classroom {
  private constructor(private readonly encoder: Encoder) {}

  static async open(spec: EncoderSpec): Promise<Classroom> {
    return new Classroom(await openEncoder(spec, { threads: 1 }));
  }

  /** Posts with a teacher's inputs. The transformer reads each post once, however many teachers use it. */
  async examples(posts: readonly TokenizedDocument[]): Promise<DenseExample[]> {
    const { width } = this.encoder;
    const stride = width + lexicon.dimensions;
    const encoded = await encodeDocuments(this.encoder, posts, { keep: true });
    return posts.map((document, post) => {
      const vectors = new Int8Array(document.tokens.length * stride);
      for (const [token, { start, end }] of document.tokens.entries()) {
        vectors.set(encoded[post].subarray(token * width, (token + 1) * width), token * stride);
        vectors.set(lexiconRow(document.text.slice(start, end)), token * stride + width);
      }
      return { document, vectors };
    });
  }

  train(labels: string[], examples: (pass: number) => DenseExample[], options: NetworkOptions): Promise<HeadData> {
    const dimensions = this.encoder.width + lexicon.dimensions;
    return trainHead({ labels, examples, dimensions, options, pool: singleThreadPool() });
  }

  /** The teachers' mean probabilities, without any bias against O, laid out for `withSoftTargets`. */
  async teach(teachers: HeadData[], posts: readonly TokenizedDocument[]): Promise<Uint8Array> {
    const heads = teachers.map((teacher) => new Head({ ...teacher, outsideBias: 0 }));
    const lesson: number[] = [];
    for await (const batch of batches(await this.examples(posts), 32)) {
      const answers = heads.map((head) => head.marginals(batch));
      for (const [post, { length }] of answers[0].entries()) {
        for (let at = 0; at < length; at++) {
          lesson.push(
            Math.round((CERTAIN * answers.reduce((sum, answer) => sum + answer[post][at], 0)) / heads.length),
          );
        }
      }
    }
    return Uint8Array.from(lesson);
  }
}
