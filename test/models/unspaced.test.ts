// Scripts without spaces: what is learnt from a corpus of tokens must work on text as people write it.

import { describe, expect, test } from "vitest";
import { fromTokens } from "../../src/core/document.ts";
import { applyTags } from "../../src/corpus/tagged.ts";
import { nodeHost } from "../../src/node/host/host.ts";
import { evaluate, train } from "../../src/node.ts";
import { Tagger } from "../../src/tagger/tagger.ts";
import { marked, named } from "../support/posts.ts";

const PEOPLE = ["王小明", "李华", "张伟", "刘洋", "陈静"];
const PLACES = ["北京", "上海", "广州", "哈尔滨"];
const FRAMES = ["昨天[PER A]去了[LOC B]。", "我在[LOC B]见到了[PER A]", "[PER A]说，[LOC B]很好"];
const RAW = marked(
  ...FRAMES.flatMap((frame) =>
    PEOPLE.flatMap((who) => PLACES.map((where) => frame.replace("A", who).replace("B", where))),
  ),
);

/** The post as a CoNLL file gives it, with a token for each match of `token` in each name and between them. */
function asTokens({ text, entities }, token) {
  const edges = [0, ...entities.flatMap(({ start, end }) => [start, end]), text.length];
  const pairs = edges.slice(1).flatMap((end, at) => {
    const label = at % 2 ? entities[at >> 1].label : undefined;
    const words = text.slice(edges[at], end).match(token) ?? [];
    return words.map((word, place) => [word, label ? `${place ? "I" : "B"}-${label}` : "O"]);
  });
  return applyTags(
    fromTokens(pairs.map(([word]) => word)),
    pairs.map(([, tag]) => tag),
    "iob2",
  );
}

const CORPORA = {
  characters: RAW.map((post) => asTokens(post, /./gu)),
  words: RAW.map((post) => asTokens(post, /.{1,3}/gu)),
  offsets: RAW,
};

describe.each(["linear", "compact"])("%s", (recipe) => {
  test.each(Object.keys(CORPORA))("learnt from %s, finds names in raw text and is scored on it", async (kind) => {
    const model = await train(CORPORA[kind], { recipe, threads: 1 });
    expect(named(model.tag("昨天我在上海见到了李华。"))).toEqual(["LOC 上海", "PER 李华"]);
    expect((await evaluate(CORPORA[kind], { model })).f1).toBe((await evaluate(RAW, { model })).f1);
  });
});

test("a model that cannot cut such text gains nothing from the gold file's tokens", async () => {
  const trained = await train(CORPORA.characters, { recipe: "linear" });
  const model = await Tagger.open({ ...trained.data, tokenStyle: [] }, nodeHost);
  expect((await evaluate(CORPORA.characters, { model })).f1).toBe(0);
});
