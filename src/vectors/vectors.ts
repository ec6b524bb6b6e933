// Word vectors. parse.ts streams a file's rows, select.ts keeps those wanted as a `WordVectors`, reduce.ts and
// quantise.ts make a table smaller, and write.ts saves it.

import { fold } from "../core/text/words.ts";

/** Anything that gives words vectors. */
export interface Embedding {
  readonly dimensions: number;
  get(word: string): Float32Array | undefined;
}

/** A table of word vectors, in the order of its file: commonest word first, by convention. */
export class WordVectors implements Embedding {
  private readonly rows: Map<string, number>;

  /** `values` is words × dimensions, row by row. */
  constructor(
    readonly words: readonly string[],
    readonly dimensions: number,
    readonly values: Float32Array,
  ) {
    this.rows = rowsOf(words);
  }

  /** The row of the word as written, or else folded, or else in lower case; -1 if there is none. */
  indexOf(word: string): number {
    return lookUp(this.rows, word);
  }

  /** A view of one row. */
  row(index: number): Float32Array {
    return this.values.subarray(index * this.dimensions, (index + 1) * this.dimensions);
  }

  get(word: string): Float32Array | undefined {
    const index = this.indexOf(word);
    return index < 0 ? undefined : this.row(index);
  }
}

/** The spellings under which a word is looked up, in order. A table cut down to these still finds the word. */
export function spellingsOf(word: string): string[] {
  const folded = fold(word);
  return [word, folded, folded.toLowerCase()];
}

export function lookUp(rows: ReadonlyMap<string, number>, word: string): number {
  for (const spelling of spellingsOf(word)) {
    const row = rows.get(spelling);
    if (row !== undefined) return row;
  }
  return -1;
}

export function rowsOf(words: readonly string[]): Map<string, number> {
  const rows = new Map<string, number>();
  for (let row = words.length - 1; row >= 0; row--) rows.set(words[row], row);
  return rows;
}
