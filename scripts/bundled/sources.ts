// All that the bundled model learns from. Nothing else in the data folder is under terms that allow it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { splitTokens } from "../../src/corpus/align.ts";
import { type Document, entityAt } from "../../src/corpus/document.ts";
import { fingerprint, fingerprintsOf } from "../../src/corpus/fingerprint.ts";
import { mostInstructiveFirst } from "../../src/distill/select.ts";
import type { TokenizedDocument } from "../../src/model/model.ts";
import { readCorpus } from "../../src/node/corpus.ts";
import { HashtagSplitter } from "../../src/text/hashtags.ts";
import { learnSegmenter } from "../../src/text/segmenter.ts";
import { tokenize } from "../../src/text/tokenize.ts";
import { modelLabelled, type Split } from "../model-labelled.ts";

export const DATA = process.env.MIXTAG_DATA ?? "../shared/data";
export const LABELS = ["LOCATION", "ORGANIZATION", "PERSON", "PRODUCT", "WORK"];

export const LABEL_MAP: Record<string, string> = {
  person: "PERSON",
  PER: "PERSON",
  location: "LOCATION",
  LOC: "LOCATION",
  corporation: "ORGANIZATION",
  group: "ORGANIZATION",
  ORG: "ORGANIZATION",
  product: "PRODUCT",
  "creative-work": "WORK",
};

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

export const segmenter = learnSegmenter(allTexts, Object.values(names).flat());
const splitter = new HashtagSplitter(segmenter);

/** A post cut as the bundled model cuts it. */
export function prepared(document: Document): TokenizedDocument {
  const { text, entities = [] } = document;
  return { ...document, tokens: splitTokens(splitter.split(text, tokenize(text)), entities) };
}

/** Puts a corpus post under the bundled model's rules: its labels, no handles, and no `#` in a name. */
export function asBundled({ text, entities = [] }: Document, origin: string): Document {
  // BTC sets the sign of a handle or hashtag apart. Moving the space before it keeps every other offset.
  const joined = origin === "btc" ? text.replace(/(?<!\S)([@#]) (?=\w)/g, " $1") : text;
  const kept = entities.flatMap(({ start, end, label }) => {
    const first = start + (/^[#\s]*/.exec(joined.slice(start, end))?.[0].length ?? 0);
    const isHandle = joined.slice(Math.max(0, first - 1), Math.max(end, first + 1)).includes("@");
    return isHandle || first >= end ? [] : [entityAt(joined, { start: first, end }, LABEL_MAP[label] ?? label)];
  });
  return { text: joined, entities: kept, fields: { origin } };
}

const own = await modelLabelled(DATA);

export async function labelledPosts(split: Split): Promise<TokenizedDocument[]> {
  const wnut = await readCorpus(join(DATA, "wnut17", split === "train" ? "wnut17train.conll" : "emerging.dev.conll"));
  const btc = (await readCorpus(join(DATA, `btc/btc.${split}`)))
    .map((post) => ({ ...asBundled(post, "btc"), labelled: ["LOCATION", "ORGANIZATION", "PERSON"] }))
    .filter(({ entities }) => entities?.length);
  return [...own[split], ...wnut.map((post) => asBundled(post, "wnut17")), ...btc].map(prepared);
}

const MOJIBAKE = /[ðâÃà][\u0080-\u00bfŸ€]/;
const labelled = new Set(fingerprintsOf([...own.train, ...own.dev]));

/** The posts of one source that a teacher reads, most instructive first. */
export function unlabelledPosts(origin: Origin): TokenizedDocument[] {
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
