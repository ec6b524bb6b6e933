// Floors on the ready models' accuracy. The posts are model-written, and none of their names is on a list that the
// models know. Each floor is a few points under the model's score, so that a worse rebuild fails.

import { readFileSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { markedPost } from "../../src/node/io/background.ts";
import { load, scoreEntities } from "../../src/node.ts";

const read = (name) => readFileSync(`test/fixtures/unlisted/${name}.txt`, "utf8").trimEnd().split("\n").map(markedPost);

const FLOORS = {
  bundled: {
    megabytes: 32,
    varieties: { english: 76, spanish: 44, hinglish: 42, spanglish: 69, banglish: 56, devanagari: 35, bengali: 37 },
    types: { PERSON: 60, LOCATION: 53, ORGANIZATION: 51, PRODUCT: 45, WORK: 29 },
  },
  small: {
    megabytes: 5,
    varieties: { english: 68, spanish: 41, hinglish: 45, spanglish: 58, banglish: 45, devanagari: 34, bengali: 26 },
    types: { PERSON: 53, LOCATION: 54, ORGANIZATION: 44, PRODUCT: 39, WORK: 19 },
  },
};

describe.each(Object.entries(FLOORS))("%s", async (name, { megabytes, varieties, types }) => {
  const tagger = await load(name);
  const scores = (posts) =>
    scoreEntities(
      posts.map(({ entities }) => entities),
      posts.map(({ text }) => tagger.tag(text)),
    );

  test.each(Object.entries(varieties))("F1 in %s is at least %d", (variety, floor) => {
    expect(100 * scores(read(variety)).f1).toBeGreaterThanOrEqual(floor);
  });

  test.each(Object.entries(types))("F1 on %s is at least %d", (label, floor) => {
    expect(100 * scores(Object.keys(varieties).flatMap(read)).labels[label].f1).toBeGreaterThanOrEqual(floor);
  });

  test("80 posts without names give few finds, and no find has a low score", () => {
    expect(read("nameless").flatMap(({ text }) => tagger.tag(text)).length).toBeLessThanOrEqual(4);
    const found = Object.keys(varieties)
      .flatMap(read)
      .flatMap(({ text }) => tagger.tag(text));
    expect(Math.min(...found.map(({ score }) => score))).toBeGreaterThanOrEqual(0.3);
  });

  test.each([
    "Lineup:\n[Lionel Messi](PERSON)\n[Luis Suárez](PERSON)\n[Neymar](PERSON)",
    "talks on the [Chile](LOCATION)-[Peru](LOCATION) border",
    "a [Berlin](LOCATION)-based band, and an ex-[Microsoft](ORGANIZATION) manager",
    "[Catherine Zeta-Jones](PERSON) was there",
    "she works at [P&amp;G](ORGANIZATION) now",
    "thanks @ann@fosstodon.org for the help",
    "Сегодня в Москве идёт дождь",
    "ذهبت إلى القاهرة أمس مع أحمد",
  ])("draws the spans of %j as a reader would", (line) => {
    const { text, entities } = markedPost(line);
    expect(tagger.tag(text)).toMatchObject(entities);
  });

  test("keeps to its size", () => {
    expect(statSync(`models/${name}.mixtag`).size).toBeLessThanOrEqual(megabytes * 1e6);
  });
});
