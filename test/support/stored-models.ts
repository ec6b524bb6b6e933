// test/fixtures/models-vN hold models of each format version, made from examples/cmcs-sports.jsonl. They are never regenerated.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { load } from "../../src/node.ts";

/** The stored model of this kind must open, and give the entities and scores that it gave when it was made. */
export async function expectStoredAnswers(kind, digits = 2, version = 1) {
  const folder = `test/fixtures/models-v${version}`;
  const expected = JSON.parse(readFileSync(`${folder}/expected.json`, "utf8"));
  const tagger = await load(`${folder}/${kind}.mixtag`);
  const found = await tagger.tagAll(expected.posts);
  expect(tagger.data.kind).toBe(kind);
  expect(found.map((entities) => entities.map(({ text, label, score }) => [text, label, score]))).toEqual(
    expected[kind].map((entities) =>
      entities.map(([text, label, score]) => [text, label, expect.closeTo(score, digits)]),
    ),
  );
}
