import { normalise } from "../../vectors/arithmetic.ts";
import { cosinesTo } from "../../vectors/centroids.ts";
import type { Mention, WordSum } from "./mentions.ts";
import type { TypeProbabilities } from "./type-probabilities.ts";

export const THESIS_FEATURES = [
  "hashtag",
  "at",
  "title",
  "capitals",
  "pos",
  "previous-pos",
  "next-pos",
  "position",
  "cosine",
] as const;
export const FEATURES = [
  ...THESIS_FEATURES,
  "vector",
  "last-word",
  "before",
  "after",
  "context",
  "length",
  "tagger",
  "encoder",
] as const;
export type FeatureName = (typeof FEATURES)[number];

/** What features read besides the mention. */
export interface Knowledge {
  /** The helper's tags, sorted. */
  partsOfSpeech: readonly string[];
  centroids: readonly Float32Array[];
  sum: WordSum;
  typeProbabilities?: TypeProbabilities;
}

interface Feature {
  needs?: "vectors" | "steps" | "tagger" | "encoder";
  /** Always the same number of values for the same knowledge. */
  values(mention: Mention, knowledge: Knowledge): ArrayLike<number>;
}

/** Tokens on each side that make up a mention's context, which keeps long texts linear. */
const CONTEXT = 20;
const LONGEST_POST = 2000;

/** Whether the sign is in the mention or just before it: some corpora leave it out. */
function signed({ post, text, start }: Mention, sign: string): number[] {
  return [+(text.includes(sign) || post.text[start - 1] === sign)];
}

/** As in the thesis, tags are numbered: 0 is no word, and one past the last tag is "mixed". */
function tagNumber(tags: readonly string[], { partsOfSpeech }: Knowledge): number[] {
  if (tags.length === 0) return [0];
  return [tags.every((tag) => tag === tags[0]) ? partsOfSpeech.indexOf(tags[0]) + 1 : partsOfSpeech.length + 1];
}

function tagsBetween({ post }: Mention, from: number, to: number): string[] {
  return post.partsOfSpeech.slice(Math.max(from, 0), to + 1);
}

function wordsBetween({ post }: Mention, from: number, to: number): string[] {
  const words: string[] = [];
  for (let token = Math.max(from, 0); token <= Math.min(to, post.tokens.length - 1); token++)
    words.push(...post.wordsAt(token));
  return words;
}

/** The place of its first word, from 1, over the number of words; both by counting spaces, as the thesis does. */
function position({ post, start }: Mention): number[] {
  const from = Math.max(0, start - LONGEST_POST);
  const spaces = (end: number): number => post.text.slice(from, end).split(" ").length;
  return [spaces(start) / spaces(start + LONGEST_POST)];
}

/** The direction of some words' vectors. */
function direction(words: (mention: Mention) => string[]): Feature {
  return { needs: "vectors", values: (mention, { sum }) => normalise(sum(words(mention))) };
}

export const FEATURE_TABLE: Record<FeatureName, Feature> = {
  hashtag: { values: (mention) => signed(mention, "#") },
  at: { values: (mention) => signed(mention, "@") },
  // Python's `istitle` and `isupper`.
  title: {
    values: ({ text }) => [
      +(/\p{Lu}/u.test(text) && !/[\p{Lu}\p{Ll}]\p{Lu}|(?<![\p{Lu}\p{Ll}\p{M}])\p{Ll}/u.test(text)),
    ],
  },
  capitals: { values: ({ text }) => [+(/\p{Lu}/u.test(text) && !/\p{Ll}/u.test(text))] },
  pos: { needs: "steps", values: (m, knowledge) => tagNumber(tagsBetween(m, m.first, m.last), knowledge) },
  "previous-pos": {
    needs: "steps",
    values: (m, knowledge) => tagNumber(tagsBetween(m, m.first - 1, m.first - 1), knowledge),
  },
  "next-pos": {
    needs: "steps",
    values: (m, knowledge) => tagNumber(tagsBetween(m, m.last + 1, m.last + 1), knowledge),
  },
  position: { values: position },
  cosine: { needs: "vectors", values: ({ vector }, { centroids }) => cosinesTo(centroids, vector) },
  vector: { needs: "vectors", values: ({ vector }) => normalise(vector.slice()) },
  "last-word": direction(({ words }) => words.slice(-1)),
  before: direction((m) => wordsBetween(m, m.first - 2, m.first - 1)),
  after: direction((m) => wordsBetween(m, m.last + 1, m.last + 2)),
  context: direction((m) => [
    ...wordsBetween(m, m.first - CONTEXT, m.first - 1),
    ...wordsBetween(m, m.last + 1, m.last + CONTEXT),
  ]),
  length: { values: ({ words, text }) => [Math.log1p(words.length), Math.log1p(text.length)] },
  tagger: {
    needs: "tagger",
    values: (mention, { typeProbabilities }) =>
      (typeProbabilities as TypeProbabilities)(mention).flatMap((share) => [share, Math.log(share + 1e-4)]),
  },
  encoder: { needs: "encoder", values: ({ encoded }) => encoded as Float32Array },
};
