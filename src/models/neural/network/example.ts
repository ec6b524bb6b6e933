import type { Document, TokenizedDocument } from "../../../core/document.ts";
import type { Control } from "../../../core/options.ts";
import { alignEntities } from "../../../core/text/align.ts";
import type { ThreadPool } from "../../../core/wasm/thread-pool.ts";
import type { NetworkOptions } from "./options.ts";

/** A post to learn from. Its targets are `soft` if given, or else its entities, of the types it was `labelled` for. */
export interface Example {
  document: TokenizedDocument;
  /** A teacher's probabilities, tokens × tags, on any scale. */
  soft?: Float32Array | Uint8Array;
  /** Tokens that may have any tag, since nobody has labelled them. */
  unlabelled?: readonly number[];
  weight?: number;
}

/** A teacher's likeliest tag for each of a post's tokens. */
export function likeliestTags(soft: Float32Array | Uint8Array, tokens: number): Int32Array {
  const size = soft.length / tokens;
  const path = new Int32Array(tokens);
  for (let token = 0; token < tokens; token++)
    for (let tag = 1; tag < size; tag++)
      if (soft[token * size + tag] > soft[token * size + path[token]]) path[token] = tag;
  return path;
}

/** Tokenizes a labelled post so that no entity cuts a token. */
export function exampleOf(document: Document): Example {
  return { document: { ...document, tokens: alignEntities(document).tokens } };
}

export interface Job<Kind extends Example = Example> {
  labels: string[];
  /** Labels every token, rather than finding spans. */
  plain?: boolean;
  /** A function may give fresh copies for each pass. */
  examples: readonly Kind[] | ((pass: number) => readonly Kind[]);
  /** Labelled posts on which to choose the bias against O and to calibrate scores. */
  dev?: readonly Kind[];
  options?: NetworkOptions;
  pool: ThreadPool;
  control?: Control;
}

export function examplesOf<Kind extends Example>({ examples }: Job<Kind>, pass: number): readonly Kind[] {
  return typeof examples === "function" ? examples(pass) : examples;
}

export function tokenCount(examples: readonly Example[]): number {
  return examples.reduce((total, { document }) => total + document.tokens.length, 0);
}

/** Runs of examples with about `tokens` tokens each. */
export function* inBatches<Kind extends Example>(examples: readonly Kind[], tokens: number): Generator<Kind[]> {
  for (let next = 0; next < examples.length; ) {
    const first = next;
    for (let held = 0; held < tokens && next < examples.length; next++)
      held += examples[next].document.tokens.length || 1;
    yield examples.slice(first, next);
  }
}
