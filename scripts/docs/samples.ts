// The files that the pages' examples take a reader to have. All are made from examples/.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Document } from "../../src/core/document.ts";
import { tokenize } from "../../src/core/text/tokenize.ts";
import { seededRandom } from "../../src/core/util/random.ts";
import { readCorpus, writeCorpus } from "../../src/node/io/corpus.ts";
import { workbook } from "./workbook.ts";

const jsonLines = (records: object[]): string => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const wordsOf = (text: string): string[] => tokenize(text).map(({ start, end }) => text.slice(start, end));

/** The posts with only one of their types, under a new name. */
function withOneType(posts: Document[], type: string, label: string): Document[] {
  return posts.map(({ text, entities = [] }) => ({
    text,
    entities: entities.filter((entity) => entity.label === type).map((entity) => ({ ...entity, label })),
  }));
}

/** A language for each word, with `ne` for names. */
function wordLanguages({ text, entities = [] }: Document): string {
  const rows = tokenize(text).map(({ start, end }) => {
    const named = entities.some((entity) => entity.start < end && start < entity.end);
    return `${text.slice(start, end)}\t${named ? "ne" : "bn"}\n`;
  });
  return rows.join("");
}

/** Random vectors for the posts' words, in GloVe's layout. */
function wordVectors(texts: string[]): string {
  const random = seededRandom(1);
  const words = new Set(texts.flatMap((text) => wordsOf(text.toLowerCase())));
  const row = (): string => Array.from({ length: 100 }, () => (random() - 0.5).toFixed(3)).join(" ");
  return [...words].map((word) => `${word} ${row()}\n`).join("");
}

export async function writeSamples(examples: string, folder: string): Promise<void> {
  mkdirSync(folder);
  cpSync(examples, join(folder, "examples"), { recursive: true });
  const sports = await readCorpus(join(examples, "cmcs-sports.jsonl"));
  const half = (part: string): Document[] => sports.filter(({ fields }) => fields?.part === part);
  const [messages, questions] = [half("message"), half("question")];
  const [train, dev, test] = [messages.slice(0, 40), messages.slice(40, 55), messages.slice(55)];
  const texts = [
    ...readFileSync(join(examples, "posts.txt"), "utf8").trim().split("\n"),
    ...sports.map(({ text }) => text),
  ];

  const corpora: Record<string, Document[]> = {
    "train.conll": train,
    "dev.conll": dev,
    "test.conll": test,
    "output.conll": test.map((post, index) => (index % 3 ? post : { ...post, entities: [] })),
    "messages.conll": train,
    "messages-test.conll": test,
    "questions.conll": questions.slice(0, -15),
    "questions-test.conll": questions.slice(-15),
    "corpus.jsonl": sports,
    "posts.jsonl": train,
    "new.jsonl": dev,
    "drugs.jsonl": withOneType(train, "SPORTS", "DRUG"),
  };
  for (const [name, posts] of Object.entries(corpora)) await writeCorpus(posts, join(folder, name));

  const rows = texts.map((text, index) => [`${index}`, text]);
  const tweets = rows.map(([id_str, full_text]) => ({ tweet: { id_str, full_text } }));
  const files: Record<string, string | Uint8Array> = {
    "posts.txt": `${texts.join("\n")}\n`,
    "big.jsonl.gz": gzipSync(jsonLines(texts.map((text) => ({ text })))),
    "export.csv": `id,body\n${rows.map(([id, text]) => `${id},"${text.replaceAll('"', '""')}"\n`).join("")}`,
    "export.xlsx": workbook([["id", "text"], ...rows.filter(([, text]) => !/[&<]/.test(text))]),
    "tweets.js": `window.YTD.tweets.part0 = ${JSON.stringify(tweets, null, 2)}`,
    "doccano.jsonl": jsonLines(
      train.map(({ text, entities = [] }) => ({
        text,
        label: entities.map(({ start, end, label }) => [start, end, label]),
      })),
    ),
    "answers.jsonl": jsonLines(
      withOneType(messages, "SPORTS", "SPORTS").map(({ text, entities = [] }) => ({
        text,
        entities: entities.map(({ text: name, label }) => ({ text: name, label })),
      })),
    ),
    "words.txt": train.map(wordLanguages).join("\n"),
    "words.vec": wordVectors(texts),
    "products.tsv": "Zorb Max\tPRODUCT\n",
    "never.txt": "lol\n",
  };
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
}

/** Makes the models that pages name without training them. Linear ones are the quickest to train. */
export const SAMPLE_MODELS = `
mixtag train train.conll --recipe linear -o m.mixtag
mixtag train drugs.jsonl --recipe linear -o drugs.mixtag
`;
