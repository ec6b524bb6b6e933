import { mkdirSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { encodeModel } from "../../../src/core/model/file.ts";
import { fingerprintsOf } from "../../../src/core/text/fingerprint.ts";
import { tokenize } from "../../../src/core/text/tokenize.ts";
import { MentionEncoder } from "../../../src/models/typing/encoder.ts";
import { examplesOf, fitRows } from "../../../src/models/typing/examples.ts";
import { THESIS_FEATURES } from "../../../src/models/typing/features.ts";
import { nodeHost } from "../../../src/node/host/host.ts";
import { CLASSIFIERS, evaluate, load, save, train } from "../../../src/node.ts";
import { quantise } from "../../../src/vectors/quantise.ts";
import { parseVectors } from "../../../src/vectors/select.ts";
import { mixtag, scratch } from "../../support/cli.ts";

const PEOPLE = ["ana", "luis", "ravi", "mita", "omar", "sara", "nina", "pedro"];
const PLACES = ["lima", "pune", "dhaka", "quito", "cusco", "delhi", "leon", "goa"];
const VECTORS = [
  ...["saw", "today", "love", "in"].map((word, at) => `${word} 0 0 1 ${at / 4}`),
  ...PEOPLE.map((word, at) => `${word} 1 0.1 0 ${at / 40}`),
  ...PLACES.map((word, at) => `${word} 0.1 1 0 ${at / 40}`),
].join("\n");

/** `[name|LABEL]` marks an entity. */
function post(marked) {
  const entities = [];
  let cut = 0;
  const text = marked.replace(/\[(.*?)\|(.*?)\]/g, (whole, name, label, at) => {
    entities.push({ text: name, label, start: at - cut, end: at - cut + name.length });
    cut += whole.length - name.length;
    return name;
  });
  return { text, entities };
}

const postsOf = (from, to) => [
  ...PEOPLE.slice(from, to).map((name) => post(`saw [${name}|PER] today`)),
  ...PLACES.slice(from, to).map((name) => post(`saw [${name}|LOC] today`)),
];
const [seen, unseen] = [postsOf(0, 6), postsOf(6, 8)];
const jsonl = (posts) => posts.map((record) => JSON.stringify(record)).join("\n");
const trainTyper = (options) =>
  train(seen, { recipe: "typing", vectors: scratch({ v: VECTORS })("v"), groups: ["vector"], ...options });
const labelsOf = (entities) => entities.map(({ label }) => label);

async function encoderOf(features, resources) {
  const table = quantise(await parseVectors([Buffer.from(VECTORS)], "v"));
  return MentionEncoder.open({ features, vectors: { table }, split: false, ...resources });
}

function valuesOf(encoder, marked, centroids = []) {
  const [example] = examplesOf(encoder, [post(marked)]);
  return encoder.describe(example, centroids).flatMap((values) => [...values]);
}

test.each([
  ["[Ana Luis|X] was here", [0, 0, 1, 0, 1 / 4]],
  ["go #[NYC|X]", [1, 0, 0, 1, 1]],
  ["hi [@McLean|X] and you", [0, 1, 0, 0, 2 / 4]],
  ["a [R2-D2 U.S.|X]", [0, 0, 1, 1, 2 / 3]],
  ["[दिल्ली|X]", [0, 0, 0, 0, 1]],
])("hashtag, at, title, capitals and position of %s", async (marked, expected) => {
  expect(valuesOf(await encoderOf(["hashtag", "at", "title", "capitals", "position"]), marked)).toEqual(expected);
});

test("parts of speech are numbered, with 0 beyond the post and one more for mixed", async () => {
  const tagged = { ...post("[saw|V] [ana|N] [luis|N]"), plain: true, tokens: tokenize("saw ana luis") };
  const partOfSpeech = (await train([tagged, tagged], { recipe: "sequence" })).data;
  const encoder = await encoderOf(["pos", "previous-pos", "next-pos"], { partOfSpeech });
  expect(valuesOf(encoder, "saw [ana luis|X]")).toEqual([1, 2, 0]);
  expect(valuesOf(encoder, "[saw ana|X] luis")).toEqual([3, 0, 1]);
});

test("cosines are of the known words' mean, and 0 when no word is known", async () => {
  const encoder = await encoderOf(["cosine"]);
  const axes = [new Float32Array([1, 0, 0, 0]), new Float32Array([0, 0, 1, 0])];
  const [first, second] = valuesOf(encoder, "[#Ana xyz saw|X]", axes);
  expect(first).toBeCloseTo(1 / Math.hypot(1, 0.1, 1), 2);
  expect(second).toBeCloseTo(first, 5);
  expect(valuesOf(encoder, "[xyz|X]", axes)).toEqual([0, 0]);
});

test("a training mention's features do not depend on its own label, or on its name's other mentions", async () => {
  const encoder = await encoderOf(["cosine"]);
  const cosinesWith = (label) => {
    const posts = [post(`[love|${label}]`), post(`in #[LOVE|${label}]`), ...seen];
    const { matrix, fitted } = fitRows(encoder, examplesOf(encoder, posts));
    return [0, 1].map((column) =>
      (matrix.values[column] / fitted.scaling.factors[column] + fitted.scaling.means[column]).toFixed(4),
    );
  };
  expect(cosinesWith("PER")).toEqual(cosinesWith("LOC"));
});

test.each(CLASSIFIERS)("with %s, types names that it has not seen", async (classifier) => {
  const model = await trainTyper({ classifier, groups: ["cosine"] });
  expect(await evaluate(unseen, { model, samples: 0 })).toMatchObject({ f1: 1, macroF1: 1 });
});

test("cuts hashtags into words, ignores given labels, and is whole in its file", async () => {
  const path = scratch()("typer.mixtag");
  await save(await trainTyper({ groups: ["vector"] }), path);
  const entities = (await load(path)).tag(post("saw [#lovegoa|PER] today saw [@Nina_99|LOC] today"));
  expect(entities.map(({ text, label }) => [text, label])).toEqual([
    ["#lovegoa", "LOC"],
    ["@Nina_99", "PER"],
  ]);
  expect(entities.every(({ score }) => score >= 0.5 && score <= 1)).toBe(true);
});

test("learns overlapping mentions", async () => {
  const nested = {
    text: "lima pune",
    entities: [
      { text: "lima pune", label: "LOC", start: 0, end: 9 },
      { text: "pune", label: "LOC", start: 5, end: 9 },
    ],
  };
  const model = await train([...seen, nested], {
    recipe: "typing",
    classifier: "tree",
    vectors: scratch({ v: VECTORS })("v"),
  });
  expect(labelsOf(model.tag(nested))).toEqual(["LOC", "LOC"]);
});

test("reads the bundled model's word rows when given no vectors", async () => {
  const posts = (names, label) => names.split(" ").map((name) => post(`[${name}|${label}]`));
  const corpus = [
    ...posts("Michael Jennifer David Sarah Robert Emma", "PER"),
    ...posts("London Paris Chicago Madrid Tokyo Berlin", "LOC"),
  ];
  const model = await train(corpus, { recipe: "typing", groups: ["vector"] });
  expect(labelsOf(model.tag(post("[Jessica|X] [Toronto|X]")))).toEqual(["PER", "LOC"]);
  // The rows were learnt from labelled posts, which a score on those posts must own up to.
  expect(model.data.fingerprints.length).toBeGreaterThan(corpus.length);
});

test("the bundled model's probabilities type handles and hashtags, and never describe a post that it learnt", async () => {
  const corpus = ["Mary", "Kevin", "Laura", "Peter"].map((name) => post(`I had lunch with [${name}|PER] and her mum`));
  corpus.push(...["Denver", "Rome", "Kenya", "Lima"].map((name) => post(`just landed in [${name}|LOC] tonight`)));
  const model = await train(corpus, { recipe: "typing", groups: ["tagger"], classifier: "logistic" });
  expect(labelsOf(model.tag(post("dinner with [@JessicaSmith|X] in #[Toronto|X]")))).toEqual(["PER", "LOC"]);

  const warnings = [];
  const havingLearnt = await encodeModel({ ...(await load()).data, fingerprints: fingerprintsOf(corpus) });
  const spy = vi.spyOn(nodeHost, "bundledModel").mockResolvedValue(havingLearnt);
  onTestFinished(() => spy.mockRestore());
  const { data } = await train(corpus, { recipe: "typing", onWarning: (message) => warnings.push(message) });
  expect(data.borrowed.features).not.toContain("tagger");
  expect(warnings).toEqual([expect.stringMatching(/learnt the labels of \d+ of these posts/)]);
});

test("follows another tagger, in memory and once saved", async () => {
  const untyped = seen.map(({ text, entities }) => ({
    text,
    entities: entities.map((entity) => ({ ...entity, label: "NAME" })),
  }));
  const finder = await train(untyped, { recipe: "linear" });
  const both = finder.withTyper(await trainTyper({ groups: ["vector", "cosine"] }));
  expect(labelsOf(finder.tag("saw goa today"))).toEqual(["NAME"]);
  expect(both.labels).toEqual(["LOC", "PER"]);
  expect(both.tag("saw goa today")).toMatchObject([{ text: "goa", label: "LOC" }]);
  expect((await load(await both.toBytes())).tag("saw nina today")).toEqual(both.tag("saw nina today"));
  expect(() => finder.withTyper(finder)).toThrow(/cannot retype/);
});

test("the command types the spans of a file, also once threads join in", async () => {
  const file = scratch({ "spans.jsonl": `${JSON.stringify(post("saw [goa|X] today"))}\n`.repeat(60_000) });
  await save(await trainTyper({ groups: ["vector", "cosine"] }), file("m.mixtag"));
  const { stdout, status } = mixtag(["tag", file("spans.jsonl"), "--model", file("m.mixtag"), "--threads", "2"]);
  expect(status).toBe(0);
  expect(stdout.match(/"label":"LOC"/g)).toHaveLength(60_000);
});

test("says what is wrong", async () => {
  const typer = await trainTyper();
  expect(() => typer.tag("saw goa")).toThrow(/--retype/);
  await expect(trainTyper({ groups: ["colour"] })).rejects.toThrow(/no feature "colour"/);
  await expect(trainTyper({ groups: ["pos"] })).rejects.toThrow(/no helper/);
  await expect(trainTyper({ learner: "crf" })).rejects.toThrow(/--learner/);
  await expect(train([post("nothing")], { recipe: "typing" })).rejects.toThrow(/no mentions/);
});

test("the commands train the thesis's recipe, score it and retype with it", async () => {
  const path = scratch({ v: VECTORS, "seen.jsonl": jsonl(seen), "unseen.jsonl": jsonl(unseen) });
  mkdirSync(path("ritter"));
  writeFileSync(path("ritter/pos.txt"), "I PRP\nsaw VBD\nTom NNP\n\nsee VB\nyou PRP\ntoday NN\n");
  mkdirSync(path("lexicons"));
  writeFileSync(path("lexicons/50mpaths2.txt.gz"), "01\tsaw\t9\n");
  const options = [
    "--recipe",
    "thesis",
    "--groups",
    THESIS_FEATURES.join(),
    "--resources",
    path(),
    "--vectors",
    path("v"),
  ];
  expect(mixtag(["train", path("seen.jsonl"), ...options, "-o", path("typer")]).status).toBe(0);
  const { stdout } = mixtag(["eval", path("unseen.jsonl"), "--model", path("typer"), "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ f1: 1, macroF1: 1 });
  await save(await train(seen, { recipe: "linear" }), path("finder"));
  const tagged = mixtag(["tag", "--text", "saw goa today", "--model", path("finder"), "--retype", path("typer")]);
  expect(JSON.parse(tagged.stdout).entities).toMatchObject([{ text: "goa", label: "LOC" }]);
});

test.each(["vector", "centroid"])("a sequence tagger finds unseen names by the %s feature", async (feature) => {
  const steps = [
    { name: "vector", type: "vectors" },
    { name: "centroid", type: "centroids", vectors: "vector" },
    { name: "entities", type: "tagger", l2: 0.01, features: { only: [feature] } },
  ];
  const tagger = await train(seen, { recipe: { steps }, vectors: scratch({ v: VECTORS })("v") });
  const found = (await load(await tagger.toBytes())).tag("saw Goa today saw #nina today");
  expect(found.map(({ text, label }) => [text, label])).toEqual([
    ["Goa", "LOC"],
    ["#nina", "PER"],
  ]);
});
