import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test, vi } from "vitest";
import { evaluate, save, sweep, train } from "../../src/node.ts";
import { CLI, mixtag, scratch } from "../support/cli.ts";
import { madeUpPosts, marked } from "../support/posts.ts";
import { conll, cuedPosts, RECIPE } from "./corpora.ts";

const [TRAIN, DEV, TEST] = [cuedPosts(60, 1), cuedPosts(20, 2), cuedPosts(20, 3)];

test("learners and feature groups are compared, and a trial scores as train and evaluate do", async () => {
  const recipe = scratch({ "cued.json": RECIPE })("cued.json");
  const options = { dev: [DEV], test: [TEST], names: ["toy"], recipe: [recipe], threads: 2 };
  const { results, winners } = await sweep([TRAIN], {
    ...options,
    learner: ["crf", "mira"],
    vary: ["alone", "without"],
  });
  expect(results.map(({ learner, groups }) => `${learner} ${groups}`)).toEqual(
    ["cue,noise", "cue", "noise"].flatMap((groups) => [`crf ${groups}`, `mira ${groups}`]),
  );
  expect(winners).toMatchObject([{ groups: ["cue"], dev: { f1: 1 }, tests: { toy: { f1: 1 } } }]);

  const model = await train(TRAIN, { recipe, dev: DEV, learner: "mira", groups: ["noise"] });
  const { f1, labels } = await evaluate(TEST, { model });
  expect(f1).toBeLessThan(0.8);
  expect(results[5].tests.toy).toMatchObject({ f1, labels });
});

test("every training set meets every test set, beside a baseline whose overlap is reported", async () => {
  const path = scratch({ "cued.json": RECIPE });
  const recipe = path("cued.json");
  await save(await train([...TRAIN, ...TEST.slice(0, 3)], { recipe }), path("old.mixtag"));
  const other = (count, seed) => cuedPosts(count, seed, { call: "PER", in: "LOC" });
  const warnings = [];
  const { results, winners } = await sweep([TRAIN, other(60, 4)], {
    names: ["a", "b"],
    test: [TEST, other(20, 5)],
    cross: true,
    folds: 2,
    recipe: [recipe],
    baseline: [path("old.mixtag")],
    threads: 1,
    onWarning: (text) => warnings.push(text),
  });
  const solved = ({ tests }) => Object.keys(tests).filter((name) => tests[name].f1 === 1);
  expect(winners.map(solved)).toEqual([["a"], ["b"], ["a", "b", "a+b"]]);
  expect(winners[0]).toMatchObject({ split: "2-fold", recipe: "cued", dev: { gold: 60, overlap: 0, folds: [1, 1] } });
  expect(results.find(({ learner }) => learner === "baseline").tests.a.overlap).toBe(3);
  expect(warnings.join()).toContain("old.mixtag was trained on 3 a test posts");
});

test("a killed run resumes without repeating a trial, and an edited recipe is run afresh", async () => {
  const path = scratch({ "cued.json": RECIPE, "train.conll": conll(TRAIN) });
  const args = ["sweep", path("train.conll"), "--recipe", path("cued.json"), "--vary", "subsets", "--folds", "4"];
  args.push("--threads", "1", "--json", "-o", path("out"));
  const journal = path("out/journal.jsonl");
  const keys = () => (existsSync(journal) ? (readFileSync(journal, "utf8").match(/"key":"\w{32}"/g) ?? []) : []);
  const child = spawn(process.execPath, [CLI, ...args], { stdio: "ignore" });
  await vi.waitUntil(() => keys().length > 0, { timeout: 60_000, interval: 2 });
  child.kill("SIGKILL");
  await once(child, "close");
  appendFileSync(journal, '{"key":"cut sho');

  const resumed = mixtag(args);
  expect(resumed.status).toBe(0);
  expect([keys().length, new Set(keys()).size]).toEqual([12, 12]);
  expect(mixtag(args).stdout).toBe(resumed.stdout);
  expect(keys()).toHaveLength(12);
  expect(parse(readFileSync(path("out/results.csv")), { columns: true })).toMatchObject([
    { place: "1", groups: "cue", "dev.f1": "1" },
    { groups: "cue noise" },
    { groups: "noise" },
  ]);

  writeFileSync(path("cued.json"), RECIPE.replace("lower[-1]", "lower[1]"));
  expect(JSON.parse(mixtag(args).stdout).winners[0].dev.f1).toBeLessThan(0.8);
});

test("a typing sweep fits every classifier on every subset, and scores as a trained model does", async () => {
  const [posts, dev] = [TRAIN, DEV];
  const vectorOf = ({ text, label }, at) => `${text} ${label === "PER" ? 1 : -1} ${Math.sin(at)}\n`;
  const path = scratch({
    "vectors.txt": [...posts, ...dev].map(({ entities }, at) => vectorOf(entities[0], at)).join(""),
  });
  const options = { vectors: path("vectors.txt"), groups: ["title", "position", "cosine"], seed: 1 };
  const { results, rank } = await sweep([posts], {
    ...options,
    recipe: ["thesis"],
    dev: [dev],
    ratios: [80],
    threads: 1,
  });
  expect([rank, results.length]).toEqual(["macroF1", 2 * 7 * 7]);
  for (const { groups, dev, split } of results) {
    expect(dev.f1 > 0.8).toBe(groups.includes("cosine"));
    expect(dev.gold).toBe(split === "full" ? 20 : 12);
  }
  const model = await train(posts, { ...options, recipe: "thesis", classifier: "knn", groups: ["title"] });
  const twin = results.find(({ learner, groups }) => learner === "knn" && `${groups}` === "title");
  expect(twin.dev.confusion).toEqual((await evaluate(dev, { model })).confusion.entities);
});

test.each([
  [{ learner: ["forest"], recipe: ["linear"] }, /no learner "forest"/],
  [{ groups: ["nope"], recipe: ["linear"] }, /no feature group "nope"/],
  [{ cross: true }, /--cross needs/],
  [{ dev: [DEV, DEV] }, /--dev does not match/],
  [{ recipe: ["linear", "thesis"] }, /do not compare/],
  [{ ratios: [80], ratiosOn: ["x"] }, /no corpus "x"/],
  [{ labels: ["PRE"] }, /"PRE"/],
  [{ recipe: ["thesis"], groups: ["title"], l1: 1 }, /--l1 has no effect/],
  [{ learner: ["crf", "memm"], cost: 1 }, /--cost has no effect/],
  [{ recipe: ["compact", "compact-scratch"], learner: ["crf"] }, /--learner has no effect/],
  [{ ratiosOn: ["corpus 1"] }, /without --ratios/],
  [{ output: "results.csv" }, /writes to a folder/],
  [{ fold: 3 }, /fold/],
])("bad request %# is refused before any training", async (options, message) => {
  await expect(sweep([TRAIN], { threads: 1, ...options })).rejects.toThrow(message);
});

test("an edited word list is not answered from the journal", async () => {
  const steps = [{ name: "names", type: "lists", files: { PLACE: ["./places.txt"] } }];
  const path = scratch({ "listed.json": JSON.stringify({ steps }), "places.txt": "Lima\n" });
  const [posts, dev] = [marked("in [PLACE Goa]"), marked("to [PLACE Pune]")];
  const options = { recipe: [path("listed.json")], dev: [dev], output: path("out"), threads: 1 };
  expect((await sweep([posts], options)).results[0].dev.f1).toBe(0);
  // The same size and the same time of change.
  const { atime, mtime } = statSync(path("places.txt"));
  writeFileSync(path("places.txt"), "Pune\n");
  utimesSync(path("places.txt"), atime, mtime);
  expect((await sweep([posts], options)).results[0].dev.f1).toBe(1);
});

test("with no seed, each trial is what `train` gives with the options that its learner takes", async () => {
  const noisy = (seed) => madeUpPosts(60, seed).map((post, at) => (at % 3 ? post : { ...post, entities: [] }));
  const [posts, dev] = [noisy(1), noisy(2)];
  const { results } = await sweep([posts], {
    dev: [dev],
    learner: ["crf", "mira"],
    l2: 3,
    cost: 1,
    iterations: 1,
    threads: 1,
  });
  for (const [at, options] of [
    { learner: "crf", l2: 3 },
    { learner: "mira", cost: 1 },
  ].entries()) {
    const model = await train(posts, { ...options, dev, iterations: 1 });
    expect(results[at].dev.confusion).toEqual((await evaluate(dev, { model })).confusion.entities);
  }
});
