import type { Entity, TokenizedDocument } from "../../../core/document.ts";
import type { View } from "../../../core/phrases/vocabulary.ts";
import { hashString } from "../../../core/util/hash.ts";

/** One of a token's several values, with its hash. */
export interface Mark {
  name: string;
  hash: number;
}

export const markOf = (name: string): Mark => ({ name, hash: hashString(name) });

/** What one step of a recipe says about a sentence. */
export interface Layer {
  /** A value for each token. */
  tags?: (string | undefined)[];
  /** Any number of values for each token. */
  marks?: (readonly Mark[] | undefined)[];
  /** [tokens × the step's dimensions] */
  numbers?: Float32Array;
  entities?: Entity[];
}

/** A sequence to label, with the layers of the steps that have seen it, by step name. */
export interface Sentence {
  document: TokenizedDocument;
  layers: Record<string, Layer>;
}

/** How templates can read a step. */
export type Reading =
  { gives: "view"; view: View } | { gives: "tags" | "marks" } | { gives: "numbers"; dimensions: string[] };
