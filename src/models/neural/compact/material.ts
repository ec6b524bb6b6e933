// The posts that training from a base reads: the user's, labelled by her or by a list (listed.ts), and others that
// serve as counter-examples once their lookalikes are marked (lookalikes.ts).
import type { Document, TokenizedDocument } from "../../../core/document.ts";
import { groupBy } from "../../../core/util/groups.ts";
import { type Random, shuffle } from "../../../core/util/random.ts";
import { labelsHandles } from "./adapt.ts";
import type { CompactData } from "./data.ts";
import { labelByList } from "./listed.ts";
import { coveredTypes, discountCommonWords, type Lookalike, markLookalikes } from "./lookalikes.ts";
import { Resemblance } from "./resemblance.ts";
import {
  exampleFrom,
  holdsName,
  isName,
  NO_TYPE,
  type Post,
  type Reader,
  type Segment,
  segmentsOf,
} from "./segments.ts";
import { WordTable } from "./word-table.ts";

/** The most of the user's unlabelled posts that are searched for listed names, and that are read besides. */
const [MOST_SEARCHED, MOST_UNLABELLED] = [200_000, 10_000];
/** A short run has no time for more of the background than this. */
const [LEAST_BACKGROUND, BACKGROUND_FOR_A_POST] = [2500, 60];
/** One in this many of the other posts is never learnt from. */
const RESERVED = 5;
/**
 * How generously lookalikes are set aside. Labelled posts show where a type ends. A list does not, so there only the
 * counter-examples can.
 */
const MARGIN = { labelled: 1.5, listed: 1 };
/** Whole posts with a larger share of their tokens in spans are chunked, rather than searched for names. */
const [DENSE, WHOLE_POST] = [0.6, 8];
/** The base knows a type if it finds this share of the names, under types that the corpus labels throughout. */
const FAMILIAR = 0.3;

export interface Sources {
  base: CompactData;
  /** The new types are to stand beside the base's. */
  extending: boolean;
  reader: Reader;
  documents: readonly Document[];
  dev: readonly Document[];
  /** The user's other posts, and the package's. */
  unlabelled: readonly Document[];
  background: readonly string[];
  names?: Record<string, string[]>;
}

export interface Material {
  /** With labels. */
  posts: Post[];
  dev: Post[];
  /** Counter-examples to learn from, and to hold out. */
  others: Post[];
  reserved: Post[];
  /** Those of `reserved` that came with the package. */
  unrelated: Post[];
  /** The user's unlabelled posts that were read, with or without listed names. */
  unlabelled: Post[];
  lookalikes: Lookalike[];
  /** Of the posts with names, the share with one of a type that the base does not know. */
  novelty: number;
  /** That is at least half. */
  isNovel: boolean;
}

function isDense(posts: readonly Post[]): boolean {
  let [tokens, inside] = [0, 0];
  for (const segment of posts.flat()) {
    tokens += segment.last - segment.first + 1;
    if (isName(segment)) inside += segment.last - segment.first + 1;
  }
  return inside > DENSE * tokens && tokens > WHOLE_POST * posts.length;
}

/** The part of the background that does not contradict the user's `gold` posts. It labels no handle, for one. */
function backgroundFor(gold: readonly Post[], texts: readonly string[]): Document[] {
  if (isDense(gold)) return [];
  const hasHandles = labelsHandles(gold.map((post) => exampleFrom(post)));
  return texts.flatMap((text) => (hasHandles && text.includes("@") ? [] : { text }));
}

function noveltyOf(posts: readonly Post[], covered: ReadonlySet<string>): number {
  const isNovel = ([, names]: [unknown, Segment[]]): boolean =>
    names.filter(({ type }) => covered.has(type)).length < FAMILIAR * names.length;
  const novel = new Map([...groupBy(posts.flat().filter(isName), ({ label }) => label)].filter(isNovel));
  const count = posts.filter((post) => post.some(({ label }) => novel.has(label))).length;
  return count / (posts.filter(holdsName).length || 1);
}

export function gather(sources: Sources, random: Random): Material {
  const { base, reader, names } = sources;
  const segmented = (documents: readonly TokenizedDocument[]): Post[] =>
    documents.map((document) => segmentsOf(document, reader.find(document)));
  const sample = (documents: readonly Document[], count: number): TokenizedDocument[] =>
    shuffle([...documents], random)
      .slice(0, count)
      .flatMap(({ text, tokens }) => reader.pieces({ text, tokens }));

  const gold = segmented(sources.documents.flatMap(reader.pieces));
  const { posts: listed, rest } = names
    ? labelByList(sample(sources.unlabelled, MOST_SEARCHED), names, reader, base.segmenter, random)
    : { posts: [], rest: sample(sources.unlabelled, MOST_UNLABELLED) };
  const posts = [...gold, ...listed];
  const unlabelled = segmented(rest.slice(0, MOST_UNLABELLED));
  const wanted = Math.max(LEAST_BACKGROUND, BACKGROUND_FOR_A_POST * posts.length);
  const packaged = new Set(segmented(sample(backgroundFor(gold, sources.background), wanted)));
  const others = shuffle([...unlabelled, ...packaged], random);

  const words = new Set(others.flat().flatMap(({ key, first, last }) => (first === last ? key : [])));
  const resemblance = new Resemblance(new WordTable(base.words, ...base.readers[0].learnt), [...words]);
  const covered = sources.extending ? new Set<string>() : coveredTypes(gold);
  const lookalikes = markLookalikes(
    posts,
    [...listed, ...others],
    resemblance,
    covered,
    names ? MARGIN.listed : MARGIN.labelled,
  );
  if (names) discountCommonWords(posts, [...listed, ...others]);
  const reserved = others.splice(0, others.length / RESERVED);
  // Many near misses are true names. Counted as mistakes, they would flatten every score.
  for (const word of names ? [] : reserved.flat()) if (word.near && word.type === NO_TYPE) word.maybe = word.near;
  const novelty = noveltyOf(posts, covered);
  return {
    posts,
    dev: segmented(sources.dev.flatMap(reader.pieces)),
    others,
    reserved,
    unrelated: reserved.filter((post) => packaged.has(post)),
    unlabelled: [...listed, ...unlabelled],
    lookalikes,
    novelty,
    isNovel: novelty >= 0.5,
  };
}
