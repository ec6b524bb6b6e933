// Each shipped recipe trains into one file that tags raw text once its resources are gone.
import { expect, test } from "vitest";
import { type Document, labelsOf } from "../../../src/core/document.ts";
import { readCorpus, scoreEntities } from "../../../src/node.ts";
import { trained } from "./resources.ts";

const sample = (name: string): Promise<Document[]> => readCorpus(`examples/${name}.jsonl`);

test.each([
  ["cmcs-sports", 7],
  ["cmcs-tourism", 11],
  ["fire15", 22],
])("the sample %s has 150 posts and all %i tags", async (name, tags) => {
  const posts = await sample(name);
  expect([posts.length, labelsOf(posts).length]).toEqual([150, tags]);
});

test.each([
  ["cmcs-sports", "cmcs-sports", "crf", 0.55],
  ["cmcs-sports", "cmcs-sports", "memm", 0.55],
  ["cmcs-sports", "cmcs-sports", "mira", 0.55],
  ["cmcs-sports", "cmcs-sports", "svm", 0.5],
  ["cmcs-tourism", "cmcs-tourism", "crf", 0.55],
  ["fire15", "fire15", undefined, 0.45],
  ["fire15-hindi", "fire15", undefined, 0.35],
  ["wnut16", "cmcs-sports", undefined, 0.4],
  ["calcs18", "cmcs-sports", undefined, 0.45],
  ["linear", "cmcs-tourism", undefined, 0.55],
])("%s tags unseen posts of the sample %s (learner: %s)", async (recipe, name, learner, floor) => {
  const posts = await sample(name);
  const held = posts.filter((_, index) => index % 5 === 0);
  const learnt = posts.filter((post) => !held.includes(post));
  const found = await (await trained(learnt, { recipe, learner })).tagAll(held.map(({ text }) => text));
  const gold = held.map(({ entities }) => entities);
  expect(scoreEntities(gold, found).f1).toBeGreaterThan(floor);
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
