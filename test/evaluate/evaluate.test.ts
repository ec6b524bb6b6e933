import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { entityAt, fromTokens } from "../../src/core/document.ts";
import { applyTags } from "../../src/corpus/tagged.ts";
import { bootstrap, pairedBootstrap } from "../../src/evaluate/bootstrap.ts";
import { scoreConfusion } from "../../src/evaluate/confusion.ts";
import { evaluate } from "../../src/evaluate/evaluate.ts";
import { addScores, scoreEntities } from "../../src/evaluate/score.ts";
import { marked } from "../support/posts.ts";

/** A post from its tags; its words are w0, w1… unless given. */
function post(
  tags: string,
  words = tags
    .split(" ")
    .map((_, at) => `w${at}`)
    .join(" "),
) {
  return applyTags(fromTokens(words.split(" ")), tags.split(" "), "iob2");
}

const score = (gold: string, predicted: string, options = {}) =>
  evaluate([post(gold)], { predictions: [post(predicted)], ...options });

/** Chunks as conlleval finds them in BIO tags: one starts at a B, or wherever the type changes. */
function chunks(tags: string[]): string[] {
  const type = (at: number) => tags[at]?.slice(2);
  const starts = (at: number) => tags[at][0] === "B" || type(at) !== type(at - 1);
  return tags.flatMap((tag, first) => {
    if (tag === "O" || !starts(first)) return [];
    let end = first + 1;
    while (end < tags.length && !starts(end)) end++;
    return [`${type(first)} ${first} ${end}`];
  });
}

const tag = fc.constantFrom("O", "O", "B-X", "I-X", "B-Y", "I-Y");
const corpora = fc.array(fc.array(fc.tuple(tag, tag), { minLength: 1 }), { minLength: 2 });

test("counts, matrices and errors agree with a naive count of chunks", async () => {
  const property = fc.asyncProperty(corpora, async (corpus) => {
    const [gold, found] = [0, 1].map((side) => corpus.map((pairs) => pairs.map((pair) => pair[side])));
    const [wanted, given] = [gold, found].map((side) =>
      side.flatMap((tags, at) => chunks(tags).map((c) => `${c} ${at}`)),
    );
    const [posts, predictions] = [gold, found].map((side) => side.map((tags) => post(tags.join(" "))));
    const result = await evaluate(posts, { predictions, errors: true, samples: 0 });
    const correct = given.filter((chunk) => wanted.includes(chunk)).length;
    expect(result).toMatchObject({ gold: wanted.length, predicted: given.length, correct });
    expect(result).toMatchObject(scoreConfusion(result.confusion.entities));
    expect(result.errors.filter((error) => error.gold)).toHaveLength(wanted.length - correct);
    expect(result.errors.filter((error) => error.predicted)).toHaveLength(given.length - correct);
    const parts = posts.map(({ entities }, at) => scoreEntities([entities], [predictions[at].entities]));
    expect(result).toMatchObject(addScores(parts));
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test("micro, macro and token figures", async () => {
  const result = await score("B-X O B-X B-Y I-Y", "B-X B-Z B-X B-Y O");
  expect(result).toMatchObject({ precision: 2 / 4, recall: 2 / 3, f1: 4 / 7, macroF1: 1 / 3, accuracy: 3 / 5 });
  expect(result.confusion.tokens).toEqual({
    labels: ["X", "Y", "Z", "O"],
    counts: [
      [2, 0, 0, 0],
      [0, 1, 0, 1],
      [0, 0, 0, 0],
      [0, 0, 1, 0],
    ],
  });
});

describe("tag schemes", () => {
  test("I-I for B-I is right when lenient and wrong when strict", async () => {
    expect(await score("B-X I-X", "I-X I-X")).toMatchObject({ f1: 1, mode: "lenient" });
    expect(await score("B-X I-X", "I-X I-X", { strict: true })).toMatchObject({ f1: 0, mode: "strict" });
  });

  test.each([false, true])("the same spans score alike in any scheme (strict: %s)", async (strict) => {
    for (const predicted of ["B-X E-X B-X E-X S-Y", "B-X L-X B-X L-X U-Y"]) {
      expect(await score("B-X I-X B-X I-X B-Y", predicted, { strict })).toMatchObject({ f1: 1, accuracy: 1 });
    }
    expect(await score("I-X I-X B-X O I-Y", "I-X I-X B-X O I-Y", { strict })).toMatchObject({ correct: 3 });
  });
});

describe("choosing entities", () => {
  test("untyped, mapped and filtered", async () => {
    const sides = ["B-person B-group B-other", "B-PER B-ORG B-PER"] as const;
    expect((await score(...sides, { untyped: true })).f1).toBe(1);
    const map = { person: "PER", group: "ORG", other: "O" };
    expect(await score(...sides, { map })).toMatchObject({ gold: 2, predicted: 3, correct: 2 });
    expect(await score(...sides, { map, labels: ["ORG"] })).toMatchObject({ gold: 1, f1: 1 });
    await expect(score(...sides, { labels: ["ORF"] })).rejects.toThrow(/"ORF"/);
  });

  test("spellings of one type are paired, and other mismatches get a hint", async () => {
    const warnings = [];
    const onWarning = (text) => warnings.push(text);
    expect((await score("B-person B-Food", "B-PER B-FOOD", { onWarning })).f1).toBe(1);
    expect((await score("B-group", "B-ORG", { onWarning })).f1).toBe(0);
    expect(warnings).toEqual([expect.stringMatching(/FOOD=Food,PER=person/), expect.stringMatching(/--map group=ORG/)]);
  });

  test.each([
    [{ map: { persn: "X" } }, /no type "persn"/],
    [{ map: { X: "Z", y: "Z" } }, /no type "y"/],
    [{ dropLabels: ["Z"] }, /no type "Z"/],
    [{ samples: 0, seed: 3 }, /--seed has no effect/],
    [{ values: true }, /--values has no effect/],
    [{ minScore: 0.5 }, /without scores/],
  ])("%j is refused", async (options, message) => {
    await expect(score("B-X B-Y", "B-X B-Y", options)).rejects.toThrow(message);
  });

  test("only the types that the gold posts use are scored, unless all are asked for", async () => {
    const gold = marked("[FOOD sushi] in Goa", "hi Bo");
    const predictions = marked("[FOOD sushi] in [PLACE Goa]", "[FOOD hi] [PERSON Bo]");
    for (const untyped of [false, true]) {
      const result = await evaluate(gold, { predictions, untyped });
      expect(result).toMatchObject({ precision: 1 / 2, recall: 1, unscored: { PERSON: 1, PLACE: 1 } });
    }
    expect(await evaluate(gold, { predictions, allLabels: true })).toMatchObject({ precision: 1 / 4, unscored: {} });
    expect((await evaluate(gold, { predictions, labels: ["FOOD", "PLACE"] })).precision).toBe(1 / 3);
    // PLACE may be the system's name for CITY.
    const cities = marked("sushi in [CITY Goa]", "hi Bo");
    expect((await evaluate(cities, { predictions, untyped: true })).recall).toBe(1);
    expect((await evaluate(cities, { predictions })).predicted).toBe(4);
  });

  test("posts left out of the gold file are left out of the predictions", async () => {
    const gold = marked("RT @a: [X Goa]", "[X Pune]");
    const [missed, found] = marked("RT @a: Goa", "[X Pune]");
    for (const predictions of [[missed, found], [found]]) {
      expect(await evaluate(gold, { predictions, dropRetweets: true })).toMatchObject({ posts: 1, f1: 1 });
    }
  });

  test("a type that a post was not labelled for is no error", async () => {
    const gold = { ...post("B-X O"), labelled: ["X"] };
    expect((await evaluate([gold], { predictions: [post("B-X B-Y")] })).f1).toBe(1);
  });

  test("handles can be left out, in one token or two", async () => {
    const words = "@ann @ bob at Goa";
    const options = { predictions: [post("O O O O B-L", words)], skipHandles: true };
    expect(await evaluate([post("B-P B-P B-P O B-L", words)], options)).toMatchObject({ gold: 1, f1: 1 });
  });

  test("labels named like object properties are ordinary", async () => {
    const result = await score("B-constructor B-__proto__", "B-constructor B-__proto__", { map: {} });
    expect(Object.keys(result.labels)).toEqual(["__proto__", "constructor"]);
  });
});

describe("lining up", () => {
  test("changed tokens are scored by position, and counted", async () => {
    const warnings = [];
    const options = { predictions: [post("O O B-X", "you are Goa")], onWarning: (text) => warnings.push(text) };
    expect((await evaluate([post("O O B-X", "u r Goa")], options)).f1).toBe(1);
    expect(warnings).toEqual([expect.stringMatching(/^2 tokens in 1 posts/)]);
  });

  test("the same characters with other spacing line up", async () => {
    const text = "😍  (Goa)";
    const predictions = [{ text, entities: [entityAt(text, { start: 5, end: 8 }, "X")] }];
    expect((await evaluate([post("O O B-X O", "😍 ( Goa )")], { predictions })).f1).toBe(1);
  });

  test("part of a gold token stands for the token, once", async () => {
    const gold = post("B-X", "#GoaPune");
    const entities = [entityAt(gold.text, { start: 1, end: 4 }, "X"), entityAt(gold.text, { start: 4, end: 8 }, "X")];
    const predictions = [{ text: gold.text, entities }];
    expect(await evaluate([gold], { predictions })).toMatchObject({ predicted: 2, correct: 1 });
  });

  test("missing posts, missing tokens and unlabelled gold are refused", async () => {
    await expect(evaluate([post("O"), post("O")], { predictions: [post("O")] })).rejects.toThrow(/1 predicted.*2 gold/);
    await expect(evaluate([post("O O", "a b")], { predictions: [post("O O", "c d")] })).rejects.toThrow(/other posts/);
    await expect(evaluate([post("O")], { predictions: [{ text: "w0" }] })).rejects.toThrow(/no predictions/);
    await expect(score("O O", "O")).rejects.toThrow(/Post 1 has 1 tokens.* has 2/);
    await expect(evaluate([{ text: "w0" }], { predictions: [post("O")] })).rejects.toThrow(/no labels/);
  });
});

test("errors are named by kind, in order", async () => {
  const { errors } = await score("B-X O B-X I-X O B-X O", "B-Y O O B-X O O B-X", { errors: true });
  expect(errors.map(({ kind }) => kind)).toEqual(["type", "boundary", "missed", "spurious"]);
});

describe("bootstrap", () => {
  const posts = (right: (at: number) => boolean) =>
    Array.from({ length: 400 }, (_, at) => ({ gold: 1, predicted: 1, correct: Number(right(at)) }));

  test("matches the binomial interval", () => {
    const [low, high] = bootstrap(
      posts((at) => at < 200),
      { samples: 4000 },
    );
    const half = 1.96 * Math.sqrt(0.25 / 400);
    expect(low).toBeCloseTo(0.5 - half, 2);
    expect(high).toBeCloseTo(0.5 + half, 2);
  });

  test("pairing finds a small steady gain, and no gain in an even trade", () => {
    const baseline = posts((at) => at < 200);
    const steady = pairedBootstrap(
      posts((at) => at < 210),
      baseline,
    );
    expect(steady.difference).toBeCloseTo(0.025);
    expect(steady.interval[0]).toBeGreaterThan(0);
    expect(steady.p).toBeLessThan(0.01);
    expect(
      pairedBootstrap(
        posts((at) => at >= 200),
        baseline,
      ).p,
    ).toBeGreaterThan(0.8);
  });
});
