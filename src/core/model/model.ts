// What the rest of mixtag knows of any model. `ModelData` is what a file holds (file.ts), and `Model` is that data made
// ready to run. A `Host` lends it what differs by platform, such as the transformers of encoder.ts and classifier.ts.

import type { Entity, Link, TokenizedDocument } from "../document.ts";
import type { NameListData } from "../phrases/phrase-index.ts";
import type { SegmenterData } from "../text/segmenter.ts";
import type { TokenStyle } from "../text/token-style.ts";
import type { ThreadPool } from "../wasm/thread-pool.ts";
import type { ClassifierOpener } from "./classifier.ts";
import type { EncoderOpener } from "./encoder.ts";

/** The names of a user's gazetteer that have ids, aliases or positions. */
export interface ListedLinks {
  things: (Partial<Link> & { name: string; label: string; aliases?: string[] })[];
  fuzzy: boolean;
}

/** For a message: `a linear model`, `an encoder model`. */
export const modelOfKind = (kind: string): string => `${/^[aeiou]/.test(kind) ? "an" : "a"} ${kind} model`;

/** What every model stores: JSON whose leaves may also be typed arrays. Each kind adds its own fields. */
export interface ModelData {
  kind: string;
  labels: string[];
  /** Labels every token (parts of speech, languages) rather than finding spans. */
  plain?: boolean;
  /** Never takes a handle, a URL or `RT` for an entity, and finds names inside hashtags. */
  social?: boolean;
  /** How it cuts the tokenizer's tokens further. */
  tokenStyle?: TokenStyle;
  /** Word frequencies with which to split hashtags that are written in one case. */
  segmenter?: SegmenterData;
  /** A user's names to find, and names never to give. */
  gazetteer?: NameListData;
  ignore?: NameListData;
  listedLinks?: ListedLinks;
  /** A typing model that gives the types of the spans that this one finds. */
  retype?: ModelData;
  /** Its score on the development posts, where no step of a recipe holds one. */
  devF1?: number;
  /** The recipe that it was trained from. */
  recipe: { name: string };
  /** Hashes of its labelled training posts, with which scoring finds overlap: see ../text/fingerprint.ts. */
  fingerprints: Float64Array;
}

/** A model ready to run. Either method gives entities in order, each with its score. */
export interface Model {
  /** Absent in a model that can only answer asynchronously. */
  find?(document: TokenizedDocument): Entity[];
  /** For a model that works on batches, one of which may take minutes. */
  findAll?(documents: readonly TokenizedDocument[], signal?: AbortSignal): Promise<Entity[][]>;
  /** The probability of each tag at each token: tokens × tags, in the order of sequence/tag-set.ts. */
  marginals?(document: TokenizedDocument): Float32Array;
  /** For each post, the probability of each tag at each token. */
  marginalsAll?(documents: readonly TokenizedDocument[]): Promise<Float32Array[]>;
  /** The tags that its helper taggers, such as one for languages, give each token, by the helper's name. */
  columns?(document: TokenizedDocument): Record<string, string[]>;
}

/** A model together with its stored data. A `Tagger` is one. */
export interface OpenModel {
  readonly data: ModelData;
  readonly model: Model;
}

/** What the core asks of the platform under it. Node supplies all of it; a browser needs none of it to tag. */
export interface Host {
  /** The bundled model's bytes. */
  bundledModel(): Promise<Uint8Array>;
  /** The link table's bytes, which Node can give at once. */
  linkTable: { read(): Uint8Array } | { fetch(): Promise<Uint8Array> };
  /** Varied posts, which training reads as counter-examples. */
  background?(): Promise<string[]>;
  /** The threads for one training run. */
  pool(threads?: number): Promise<ThreadPool>;
  /** A frozen transformer. */
  encoder?: EncoderOpener;
  /** A fine-tuned transformer. */
  classifier?: ClassifierOpener;
}
