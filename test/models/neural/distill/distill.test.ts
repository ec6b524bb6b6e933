import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Document, entityAt } from "../../../../src/core/document.ts";
import { fingerprint } from "../../../../src/core/text/fingerprint.ts";
import { teach } from "../../../../src/models/neural/distill/soft-targets.ts";
import { exampleOf } from "../../../../src/models/neural/network/example.ts";
import { distill, evaluate, type Tagger, train } from "../../../../src/node.ts";
import { namedPosts } from "./posts.ts";

const scratch = mkdtempSync(join(tmpdir(), "mixtag-distill-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const vectors = join(scratch, "vectors.txt");
const quick = { vectors, width: 16, hidden: 8, batch: 64, learningRate: 0.02, iterations: 3, threads: 1 };
const labelled = namedPosts(150);
const unlabelled = namedPosts(600, 2).map(({ text }) => ({ text }));
let teacher: Tagger;
beforeAll(async () => {
  writeFileSync(vectors, "today 1 0\nrains 0 1\n");
  teacher = await train(labelled, { recipe: "linear", threads: 1 });
});

test("a student learns its teacher's labels from unlabelled posts, in any case", async () => {
  const student = await distill(unlabelled, { teacher, ...quick });
  const gold = namedPosts(100, 3);
  expect(student.data.kind).toBe("compact");
  expect((await evaluate(gold, { model: student })).f1).toBeGreaterThan(0.95);
  expect(student.tag("IT RAINS A LOT IN MADRID")).toMatchObject([{ text: "MADRID", label: "WHERE" }]);
  expect(student.data.fingerprints).toContain(fingerprint(labelled[0].text));
}, 60_000);

test("a student of the bundled model learns from its teacher alone that handles are names, and which", async () => {
  const signed = (posts: Document[]): Document[] =>
    posts.map(({ text }) => {
      const marked = text.replace(/Maria|Priya|Carlos/, "@$&_x").replace(/David|Sofia|Rahul/, "@$&_bot");
      const handles = [...marked.matchAll(/@\w+_x/g)];
      const spans = handles.map(({ 0: { length }, index }) => ({ start: index, end: index + length }));
      return { text: marked, entities: spans.map((span) => entityAt(marked, span, "FRIEND")) };
    });
  const teacher = await train(signed(labelled), { recipe: "linear", threads: 1 });
  const posts = signed(unlabelled).map(({ text }) => ({ text }));
  const student = await distill(posts, { teacher, threads: 1 });
  expect((await evaluate(signed(namedPosts(100, 3)), { model: student })).f1).toBeGreaterThan(0.95);
}, 60_000);

test("a student of the bundled model finds untaught names under its teacher's labels from the start", async () => {
  const student = await distill(unlabelled.slice(0, 40), { teacher, iterations: 1, learningRate: 1e-6, threads: 1 });
  expect(student.tag("Lionel Messi is back in Lisbon")).toMatchObject([{ label: "WHO" }, { label: "WHERE" }]);
}, 60_000);

test("a second run keeps whole answers, redoes a damaged one, and gives the same model", async () => {
  const checkpoint = join(scratch, "taught");
  const options = { teacher, ...quick, iterations: 1, checkpoint };
  const first = await distill(unlabelled, options);
  const [kept, damaged] = readdirSync(checkpoint).map((name) => join(checkpoint, name));
  const [written, whole] = [statSync(kept).mtimeMs, readFileSync(damaged)];
  writeFileSync(damaged, "cut");
  const second = await distill(unlabelled, options);
  expect(statSync(kept).mtimeMs).toBe(written);
  expect(readFileSync(damaged)).toEqual(whole);
  expect(Buffer.compare(await second.toBytes(), await first.toBytes())).toBe(0);
}, 60_000);

test("several teachers are averaged", async () => {
  const other = await train(namedPosts(12, 4), { recipe: "linear", threads: 1 });
  const posts = [exampleOf({ text: "yesterday Zed flew to Oslo" }).document];
  const [a, b, both] = await Promise.all([[teacher], [other], [teacher, other]].map((group) => teach(group, posts)));
  expect(a).not.toEqual(b);
  for (const at of both.keys()) expect(Math.abs(both[at] - (a[at] + b[at]) / 2)).toBeLessThanOrEqual(1);
});

test("bad input is refused before any teaching", async () => {
  const odd = [{ text: "a Ford", entities: [{ text: "Ford", label: "CAR", start: 2, end: 6 }] }];
  const other = await train(odd, { recipe: "linear", threads: 1 });
  await expect(distill(unlabelled, { teacher: [teacher, other] })).rejects.toThrow(/same labels/);
  await expect(distill(unlabelled, { teacher, labelled: odd })).rejects.toThrow(/no label "CAR"/);
  await expect(distill([{ text: " " }], { teacher })).rejects.toThrow(/no posts/);
  await expect(distill(labelled, { teacher, dev: labelled })).rejects.toThrow(/no posts/);
  await expect(distill(unlabelled, { teacher, swap: 2 })).rejects.toThrow(/swap/);
});
