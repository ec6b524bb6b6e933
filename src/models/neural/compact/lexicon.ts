// What is known of words before any label is seen. It is only read in training: the model keeps its projection.
import { type Capitalisation, CapitalisationCounter } from "../../../core/text/capitalisation.ts";
import { tokenize } from "../../../core/text/tokenize.ts";
import { kindOf } from "../../../core/text/words.ts";
import { hashString } from "../../../core/util/hash.ts";
import { keyOf } from "./keys.ts";

export interface VectorSource {
  /** Commonest first. */
  words: readonly string[];
  dimensions: number;
  values: Float32Array;
}

export interface Knowledge {
  /** Concatenated, so that one source can cover the words that another lacks. */
  vectors?: readonly VectorSource[];
  /** Lists of names, by any title. Those of several words are also matched in each post. */
  names?: Record<string, readonly string[]>;
  /** Unlabelled posts, which show how common each word is and how it is capitalised. */
  texts?: readonly string[];
}

/** With fewer uses, a word's habits would only give away how the post at hand wrote it. */
const LEAST_USES = 3;
/** A word's part in a name: all of it, its start, or a later word. */
const ROLES = 3;
/** Inputs for how common a word is and how it is capitalised. */
const HABITS = 4;

const hashOf = (word: string): number => hashString(keyOf(word));

/** Counts, `size` for each word. */
class Tally extends Map<number, number[]> {
  constructor(readonly width: number) {
    super();
  }

  of(hash: number): number[] {
    return this.get(hash) ?? (this.set(hash, new Array(this.width).fill(0)).get(hash) as number[]);
  }
}

function rowsOf({ words }: VectorSource): Map<number, number> {
  const rows = new Map<number, number>();
  for (const [row, word] of words.entries()) {
    const hash = hashOf(word);
    if (!rows.has(hash) && tokenize(word).length === 1) rows.set(hash, row);
  }
  return rows;
}

function rolesIn(lists: readonly (readonly string[])[]): Tally {
  const roles = new Tally(ROLES * lists.length);
  for (const [list, names] of lists.entries()) {
    for (const name of names) {
      const tokens = tokenize(name);
      for (const [place, { start, end }] of tokens.entries()) {
        roles.of(hashOf(name.slice(start, end)))[ROLES * list + (tokens.length === 1 ? 0 : place === 0 ? 1 : 2)]++;
      }
    }
  }
  return roles;
}

function habitsIn(texts: Iterable<string>): Map<number, Capitalisation> {
  const counter = new CapitalisationCounter((word) =>
    /^(?:url|handle)$/.test(kindOf(word)) ? undefined : hashOf(word),
  );
  for (const text of texts) counter.add(text);
  return counter.counts;
}

export class Lexicon {
  /** Inputs for each word. */
  readonly dimensions: number;
  private readonly sources: (VectorSource & { rows: Map<number, number> })[];
  private readonly roles: Tally;
  private readonly habits: Map<number, Capitalisation>;

  constructor({ vectors = [], names = {}, texts = [] }: Knowledge) {
    this.sources = vectors.map((source) => {
      const { words, dimensions, values } = source;
      return { words, dimensions, values, rows: rowsOf(source) };
    });
    this.roles = rolesIn(Object.values(names));
    this.habits = habitsIn(texts);
    this.dimensions = vectors.reduce((total, { dimensions }) => total + dimensions + 2, this.roles.width + HABITS);
  }

  /** The hashes of the words that it knows something of, likeliest in a post first. */
  ranked(): number[] {
    // Each source guesses at a word's uses in the posts; a rank in the vectors gives one by Zipf's law.
    const uses = new Map<number, number>();
    const guess = (hash: number, count: number): unknown => uses.set(hash, (uses.get(hash) ?? 0) + count);
    for (const { rows } of this.sources) for (const [hash, row] of rows) guess(hash, 20_000 / (row + 1));
    for (const [hash, counts] of this.roles)
      guess(hash, 0.04 * Math.sqrt(counts.reduce((total, count) => total + count)));
    for (const [hash, { uses: count }] of this.habits) if (count >= LEAST_USES || uses.has(hash)) guess(hash, count);
    return [...uses].sort((a, b) => b[1] - a[1]).map(([hash]) => hash);
  }

  /** Adds `weight` times a word's inputs to `out`, from `start`. Each is of about unit size. */
  addInputs(hash: number, weight: number, out: Float32Array, start: number): void {
    let at = start;
    for (const { rows, dimensions, values } of this.sources) {
      const row = rows.get(hash);
      if (row !== undefined) {
        const first = row * dimensions;
        let squares = 1e-12;
        for (let from = first; from < first + dimensions; from++) squares += values[from] * values[from];
        const scale = weight * Math.sqrt(dimensions / squares);
        for (let column = 0; column < dimensions; column++) out[at + column] += scale * values[first + column];
        out[at + dimensions] += weight;
        out[at + dimensions + 1] += weight * (Math.log(row + 100) - 9) * 0.7;
      }
      at += dimensions + 2;
    }
    const roles = this.roles.get(hash);
    if (roles)
      for (const [role, count] of roles.entries()) if (count) out[at + role] += weight * (1 + Math.log(count) / 2);
    at += this.roles.width;

    const habits = this.habits.get(hash);
    if (!habits || habits.uses < LEAST_USES) return;
    const { uses: count, inSentence, capitalised, upper } = habits;
    const [lower, capital] = [inSentence - capitalised, capitalised - upper];
    out[at] += weight * Math.log(count) * 0.3;
    out[at + 1] += weight * Math.log((capital + 1) / (lower + 1));
    out[at + 2] += weight * Math.log((upper + 1) / (lower + capital + 1)) * 0.5;
    out[at + 3] += (weight * 4 * (capital + upper)) / (lower + capital + upper + 1);
  }
}
