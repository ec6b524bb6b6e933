// test/fixtures/models-v1 was made by mixtag 0.1.0, from examples/cmcs-sports.jsonl. Its files are never regenerated.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { load } from "../../src/node.ts";

const FOLDER = "test/fixtures/models-v1";

/** The stored model of this kind must open, and give the entities and scores that it gave when it was made. */
export async function expectStoredAnswers(kind, digits = 2) {
  const expected = JSON.parse(readFileSync(`${FOLDER}/expected.json`, "utf8"));
  const tagger = await load(`${FOLDER}/${kind}.mixtag`);
  const found = await tagger.tagAll(expected.posts);
  expect(tagger.data.kind).toBe(kind);
  expect(found.map((entities) => entities.map(({ text, label, score }) => [text, label, score]))).toEqual(
    expected[kind].map((entities) =>
      entities.map(([text, label, score]) => [text, label, expect.closeTo(score, digits)]),
    ),
  );
}
