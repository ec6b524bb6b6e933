import fc from "fast-check";
import { expect, test } from "vitest";
import type { Document } from "../../src/core/document.ts";
import { extensionFor, type OutputFormat, READABLE, WRITABLE } from "../../src/corpus/format-names.ts";
import { parseCorpus } from "../../src/corpus/read.ts";
import { formatCorpus } from "../../src/corpus/write.ts";
import { evaluate, train } from "../../src/node.ts";
import { scratch } from "../support/cli.ts";
import { jsonl, post, slices } from "./support.ts";

/** Every format that holds a post and its entities in one file, both ways. */
const FORMATS = WRITABLE.filter((name) => READABLE.includes(name) && !["lines", "fire", "fire-posts"].includes(name));
const SCORED = ["jsonl", "json", "csv", "tsv", "xlsx", "prodigy", "label-studio"];

const WORDS = ["@ann", "Goa", "😀", "via", "Lima"];
const marks = fc.array(fc.boolean(), { minLength: WORDS.length, maxLength: WORDS.length });
const marked = (chosen: boolean[], label: string, number: number) =>
  post(`${WORDS.map((word, at) => (chosen[at] ? `[${word}](${label})` : word)).join(" ")} n${number}`);

/** The same posts with a person's labels and with a model's. Either may have no entities in a post. */
const corpora = fc.array(fc.tuple(marks, marks), { maxLength: 3 }).map((pairs) => {
  const all = [...pairs, [[true], []], [[], [false, true]]];
  const guesses = all.map(([, chosen], number) => marked(chosen, "GUESS", number));
  for (const entity of guesses.flatMap(({ entities }) => entities)) entity.score = 0.5;
  return { gold: all.map(([chosen], number) => marked(chosen, "GOLD", number)), guesses };
});

const read = (contents: string | Uint8Array, format: OutputFormat, options = {}) =>
  parseCorpus(contents, { name: `a.${extensionFor(format)}`, ...options });

/** Labelled files as we write them, and as other tools do. */
const SOURCES: Record<string, (gold: Document[]) => Promise<[string | Uint8Array, OutputFormat]>> = {
  ...Object.fromEntries(FORMATS.map((to) => [to, async (gold) => [await formatCorpus(gold, { to }), to]])),
  "accepted in Prodigy": async (gold) => {
    const answered = gold.map((one) => ({ ...one, fields: { answer: "accept" } }));
    return [await formatCorpus(answered, { to: "prodigy" }), "prodigy"];
  },
  "tags beside a text": async (gold) => {
    const lines = (await formatCorpus(gold, { to: "huggingface" })).trim().split("\n");
    return [jsonl(...lines.map((line, at) => ({ text: gold[at].text, ...JSON.parse(line) }))), "jsonl"];
  },
  "Label Studio's flat export": async (gold) => {
    const tasks = JSON.parse(await formatCorpus(gold, { to: "label-studio" }));
    const flat = tasks.map(({ id, data, annotations: [{ result }] }) => {
      return { ...data, id, annotator: 1, annotation_id: id, names: result.map(({ value }) => value) };
    });
    return [JSON.stringify(flat), "json"];
  },
};

test.each(Object.keys(SOURCES))("tagging %s gives only predictions, in every format", (source) =>
  fc.assert(
    fc.asyncProperty(corpora, async ({ gold, guesses }) => {
      const [contents, format] = await SOURCES[source](gold);
      expect(slices(await read(contents, format))).toEqual(slices(gold));
      const posts = await read(contents, format, { ignoreLabels: true });
      const tagged = posts.map((one, at) => ({ ...one, entities: guesses[at].entities }));
      for (const to of FORMATS) {
        const output = await formatCorpus(tagged, { to, predicted: true });
        expect(slices(await read(output, to, { readPredictions: true })), to).toEqual(slices(guesses));
        if (!SCORED.includes(to)) continue;
        expect(
          (await read(output, to)).filter(({ entities, predicted }) => entities && !predicted),
          to,
        ).toEqual([]);
        const accepted = await read(output, to, { acceptPredictions: true });
        expect(slices(accepted), to).toEqual(slices(guesses));
        expect(JSON.stringify(accepted.map(({ fields: _, ...rest }) => rest)), to).not.toMatch(/score|predicted/);
      }
    }),
    { seed: 3, numRuns: 4 },
  ),
);

test.each(FORMATS)("converting to %s keeps labels labels, and predictions predictions or says that it cannot", (to) =>
  fc.assert(
    fc.asyncProperty(corpora, async ({ gold, guesses }) => {
      const warnings: string[] = [];
      const again = async (posts: Document[]) =>
        read(await formatCorpus(posts, { to, onWarning: (message) => warnings.push(message) }), to);
      expect([(await again(gold)).some(({ predicted }) => predicted), warnings]).toEqual([false, []]);
      const labels = (await again(guesses)).filter(({ entities, predicted }) => entities && !predicted);
      if (SCORED.includes(to)) expect(labels).toEqual([]);
      else expect(warnings).toEqual([expect.stringContaining("will pass for labels")]);
    }),
    { seed: 3, numRuns: 5 },
  ),
);

test("a task with both gives its annotation as labels and its prediction as predictions", async () => {
  const result = (start: number) => [{ score: 0.4, value: { start, end: start + 3, labels: ["X"] } }];
  const both = { data: { text: "Goa Ann" }, annotations: [{ result: result(0) }] };
  const path = scratch({ "a.json": JSON.stringify([{ ...both, predictions: [{ result: result(4) }] }, both]) });
  const { labels } = await evaluate(path("a.json"), { predictions: path("a.json") });
  expect(labels).toMatchObject({ X: { gold: 2, predicted: 1, correct: 0 } });
});

test("predictions are not learnt from or scored against unless they are accepted", async () => {
  const entities = [{ text: "Goa", label: "LOC", start: 3, end: 6, score: 0.9 }];
  const file = scratch({ "a.jsonl": jsonl({ text: "hi", entities: [] }, { text: "in Goa", entities }) })("a.jsonl");
  await expect(train(file)).rejects.toThrow(/a.jsonl:1: .*predictions.*--accept-predictions/);
  await expect(evaluate(file, { predictions: file })).rejects.toThrow("--accept-predictions");
  expect((await evaluate(file, { predictions: file, acceptPredictions: true })).f1).toBe(1);
});

test("a table that leaves out posts with no entities is scored against all the gold posts", async () => {
  const gold = ["[Ann](X)", "in [Goa](X)", "hi"].map(post);
  const found = [post("Ann"), { ...gold[1], entities: [{ ...gold[1].entities[0], score: 0.9 }] }, post("hi")];
  const path = scratch({ "a.csv": await formatCorpus(found, { to: "csv", allPosts: false }) });
  expect(await evaluate(gold, { predictions: path("a.csv") })).toMatchObject({ precision: 1, recall: 0.5 });
});
