// Every tagging feature through the library, the command, HTTP and a browser, on one thread.
// 400,000 posts go through every interface for English, and through the command for the rest; FULL=1 fills the table.
import { writeFileSync } from "node:fs";
import { seededRandom, shuffle } from "../src/core/util/random.ts";
import { dataPath, manyNames, mixtag, printTable, unlabelledPosts, workPath } from "./harness.ts";
import { type Case, INTERFACES } from "./support/interfaces.ts";

const [USUAL, LARGE] = [10_000, 400_000];
/** An encoder would take hours over the other sizes. */
const FOR_ENCODER = 200;

async function trained(name: string, corpus: Parameters<typeof mixtag.train>[0], options = {}): Promise<string> {
  const path = workPath(`interfaces-${name}.mixtag`);
  await mixtag.save(await mixtag.train(corpus, { recipe: name, ...options }), path);
  return path;
}

const shuffled = (...names: string[]): string[] =>
  shuffle(
    names.flatMap((name) => unlabelledPosts(name)),
    seededRandom(1),
  );
const english = shuffled("en-semeval", "en-emoji", "en-tweeteval", "en-crisislex", "en-reddit");
const devanagari = (await mixtag.readCorpus(dataPath("hiner/train.conll"))).map(({ text }) => text);
const wnut = await mixtag.readCorpus(dataPath("wnut16/train"));
const model = "models/bundled.mixtag";
const gazetteer = workPath("name.txt");
writeFileSync(gazetteer, manyNames().join("\n"));

const CASES: Record<string, [posts: string[], options: Case]> = {
  English: [english, { model }],
  Hinglish: [shuffled("hi-en"), { model }],
  Devanagari: [devanagari, { model }],
  "`--gazetteer`, 500,000 names": [english, { model, gazetteer }],
  "`--values`": [english, { model, values: true }],
  "`--tokens`": [english, { model, tokens: true }],
  "linear model": [english, { model: await trained("linear", wnut, { resources: dataPath() }) }],
  "`--retype`, a typing model": [english, { model, retype: await trained("typing", wnut, { onWarning() {} }) }],
  "encoder model": [
    english,
    { model: await trained("encoder", wnut.slice(0, 100), { encoder: "FacebookAI/xlm-roberta-base", iterations: 1 }) },
  ],
};

/** Goes round again where a language has too few posts. */
const take = (posts: string[], count: number): string[] =>
  Array.from({ length: count }, (_, at) => posts[at % posts.length]);

const [starts, usual, large]: Record<string, string | number>[][] = [[], [], []];
for (const [name, [posts, options]] of Object.entries(CASES)) {
  if (!name.match(process.env.CASES ?? "")) continue;
  const isEncoder = name.startsWith("encoder");
  const rows = [starts, usual, large].map((table) => table[table.push({ case: name }) - 1]);
  for (const [way, time] of Object.entries(INTERFACES)) {
    if (isEncoder && way === "browser") continue;
    const { first, rate } = await time(take(posts, isEncoder ? FOR_ENCODER : USUAL), options);
    [rows[0][way], rows[1][way]] = [first, rate];
    const wanted = process.env.FULL || name === "English" || way === "command";
    if (wanted && !isEncoder && !process.env.SMALL) rows[2][way] = (await time(take(posts, LARGE), options)).rate;
  }
}
printTable("Milliseconds from nothing to the first post's answer", starts);
printTable(`Posts a second on ${USUAL.toLocaleString("en")} posts`, usual);
printTable(`Posts a second on ${LARGE.toLocaleString("en")} posts`, large);
