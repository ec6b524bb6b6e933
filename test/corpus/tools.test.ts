import { describe, expect, test } from "vitest";
import { checkDocuments } from "../../src/corpus/check.ts";
import { Cleaner } from "../../src/corpus/clean.ts";
import { parseCorpus } from "../../src/corpus/read.ts";
import { crossFolds, splitCorpus } from "../../src/corpus/split.ts";
import { post, slices, texts } from "./support.ts";

describe("splitting", () => {
  const corpus = Array.from({ length: 300 }, (_, n) =>
    post(`post ${n} ${n < 10 ? "[x](RARE)" : ""} ${n % 3 === 0 ? "[y](COMMON)" : ""}`),
  );
  const count = (part: typeof corpus, label: string) =>
    slices(part)
      .flat()
      .filter((slice) => slice.startsWith(label)).length;

  test("parts have their share of posts and of each type", () => {
    const parts = splitCorpus(corpus);
    expect(parts.map(({ length }) => length)).toEqual([240, 30, 30]);
    expect(parts.map((part) => count(part, "RARE"))).toEqual([8, 1, 1]);
    expect(parts.map((part) => count(part, "COMMON"))).toEqual([80, 10, 10]);
    expect(new Set(parts.flat()).size).toBe(300);
  });

  test("the seed decides the parts", () => {
    const test = (seed: number) => texts(splitCorpus(corpus, { ratio: [0.8], seed })[1]);
    expect(test(2)).toEqual(test(2));
    expect(test(2)).not.toEqual(test(3));
  });

  test("copies stay on one side, and each post is tested once", () => {
    const withCopies = [
      ...corpus,
      ...corpus.slice(0, 50).map(({ text }) => ({ text: `RT @a: ${text.toUpperCase()}` })),
    ];
    const folds = crossFolds(withCopies, 5);
    for (const { train, test } of folds) {
      const { problems } = checkDocuments([
        { file: "a", documents: train },
        { file: "b", documents: test },
      ]);
      expect([train.length, test.length, problems.filter(({ kind }) => kind === "leak")]).toEqual([280, 70, []]);
    }
  });

  test("no part is left empty", () => {
    expect(splitCorpus(corpus.slice(0, 3)).map(({ length }) => length)).toEqual([1, 1, 1]);
    expect(() => splitCorpus(corpus.slice(0, 3), { folds: 9 })).toThrow("cannot fill 9 parts");
  });
});

test("checking finds each kind of fault, at its line", async () => {
  const read = async (file: string, contents: string) => ({
    file,
    format: "conll" as const,
    documents: await parseCorpus(contents, { name: file }),
  });
  const train = await read("a.conll", "@\tO\nann\tB-PER\n\n@bob\tB-PER\nin\tO\nGoa\tI-LOC\n\nCy\tB-per\n\ncy\tO\n");
  const { files, problems } = checkDocuments([train, await read("b.conll", "x\tO\n\nCy\tB-PER\n")]);
  expect(files[0]).toMatchObject({
    posts: 4,
    tokens: 7,
    entities: 4,
    scheme: "iob2",
    labels: { PER: 2, LOC: 1, per: 1 },
  });
  expect(problems.map(({ kind, file, line }) => `${kind} ${file}:${line}`).sort()).toEqual([
    "duplicate a.conll:10",
    "illegal a.conll:6",
    "label-case a.conll:8",
    "leak b.conll:3",
    "mixed-markers a.conll:1",
  ]);
});

test("keeping a label that the map renames is refused, unless another takes its name", () => {
  expect(() => new Cleaner({ map: { per: "PERSON" }, labels: ["per"] })).toThrow(/new names/);
  const swapping = new Cleaner({ map: { per: "loc", loc: "per" }, labels: ["per"] });
  expect(slices(swapping.clean([post("[Ann](per) [Goa](loc)")]))).toEqual([["per:Goa"]]);
});

test("cleaning maps and drops labels, retweets and copies", () => {
  const cleaner = new Cleaner({
    map: { per: "PERSON", misc: "", typo: "X" },
    dropLabels: ["loc"],
    dropRetweets: true,
    dropDuplicates: true,
  });
  const first = cleaner.clean([
    post("[Ann](per) [x](misc) [Goa](loc) [BBC](org)"),
    post("RT @a: hi"),
    { text: "b", fields: { reblog: {} } },
  ]);
  expect(slices(first)).toEqual([["PERSON:Ann", "org:BBC"]]);
  expect(texts(cleaner.clean([post("ann x goa bbc http://t.co/1"), post("art @ home")]))).toEqual(["art @ home"]);
  expect([cleaner.dropped, cleaner.unmet()]).toEqual([
    { retweets: 2, duplicates: 1, unlabelled: 0, entities: 2 },
    ["typo"],
  ]);
});
