// Every tagging feature through the library, the command, HTTP and a browser, on one thread. The large size goes through
// every interface for English, and through the command for the slower options; FULL=1 fills its table. CASES is a
// pattern that picks rows.
import { writeFileSync } from "node:fs";
import { seededRandom, shuffle } from "../src/core/util/random.ts";
import { counted, dataPath, manyNames, mixtag, printTable, scaled, unlabelledPosts, workPath } from "./harness.ts";
import { type Case, withInterfaces } from "./support/interfaces.ts";

const [USUAL, LARGE, FOR_TRANSFORMER] = [10_000, 100_000, 40].map(scaled);

interface Row {
  options(): Case | Promise<Case>;
  posts?: string[];
  /** The interfaces that take the large size. */
  large?: string[];
}

async function trained(recipe: string, options: object): Promise<string> {
  const path = workPath(`interfaces-${recipe}.mixtag`);
  const corpus = (await mixtag.readCorpus(dataPath("wnut16/train"))).slice(0, scaled(2400));
  await mixtag.save(await mixtag.train(corpus, { recipe, ...options }), path);
  return path;
}

const shuffled = (...names: string[]): string[] =>
  shuffle(
    names.flatMap((name) => unlabelledPosts(name)),
    seededRandom(1),
  );
const english = shuffled("en-semeval", "en-emoji", "en-tweeteval", "en-crisislex", "en-reddit");
const devanagari = (await mixtag.readCorpus(dataPath("hiner/train.conll"))).map(({ text }) => text);
const names = manyNames().slice(0, scaled(500_000));
const gazetteer = workPath("name.txt");
writeFileSync(gazetteer, names.join("\n"));

const ROWS: Record<string, Row> = {
  English: { options: () => ({}), large: ["Library", "Command", "HTTP", "Browser"] },
  Hinglish: { options: () => ({}), posts: shuffled("hi-en") },
  Devanagari: { options: () => ({}), posts: devanagari },
  "`small`": { options: () => ({ model: "small" }) },
  "`--link`": { options: () => ({ link: true }), large: ["Command"] },
  [`\`--gazetteer\`, ${counted(names.length)} names`]: { options: () => ({ gazetteer }), large: ["Command"] },
  "`--values`": { options: () => ({ values: true }), large: ["Command"] },
  "`--handles`": { options: () => ({ handles: true }) },
  "`--tokens`": { options: () => ({ tokens: true }) },
  "a `linear` model": { options: async () => ({ model: await trained("linear", { resources: dataPath() }) }) },
  "`--retype`, with a `typing` model": {
    options: async () => ({ retype: await trained("typing", { onWarning() {} }) }),
    large: ["Command"],
  },
  [`\`accurate\`, on ${FOR_TRANSFORMER} posts`]: { options: () => ({ model: "accurate" }) },
};

/** Goes round again where a language has too few posts. */
const take = (posts: string[], count: number): string[] =>
  Array.from({ length: count }, (_, at) => posts[at % posts.length]);

const chosen = Object.entries(ROWS).filter(([name]) => name.match(process.env.CASES ?? ""));
const cases: Case[] = [];
for (const [, { options }] of chosen) cases.push(await options());

const tables: Record<string, string | number>[][] = [[], [], []];
await withInterfaces(cases, async (interfaces) => {
  for (const [index, [name, { posts = english, large = [] }]] of chosen.entries()) {
    const options = cases[index];
    const isTransformer = options.model === "accurate";
    const [starts, rates, largeRates] = tables.map((): Record<string, string | number> => ({ "": name }));
    for (const [way, time] of Object.entries(interfaces)) {
      if (isTransformer && way === "Browser") continue;
      const { first, rate } = await time(take(posts, isTransformer ? FOR_TRANSFORMER : USUAL), options);
      [starts[way], rates[way]] = [first, rate];
      if (process.env.FULL ? !isTransformer : large.includes(way)) {
        largeRates[way] = (await time(take(posts, LARGE), options)).rate;
      }
    }
    for (const [at, cells] of [starts, rates, largeRates].entries()) {
      if (Object.keys(cells).length > 1) tables[at].push(cells);
    }
  }
});
printTable("Milliseconds from nothing to the first post's answer", tables[0]);
printTable(`Posts a second on ${counted(USUAL)} posts`, tables[1]);
printTable(`Posts a second on ${counted(LARGE)} posts`, tables[2]);
