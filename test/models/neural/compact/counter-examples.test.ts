import fc from "fast-check";
import { expect, test } from "vitest";
import { entityAt, fromTokens } from "../../../../src/core/document.ts";
import { rowOf } from "../../../../src/core/matrix/matrix.ts";
import { hashString } from "../../../../src/core/util/hash.ts";
import { emptyRows, setRow } from "../../../../src/models/neural/compact/coded-rows.ts";
import { discountCommonWords, markLookalikes } from "../../../../src/models/neural/compact/lookalikes.ts";
import { mixtureOf } from "../../../../src/models/neural/compact/mixture.ts";
import { Resemblance } from "../../../../src/models/neural/compact/resemblance.ts";
import { exampleFrom, segmentsOf } from "../../../../src/models/neural/compact/segments.ts";
import { WordTable } from "../../../../src/models/neural/compact/word-table.ts";
import { exampleOf } from "../../../../src/models/neural/network/example.ts";
import { dot } from "../../../../src/vectors/arithmetic.ts";
import { marked } from "../../../support/posts.ts";
import { KINDS, vectors, wordOf } from "./support.ts";

const { words, dimensions, values } = vectors;
const order = [...words.keys()].sort((a, b) => hashString(words[a]) - hashString(words[b]));
const rows = emptyRows(words.length, dimensions, 8);
for (const [row, word] of order.entries()) setRow(rows, row, values, word * dimensions);
const table = new WordTable({ ...rows, hashes: Int32Array.from(order, (word) => hashString(words[word])) });
const resemblance = new Resemblance(table, words);

function postOf(word: string, label?: string) {
  const post = fromTokens([word]);
  return segmentsOf({ ...post, entities: label ? [entityAt(word, post.tokens[0], label)] : [] }, []);
}

test("segments keep a post's words and entities, however the base's entities overlap them", () => {
  const tags = fc.array(fc.constantFrom("O", "B", "I"), { minLength: 8, maxLength: 8 });
  const post = fromTokens([..."abcdefgh"]);
  const entitiesOf = (row: string[]) =>
    [...row.join("").matchAll(/BI*/g)].map(({ 0: run, index }) =>
      entityAt(post.text, { start: 2 * index, end: 2 * (index + run.length) - 1 }, "X"),
    );
  fc.assert(
    fc.property(tags, tags, (own, base) => {
      const { document } = exampleFrom(segmentsOf({ ...post, entities: entitiesOf(own) }, entitiesOf(base)));
      expect(document.text.trim()).toBe(post.text);
      expect(document.tokens).toHaveLength(8);
      expect(document.entities.map(({ text }) => text)).toEqual(entitiesOf(own).map(({ text }) => text));
    }),
    { seed: 1 },
  );
});

test("a swapped name takes the case of its place, and a lookalike's tokens stay unlabelled", () => {
  const [first, , third] = segmentsOf(fromTokens(["Tea", "or", "milk"]), []);
  third.maybe = "DRINK";
  const name = fromTokens(["hot", "cocoa"]);
  const [cocoa] = segmentsOf({ ...name, entities: [entityAt(name.text, { start: 0, end: 9 }, "DRINK")] }, []);
  const { document, unlabelled } = exampleFrom([first, third], (segment) => (segment === first ? cocoa : undefined));
  expect([document.text.trim(), document.entities[0].text, unlabelled]).toEqual(["Hot Cocoa milk", "Hot Cocoa", [2]]);
});

test("whitened vectors are closer within a kind than between kinds", () => {
  const found = resemblance.vectorsOf(vectors.words.flatMap((word) => postOf(word)));
  const cosines = [0, 0];
  for (let row = 0; row + 5 < found.rows; row++) {
    for (const [at, gap] of [KINDS.length, 1].entries()) cosines[at] += dot(rowOf(found, row), rowOf(found, row + gap));
  }
  expect(cosines[0] / found.rows).toBeGreaterThan(cosines[1] / found.rows + 0.1);
});

test("the known names, and words like them, are not taken for counter-examples", () => {
  const labelled = Array.from({ length: 20 }, (_, at) => postOf(wordOf("DRUG", at), "DRUG"));
  const open = vectors.words.slice(19 * KINDS.length).map((word) => postOf(word));
  markLookalikes(labelled, open, resemblance, new Set(), 1);
  const marked = open.flat().flatMap(({ key, maybe }) => (maybe ? vectors.words.indexOf(key) : []));
  expect(marked).toContain(vectors.words.indexOf(wordOf("DRUG", 19)));
  expect(marked.length).toBeGreaterThan(5);
  expect(marked.filter((at) => KINDS[at % KINDS.length] !== "DRUG").length).toBeLessThan(3);
});

const segmented = (...texts: string[]) => marked(...texts).map((post) => segmentsOf(exampleOf(post).document, []));

test.each([
  [60, ["a syndrome", "an injury"]],
  [10, ["a syndrome"]],
])("beside a list of %i names, the lone lookalikes that count against the type are %j", (count, expected) => {
  const listed = segmented("[ILL usher syndrome]", ...Array.from({ length: count }, (_, at) => `[ILL pox${at}]`));
  const open = segmented("a syndrome", "rett syndrome", "a rash", ...Array(9).fill("an injury"));
  for (const word of open.flat()) if (word.key.length > 2) word.maybe = "ILL";
  discountCommonWords(listed, open);
  const near = open.filter((post) => post.some((word) => word.near)).map(([{ document }]) => document.text);
  expect([...new Set(near)]).toEqual(expected);
});

test("a corpus that labels hashtags and handles gets copies with its other names written so", () => {
  const posts = segmented("go [WHO #Dhoni] go", "hi [WHO @ana]", "I met [WHO Rosa Luna]");
  const material = { others: segmented("so tired"), novelty: 0, isNovel: false, lookalikes: [] };
  const names = mixtureOf(posts, material, 1)(0).flatMap(({ document }) => document.entities.map(({ text }) => text));
  expect(names).toEqual(expect.arrayContaining(["#RosaLuna", "@rosaluna"]));
});
