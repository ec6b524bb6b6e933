// All that the bundled model learns from. Nothing else in the data folder is under terms that allow it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Document, TokenizedDocument } from "../../src/core/document.ts";
import { fingerprint, fingerprintsOf } from "../../src/core/text/fingerprint.ts";
import { learnSegmenter } from "../../src/core/text/segmenter.ts";
import { mostInstructiveFirst } from "../../src/models/neural/distill/select.ts";
import { tokenizerFor } from "../../src/models/neural/distill/student.ts";
import { readCorpus } from "../../src/node/io/corpus.ts";
import { modelLabelled, type Split } from "../model-labelled.ts";
import { asBundled, withSignsJoined } from "./conventions.ts";
import { DATA, once } from "./work.ts";

export const LABELS = ["LOCATION", "ORGANIZATION", "PERSON", "PRODUCT", "WORK"];

/** How many tokens of each source a teacher reads. */
const TOKEN_BUDGETS = {
  "en-semeval": 280_000,
  "en-tweeteval": 130_000,
  "en-crisislex": 80_000,
  "en-reddit": 70_000,
  "en-emoji": 40_000,
  "hi-en": 230_000,
  "es-en": 120_000,
  es: 100_000,
  "bn-en": 120_000,
  hiner: 110_000,
  "multi-crisislex": 30_000,
};
export type Origin = keyof typeof TOKEN_BUDGETS;
export const ORIGINS = Object.keys(TOKEN_BUDGETS) as Origin[];

const linesOf = (...path: string[]): string[] =>
  readFileSync(join(DATA, ...path), "utf8")
    .split("\n")
    .filter(Boolean);

const LISTS = ["buildings", "cities", "companynames", "movies", "music_artists", "persons", "sportsteams", "tvshows"];
export const names = Object.fromEntries(LISTS.map((list) => [list, linesOf("lexicons/wikidata", `${list}.txt`)]));

// Of HiNER only the words are read.
const hinerSentences = (await readCorpus(join(DATA, "hiner/train.conll"))).map(({ text }) => text);
export const textsOf = (origin: Origin): string[] =>
  origin === "hiner" ? hinerSentences : linesOf("unlabelled", `${origin}.txt`);
export const allTexts = ORIGINS.flatMap(textsOf);

export const segmenter = await once("segmenter", () => learnSegmenter(allTexts, Object.values(names).flat()));
const read = tokenizerFor({ social: true, segmenter });

/** A post cut as the bundled model cuts it. */
const prepared = (post: Document): TokenizedDocument => ({ ...read(post), fields: post.fields });

const own = await modelLabelled(DATA);

export async function labelledPosts(split: Split): Promise<TokenizedDocument[]> {
  const wnut = await readCorpus(join(DATA, "wnut17", split === "train" ? "wnut17train.conll" : "emerging.dev.conll"));
  const btc = (await readCorpus(join(DATA, `btc/btc.${split}`)))
    .map((post) => ({
      ...asBundled(withSignsJoined(post)),
      fields: { origin: "btc" },
      labelled: ["LOCATION", "ORGANIZATION", "PERSON"],
    }))
    .filter(({ entities }) => entities?.length);
  return [...own[split], ...wnut.map((post) => ({ ...asBundled(post), fields: { origin: "wnut17" } })), ...btc].map(
    prepared,
  );
}

const MOJIBAKE = /[ðâÃà][\u0080-\u00bfŸ€]/;
const labelled = new Set(fingerprintsOf([...own.train, ...own.dev]));

/** A source's most instructive posts, best first, up to its budget. */
function unlabelledPosts(origin: Origin): TokenizedDocument[] {
  const texts = textsOf(origin).filter((text) => !MOJIBAKE.test(text) && !labelled.has(fingerprint(text)));
  const posts: TokenizedDocument[] = [];
  let room = TOKEN_BUDGETS[origin];
  for (const index of mostInstructiveFirst(texts)) {
    const post = prepared({ text: texts[index], fields: { origin } });
    room -= post.tokens.length;
    if (room < 0) break;
    posts.push(post);
  }
  return posts;
}

export const isEnglish = (origin: unknown): boolean => /^(?:en-|wnut|btc)/.test(`${origin}`);

/** The posts of one source that a teacher reads, in ten parts. */
export async function unlabelledParts(origin: Origin): Promise<TokenizedDocument[][]> {
  const posts = await once(`posts-${origin}`, () => unlabelledPosts(origin));
  const edge = (part: number): number => Math.floor((posts.length * part) / 10);
  return Array.from({ length: 10 }, (_, part) => posts.slice(edge(part), edge(part + 1)));
}
