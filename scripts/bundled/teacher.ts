// A teacher is the encoder recipe's network, given the lexicon's inputs beside the transformer's vectors.
import { keyOf } from "../../src/compact/keys.ts";
import type { Entity } from "../../src/corpus/document.ts";
import { CERTAIN } from "../../src/distill/lessons.ts";
import { type Encoder, type EncoderSpec, encodeDocuments } from "../../src/encoder/encoder.ts";
import type { TokenizedDocument } from "../../src/model/model.ts";
import { type DenseExample, Head, type HeadData, trainHead } from "../../src/neural/head.ts";
import type { NetworkOptions } from "../../src/neural/options.ts";
import { openEncoder } from "../../src/node/encoder/open.ts";
import { batches } from "../../src/util/batches.ts";
import { hashString } from "../../src/util/hash.ts";
import { soloTeam } from "../../src/wasm/team.ts";
import { lexicon, MULTILINGUAL_ENCODER } from "./knowledge.ts";
import { required } from "./work.ts";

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

  train(
    labels: string[],
    examples: (pass: number) => DenseExample[],
    dev: DenseExample[],
    options: NetworkOptions,
  ): Promise<HeadData> {
    const dimensions = this.encoder.width + lexicon.dimensions;
    return trainHead({ labels, examples, dev, dimensions, options, team: soloTeam() });
  }

  async find(teacher: HeadData, posts: readonly TokenizedDocument[]): Promise<Entity[][]> {
    const head = new Head(teacher);
    const found: Entity[][] = [];
    for await (const batch of batches(await this.examples(posts), 32)) {
      found.push(
        ...head.find(
          batch.map(({ document }) => document),
          batch.map(({ vectors }) => vectors),
        ),
      );
    }
    return found;
  }

  /** The teacher's probabilities, laid out for `splitLesson`. */
  async teach(teacher: HeadData, posts: readonly TokenizedDocument[]): Promise<Uint8Array> {
    const head = new Head(teacher);
    const lesson: number[] = [];
    for await (const batch of batches(await this.examples(posts), 32)) {
      for (const marginals of head.marginals(batch.map(({ vectors }) => vectors))) {
        for (const probability of marginals) lesson.push(Math.round(CERTAIN * probability));
      }
    }
    return Uint8Array.from(lesson);
  }
}
