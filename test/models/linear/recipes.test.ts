import { existsSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { fromTokens } from "../../../src/core/document.ts";
import { fingerprint } from "../../../src/core/text/fingerprint.ts";
import { inspect, load, train, writeCorpus } from "../../../src/node.ts";
import { mixtag, scratch } from "../../support/cli.ts";
import { madeUpPosts, marked, named } from "../../support/posts.ts";

const taggerOn = (templates, more = {}) => ({
  name: "entities",
  type: "tagger",
  l2: 0.01,
  outsideBias: 0,
  features: { all: templates },
  ...more,
});
const weightOf = (tagger, pattern) => {
  const strongest = Object.values(inspect(tagger).strongest.entities).flat();
  return Math.max(0, ...strongest.filter(([name]) => pattern.test(name)).map(([, weight]) => weight));
};

test("word lists and clusters find names that training never saw, and travel in the model", async () => {
  const path = scratch({
    "places.txt": "\ufeffGoa\r\n\r\nNew York\r\nSan Juan del Sur\r\nLa Paz\r\n",
    "paths.gz": gzipSync("01\tgita\t9\n01\tmaria\t7\n10\tsaw\t5\n10\tfog\t5\n10\tyork\t5\n"),
  });
  const steps = [
    { name: "places", type: "lists", files: { place: ["places.txt"] } },
    { name: "cluster", type: "clusters", file: "paths.gz" },
    taggerOn(["places", "cluster"]),
  ];
  const posts = marked(
    "saw [PLACE goa] fog",
    "[PLACE new york] saw fog",
    "saw [PERSON gita]",
    "[PERSON gita] saw york",
    "new fog saw it",
  );
  const tagger = await load(await (await train(posts, { recipe: { steps }, resources: path() })).toBytes());
  expect(named(tagger.tag("saw LA PAZ fog #Goa saw Maria"))).toEqual(["PLACE LA PAZ", "PLACE #Goa", "PERSON Maria"]);
});

test.each([
  [{ name: "seen", type: "lists", training: true }],
  [{ name: "seen", type: "statistics", measure: "pmi" }],
  [{ name: "seen", type: "tagger", l2: 0.001, features: { all: ["word"] } }],
])("what a step learns from a post's own labels never reaches the next step (%j)", async (step) => {
  // Every name occurs once, and in a duplicated post, so out of fold the step knows none of them.
  const lines = Array.from({ length: 60 }, (_, index) => (index % 2 ? `[NAME a${index}x]` : `a${index}x`));
  const tagger = await train(marked(...lines, ...lines), { recipe: { steps: [step, taggerOn(["seen"])] } });
  expect(tagger.data.trained.entities.training.loss).toBeGreaterThan(0.9 * 120 * Math.LN2);
});

test("a helper is cleared of the main, development and excluded posts, and shows its tags", async () => {
  const [own, main, dev, excluded] = [1, 2, 3, 4].map((seed) => madeUpPosts(40, seed));
  const path = scratch();
  await writeCorpus([...own, ...main, ...dev, ...excluded], path("helper.conll"), { to: "conll" });
  const helper = { ...taggerOn(["lower[-1..1]", "case"]), name: "helper", corpus: { files: ["helper.conll"] } };
  const tagger = await train(main, {
    recipe: { steps: [helper, taggerOn(["helper"])] },
    resources: path(),
    dev,
    exclude: excluded,
  });
  const remembers = ({ text }) => tagger.data.fingerprints.includes(fingerprint(text));
  expect([own.every(remembers), dev.some(remembers), excluded.some(remembers)]).toEqual([true, false, false]);
  expect(weightOf(tagger, /^helper\[0\]=B-PLACE/)).toBeGreaterThan(1);
  expect(tagger.model.columns(fromTokens(["flying", "to", "Balinor"]))).toEqual({ helper: ["O", "O", "B-PLACE"] });
});

test("a merge takes the lexicon first, and keeps only spans that the untyped model found", async () => {
  const steps = [
    { ...taggerOn(["lower[-1..1]", "case"], { map: { "*": "ENTITY" } }), name: "untyped" },
    taggerOn(["lower[-1..1]", "case"]),
    { name: "lexicon", type: "lists", phrases: { SHIP: ["Balinor", "tomorrow"] } },
    { name: "merged", type: "merge", from: ["lexicon", "entities"], within: "untyped" },
  ];
  const posts = madeUpPosts(100);
  const tagger = await train(posts, { recipe: { steps } });
  expect(named(tagger.tag("flying to Balinor tomorrow"))).toEqual(["SHIP Balinor"]);
  expect(named(tagger.tag("flying to Temarus tomorrow"))).toEqual(["PLACE Temarus"]);
  expect((await train(posts, { recipe: { steps }, stage: "untyped" })).labels).toEqual(["ENTITY"]);
});

test("skipped links and segments leave offsets in the untouched text", async () => {
  const tagger = await train(madeUpPosts(100), {
    recipe: { skip: ["url"], segment: true, steps: [taggerOn(["lower[-1..1]", "case"])] },
  });
  const text = "😀 so tired!!!flying to http://t.co/x Balinor tomorrow";
  expect(tagger.tag(text)).toMatchObject([{ text: "Balinor", label: "PLACE", start: text.indexOf("Balinor") }]);
});

test("raw text is cut as the training corpus was", async () => {
  const posts = ["ana", "bo", "cy", "di"].map((name) => {
    const post = fromTokens(["hi", "@", name, "do", "n't", "go"]);
    return { ...post, entities: [{ ...post.tokens[2], text: name, label: "PERSON" }] };
  });
  const tagger = await train(posts, { recipe: "linear" });
  expect(tagger.data.tokenStyle).toEqual(["handles", "negations"]);
  expect(named(tagger.tag("hi @eve don't go"))).toEqual(["PERSON eve"]);
});

test("a CRF++ template file reads input columns, and a post without them is refused", async () => {
  const path = scratch({
    template: "# words\r\nU01:%x[0,1]\r\nU02:%x[-1,0]/%x[0,1]\r\n\r\nB\r\n",
    "train.conll": "to IN O\nGoa NNP B-LOC\n\nin IN O\nAgra NNP B-LOC\nrain NN O\n",
    "test.conll": "at IN O\nPuri NNP B-LOC\n",
  });
  expect(
    mixtag(["train", path("train.conll"), "--recipe", path("template"), "--l2", "0.01", "-o", path("m")]).status,
  ).toBe(0);
  expect(JSON.parse(mixtag(["eval", path("test.conll"), "--model", path("m"), "--json"]).stdout).f1).toBe(1);
  expect(mixtag(["tag", "--model", path("m"), "--text", "at Puri"]).stderr).toMatch(/column "2"/);
});

test("inspect's effects add up to the odds between a token's two best tags", async () => {
  const tagger = await train(marked("[PLACE Goa]", "[PLACE Agra]", "rain", "Rain"), {
    recipe: { steps: [taggerOn(["word", "case"], { l2: 1 })] },
  });
  const [{ tag, rival, probability, features }] = inspect(tagger, { text: "Goa" }).explanations;
  expect([tag, rival, features[0][0]]).toEqual(["B-PLACE", "O", "case[0]=title"]);
  expect(features.reduce((sum, [, effect]) => sum + effect, 0)).toBeCloseTo(
    Math.log(probability / (1 - probability)),
    3,
  );
});

test.each([
  [["--recipe", "wnut16"], 1, /mixtag data get/],
  [["--recipe", "nonesuch"], 2, /no recipe "nonesuch".*wnut16/],
  [["--recipe", "linear", "--groups", "colour"], 2, /no feature group "colour"/],
  [["--l2", "-1"], 2, /l2/],
  [["--recipe", "bad.json"], 1, /bad\.json.*steps\.0\.features/],
  [["--recipe", "unknown.json"], 1, /"sufix\(3\)".*suffix\(n\)/],
  [["--recipe", "template"], 1, /template:2.*not a CRF\+\+ template/],
])("train %j fails clearly and writes nothing", (flags, status, message) => {
  const path = scratch({
    "train.conll": "to O\nGoa B-LOC\n",
    "bad.json": '{"steps": [{"name": "a", "type": "tagger"}]}',
    "unknown.json": JSON.stringify({ steps: [taggerOn(["sufix(3)"])] }),
    template: "B\nU01:%y[0,0]\n",
  });
  expect(mixtag(["train", "train.conll", "-o", "m", ...flags], { cwd: path() })).toMatchObject({
    status,
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(path("m"))).toBe(false);
});
