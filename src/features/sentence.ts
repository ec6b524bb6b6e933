import type { Entity } from "../corpus/document.ts";
import type { TokenizedDocument } from "../model/model.ts";
import { hashString } from "../util/hash.ts";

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

/** Turns a word, or another view's value, into a value. Undefined gives no feature. */
export type View = (value: string) => string | undefined;

/** How templates can read a step. */
export type Reading =
  { gives: "view"; view: View } | { gives: "tags" | "marks" } | { gives: "numbers"; dimensions: string[] };
