// Each shipped recipe trains into one file that tags raw text once its resources are gone.
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { type Document, labelsOf } from "../../../src/core/document.ts";
import { load, readCorpus, scoreEntities, train } from "../../../src/node.ts";
import { scratch } from "../../support/cli.ts";
import { writeResources } from "./resources.ts";

const sample = (name: string): Promise<Document[]> => readCorpus(`examples/${name}.jsonl`);

async function trained(posts: Document[], options: object) {
  const resources = scratch()("resources");
  writeResources(resources);
  const bytes = await (await train(posts, { resources, threads: 1, iterations: 15, ...options })).toBytes();
  rmSync(resources, { recursive: true });
  return load(bytes);
}

test.each([
  ["cmcs-sports", 7],
  ["cmcs-tourism", 11],
  ["fire15", 22],
])("the sample %s has 150 posts and all %i tags", async (name, tags) => {
  const posts = await sample(name);
  expect([posts.length, labelsOf(posts).length]).toEqual([150, tags]);
});

test.each([
  ["cmcs-sports", "cmcs-sports", "crf"],
  ["cmcs-sports", "cmcs-sports", "memm"],
  ["cmcs-sports", "cmcs-sports", "mira"],
  ["cmcs-sports", "cmcs-sports", "svm"],
  ["cmcs-tourism", "cmcs-tourism", "crf"],
  ["fire15", "fire15", undefined],
  ["fire15-hindi", "fire15", undefined],
  ["wnut16", "cmcs-sports", undefined],
  ["calcs18", "cmcs-sports", undefined],
  ["linear", "cmcs-tourism", undefined],
])("%s learns the sample %s (learner: %s)", async (recipe, name, learner) => {
  const posts = await sample(name);
  const tagger = await trained(posts, { recipe, learner });
  const found = await tagger.tagAll(posts.map(({ text }) => text));
  expect(
    scoreEntities(
      posts.map(({ entities }) => entities),
      found,
    ).f1,
  ).toBeGreaterThan(0.75);
});

test("fire15 reads past links and keeps the post's own offsets", async () => {
  const tagger = await trained(await sample("fire15"), { recipe: "fire15" });
  const text = "http://example.com/Diwali 🪔 Sharma ji ko Diwali ki badhai";
  expect(tagger.tag(text).map(({ start, end, label }) => [start, text.slice(start, end), label])).toEqual([
    [29, "Sharma", "PERSON"],
    [42, "Diwali", "FESTIVAL"],
  ]);
});

test.each([
  ["language-es", "yo quiero pizza", "lang2 lang2 lang1"],
  ["language-hi", "khana khayega", "hi hi"],
  ["language-bn", "ami jabo", "bn bn"],
  ["pos-en", "they love Ravi", "PRON VERB PROPN"],
  ["pos-penn", "they love Ravi", "PRON VERB PROPN"],
  ["pos-es", "yo quiero pizza", "PRON VERB NOUN"],
  ["pos-hi", "Ravi khana khayega", "PROPN NOUN VERB"],
  ["chunks", "we visit San Juan", "np vp np"],
  ["names-btc", "we visit San Juan", "LOC"],
])("the helper %s works alone", async (recipe, text, expected) => {
  const tagger = await trained([], { recipe });
  expect(
    tagger
      .tag(text)
      .map(({ label }) => label)
      .join(" "),
  ).toBe(expected);
});
