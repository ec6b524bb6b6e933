// Training on 200 posts that hold entities, beside spaCy on the same posts. `PEERS=0` leaves spaCy out, and
// `RECIPE=encoder` takes that recipe; its times include the encoding only while the cache holds no vectors.
import { writeFileSync } from "node:fs";
import { type Document, entityAt } from "../src/core/document.ts";
import { alignEntities } from "../src/core/text/align.ts";
import { evaluate } from "../src/evaluate/evaluate.ts";
import { outcomesOf } from "../src/models/neural/network/tune.ts";
import { peer, printTable, workPath } from "./harness.ts";
import { calibrationError, holding, joinDraws, onDev, read, SEEDS, timedTrain } from "./support/teaching.ts";

const POSTS = 200;
const calcs = await read("calcs18-spa-eng/train.txt");
const corpora = {
  "calcs18-spa-eng": [calcs.slice(0, -2500), onDev ? calcs.slice(-2500) : await read("calcs18-spa-eng/validation.txt")],
  "hin-eng-ner": [await read("hin-eng-ner/train.conll"), await read(`hin-eng-ner/${onDev ? "dev" : "test"}.conll`)],
};

async function spacyF1(posts: Document[], test: Document[]): Promise<number> {
  const inWords = (post: Document): object => {
    const { tokens, spans } = alignEntities(post);
    return { words: tokens.map(({ start, end }) => post.text.slice(start, end)), spans };
  };
  const file = workPath("spacy-posts.json");
  writeFileSync(file, JSON.stringify([posts.map(inWords), test.map(inWords)]));
  const predictions = peer<[first: number, last: number, label: string][][]>("spacy_train.py", file).map(
    (spans, at) => {
      const { text } = test[at];
      const { tokens } = alignEntities(test[at]);
      const entities = spans.map(([first, last, label]) =>
        entityAt(text, { start: tokens[first].start, end: tokens[last].end }, label),
      );
      return { text, entities };
    },
  );
  return 100 * (await evaluate(test, { predictions })).f1;
}

const rows = [];
for (const [corpus, [pool, test]] of Object.entries(corpora)) {
  const draws = [];
  for (const seed of SEEDS) {
    const posts = holding(pool, seed).slice(0, POSTS);
    const { model, seconds } = await timedTrain(posts, { recipe: process.env.RECIPE });
    const found = await model.tagAll(test);
    draws.push({
      mixtag: 100 * (await evaluate(test, { model })).f1,
      ...(process.env.PEERS !== "0" && { spaCy: await spacyF1(posts, test) }),
      "calibration error": calibrationError(test.flatMap((post, at) => outcomesOf(post, found[at]))),
      seconds,
    });
  }
  rows.push({ corpus, ...joinDraws(draws, { "calibration error": 2, seconds: 0 }) });
}
printTable(`F1 from ${POSTS} posts that hold entities`, rows);
