import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { workbook } from "../../scripts/docs/workbook.ts";
import type { Document } from "../../src/core/document.ts";
import { MixtagError } from "../../src/core/errors.ts";
import { extensionFor, type OutputFormat, READABLE } from "../../src/corpus/format-names.ts";
import { collect } from "../../src/corpus/input.ts";
import { parseCorpus, readDocuments } from "../../src/corpus/read.ts";
import { formatCorpus } from "../../src/corpus/write.ts";
import { post, slices } from "./support.ts";

const runs = { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 40) };
const word = fc.constantFrom(
  ..."Goa new #tag @me 😀 👨‍👩‍👧 e\u0301t दिल्ली القاهرة \" , ; ' = '= -1 \\ : | # &amp; text O _ 7 [ {".split(" "),
);
const gap = fc.constantFrom(" ", " ", "", "  ", "\r\n", "\n", "\t", "\u00a0");
const piece = fc.tuple(word, gap, word, fc.constantFrom(undefined, undefined, "LOC", "creative-work"), gap);

const posts: fc.Arbitrary<Document[]> = fc.array(
  fc.tuple(gap, fc.array(piece, { minLength: 1, maxLength: 5 })).map(([lead, pieces]) => {
    const document = { text: lead, entities: [] };
    for (const [first, inner, last, label, after] of pieces) {
      const [start, text] = [document.text.length, first + inner + last];
      if (label) document.entities.push({ text, label, start, end: start + text.length });
      document.text += text + after;
    }
    return document;
  }),
  { minLength: 1, maxLength: 4 },
);

const EXACT: OutputFormat[] = [
  "jsonl",
  "json",
  "csv",
  "tsv",
  "xlsx",
  "conllu",
  "spacy",
  "prodigy",
  "doccano",
  "label-studio",
  "huggingface",
];
const RESPACED: OutputFormat[] = ["conll", "token-csv", "crfsuite", "mentions"];
const nameFor = (to: OutputFormat): string => `file.${extensionFor(to)}`;

test.each(EXACT)("%s gives back the text and every span, with no option", (to) =>
  fc.assert(
    fc.asyncProperty(posts, async (documents) => {
      const again = await parseCorpus(await formatCorpus(documents, { to }), { name: nameFor(to) });
      expect(again.map(({ text, entities }) => ({ text, entities }))).toEqual(documents);
    }),
    runs,
  ),
);

test.each(RESPACED)("%s gives back everything but the spacing", (to) => {
  const unspaced = (documents: Document[]) =>
    documents.map(({ text, entities }) =>
      [text, ...entities.flatMap(({ start, end, label }) => [text.slice(0, start), text.slice(start, end), label])].map(
        (part) => part.replace(/\s/g, ""),
      ),
    );
  return fc.assert(
    fc.asyncProperty(posts, fc.constantFrom("iob1", "iob2", "bioes", "bilou"), async (documents, scheme) => {
      const all = [post("hi [Goa](LOC)"), ...documents];
      const written = await formatCorpus(all, to === "mentions" ? { to } : { to, scheme });
      expect(unspaced(await parseCorpus(written, { name: nameFor(to) }))).toEqual(unspaced(all));
    }),
    runs,
  );
});

test.each(["jsonl", "json", "csv", "tsv", "xlsx", "doccano", "label-studio"] as const)(
  "%s keeps fields, and unlabelled posts unlabelled",
  async (to) => {
    const documents = [
      { text: "a", fields: { id: "1", user: "@x" } },
      { text: "b", fields: { id: "2", user: "" } },
    ];
    const again = await parseCorpus(await formatCorpus(documents, { to }), { name: nameFor(to) });
    expect(again.map(({ source: _, ...rest }) => rest)).toEqual(documents);
  },
);

test("jsonl keeps tokens, columns, plain sequences and partial labelling", async () => {
  const [{ tags: _, source: __, ...document }] = await parseCorpus("a b\ten\tN\nc\thi\tV\n\n", { from: "conll" });
  const whole = { ...document, labelled: ["N", "V"] };
  expect(await parseCorpus(await formatCorpus([whole]))).toEqual([{ ...whole, source: expect.anything() }]);
});

test("CSV is read and written as csv-parse and csv-stringify do", () => {
  const cell = fc
    .string({ unit: fc.constantFrom("a", "é", '"', ",", ";", " ", "\n", "\r\n") })
    .map((text) => `x${text}`);
  return fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(cell, cell), { minLength: 1 }),
      fc.constantFrom(",", ";"),
      async (rows, delimiter) => {
        const documents = await parseCorpus(stringify([["id", "text"], ...rows], { delimiter }), { from: "csv" });
        expect(documents.map(({ text, fields }) => [fields.id, text])).toEqual(rows);
        expect(parse(await formatCorpus(documents, { to: "csv" }))).toEqual([["id", "text"], ...rows]);
      },
    ),
    runs,
  );
});

test("where the chunks fall changes nothing", () =>
  fc.assert(
    fc.asyncProperty(
      posts,
      fc.constantFrom("jsonl", "json", "csv", "conll"),
      fc.integer({ min: 1, max: 9 }),
      async (documents, to, size) => {
        const lead = Array.from({ length: 4 }, () => post(`${"x".repeat(17_000)} [Goa](LOC)`));
        const bytes = Buffer.from(await formatCorpus([...lead, ...documents], { to }));
        const chunks = [bytes.subarray(0, 68_000)];
        for (let at = 68_000; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size));
        expect(await collect(readDocuments({ name: nameFor(to), chunks }))).toEqual(
          await parseCorpus(bytes, { name: nameFor(to) }),
        );
      },
    ),
    { ...runs, numRuns: runs.numRuns / 2 },
  ));

test("mangled input gives sound posts or one of our errors", async () => {
  const documents = [post("😀 [New Delhi](LOC), hi"), { ...post("[Ann](PER) x"), fields: { id: "1" } }];
  const samples = await Promise.all(
    [...EXACT, ...RESPACED].map(async (to) => Buffer.from(await formatCorpus(documents, { to }))),
  );
  samples.push(Buffer.from(workbook([["text"], ["hi"]])));
  const insertion = fc.constantFrom(
    "",
    '"',
    "\t",
    "\n",
    ",",
    "[",
    "{",
    "}",
    "]",
    "null",
    "-",
    "9",
    "\0",
    "\xff",
    "[]",
    "{}",
    '""',
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), insertion), { minLength: 1, maxLength: 3 });
  const from = fc.option(fc.constantFrom(...READABLE), { nil: undefined, freq: 2 });
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...samples),
      edits,
      from,
      fc.boolean(),
      async (sample, changes, format, ignoreLabels) => {
        let bytes = sample;
        for (const [place, cut, text] of changes) {
          const at = place % (bytes.length + 1);
          bytes = Buffer.concat([bytes.subarray(0, at), Buffer.from(text, "latin1"), bytes.subarray(at + cut)]);
        }
        const read = await parseCorpus(bytes, { from: format, ignoreLabels }).catch((error) => {
          if (error instanceof MixtagError) return [];
          throw error;
        });
        expect(slices(read)).toEqual(
          read.map(({ entities = [] }) => entities.map(({ label, text }) => `${label}:${text}`)),
        );
        for (const one of read) await formatCorpus([one], { to: "conllu" });
      },
    ),
    { ...runs, numRuns: runs.numRuns * 25 },
  );
});
