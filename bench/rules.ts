// A large gazetteer, beside spaCy's PhraseMatcher, and the value rules: each from raw text, with no model.
import { writeFileSync } from "node:fs";
import { HashtagSplitter } from "../src/core/text/hashtags.ts";
import { tokenize } from "../src/core/text/tokenize.ts";
import { compileNames, NameList } from "../src/rules/name-list.ts";
import { findValues } from "../src/rules/values.ts";
import { counted, manyNames, peer, printTable, scaled, seconds, unlabelledPosts, workPath } from "./harness.ts";

const names = manyNames().slice(0, scaled(200_000));
const posts = unlabelledPosts("en-semeval", scaled(20_000));
const row = (system: string, building: number, matching: number, found: number) => ({
  "": system,
  "Seconds to build": building,
  "Posts a second": posts.length / matching,
  Found: found,
});

async function measure(system: string, build: () => (text: string) => unknown[]): Promise<ReturnType<typeof row>> {
  let find: (text: string) => unknown[];
  let found = 0;
  const building = await seconds(() => {
    find = build();
  });
  const matching = await seconds(() => {
    for (const text of posts) found += find(text).length;
  });
  return row(system, building, matching, found);
}

function gazetteer(fuzzy: boolean): (text: string) => unknown[] {
  const list = new NameList(compileNames({ NAME: names }, fuzzy), new HashtagSplitter());
  return (text) => list.find({ text, tokens: tokenize(text) });
}

const rows = [
  await measure("`--gazetteer`", () => gazetteer(false)),
  await measure("with `--fuzzy`", () => gazetteer(true)),
  await measure("`--values`", () => findValues),
];
const files = [workPath("names.txt"), workPath("name-posts.txt")];
writeFileSync(files[0], names.join("\n"));
writeFileSync(files[1], posts.join("\n"));
const { building, matching, found } = peer<Record<string, number>>("spacy_phrases.py", ...files);
rows.push(row("spaCy's `PhraseMatcher`", building, matching, found));
printTable(`Rules: ${counted(names.length)} names, ${counted(posts.length)} posts`, rows);
