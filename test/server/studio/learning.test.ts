import { expect, test } from "vitest";
import { fingerprint } from "../../../src/core/text/fingerprint.ts";
import { load } from "../../../src/node.ts";
import { foodPosts, jsonLines, openStudio } from "../../support/studio.ts";

const ids = (posts) => posts.map(({ id }) => id);
const isHeldOut = ({ text }) => fingerprint(text) % 5 === 0;

test("the queue gives two people different posts, and a second opinion the other's", async () => {
  const api = await openStudio();
  await api.upload(
    "import",
    "a.txt",
    foodPosts(60)
      .map(({ text }) => text)
      .join("\n"),
  );
  const next = (person, order, more = {}) => api.call("queue", { person, order, ...more });
  const first = await next("A", "random");
  expect(first.map(isHeldOut)).toEqual([false, false, false, false, true, false, false, false, false, true]);
  const rest = await next("B", "imported", { count: 100 });
  expect(new Set(ids([...first, ...rest])).size).toBe(60);
  expect(rest).toHaveLength(50);
  await api.save(first[0].id, "A", []);
  expect(ids(await next("A", "random", { except: [first[1].id] }))).toEqual(
    expect.not.arrayContaining(ids(first.slice(0, 2))),
  );
  expect(ids(await next("B", "second"))).toEqual([first[0].id]);
  expect(await next("A", "second")).toEqual([]);
});

test("training starts by itself, never sees held-out posts, ranks the queue and finds a wrong label", async () => {
  const api = await openStudio({ manual: false });
  const posts = foodPosts(150);
  const [labelled, unlabelled] = [posts.slice(0, 120), posts.slice(120)];
  const wrong = labelled.findIndex((post) => !isHeldOut(post));
  labelled[wrong].entities = [];
  const strange = ["Quito Cusco ceviche arepas Bogotá zzz", "Quito Cusco ceviche arepas Bogotá"].find(
    (text) => !isHeldOut({ text }),
  );
  await api.upload("import", "new.txt", [...unlabelled.map(({ text }) => text), strange].join("\n"));
  await api.upload("import", "labelled.jsonl", jsonLines(labelled));

  const { run, sources, counts } = await api.idle();
  const heldOut = labelled.filter(isHeldOut);
  expect(run).toMatchObject({ heldOut: heldOut.length, trainedOn: 120 - heldOut.length, bundledF1: 0 });
  expect(run.scores.f1).toBeGreaterThan(0.9);
  expect(sources.map(({ model }) => model)).toEqual([...Array(5).fill("bundled"), "project", "project"]);
  const model = await load(await (await api.download("export/model")).arrayBuffer());
  expect(model.labels).toEqual(expect.arrayContaining(["PERSON", "LOCATION", "CITY", "DISH"]));
  const seen = labelled.filter(({ text }) => model.data.fingerprints.includes(fingerprint(text)));
  expect(seen).toEqual(labelled.filter((post) => !isHeldOut(post)));

  const queue = await api.call("queue", { person: "A", order: "uncertain" });
  expect(queue[0].text).toBe(strange);
  expect(queue[1]).toMatchObject({
    annotations: [],
    suggestions: posts.find(({ text }) => text === queue[1].text).entities,
  });
  expect((await api.call("status")).counts).toEqual(counts);

  await api.call("review", {});
  await api.idle();
  const { curve, suspects } = await api.call("review");
  expect(curve.map(({ posts }) => posts)).toEqual([8, 4, 2, 1].map((part) => Math.floor(run.trainedOn / part)));
  expect(suspects.map(({ text }) => text)).toEqual([labelled[wrong].text]);
  const [post] = suspects;
  await api.save(post.id, "A", [], { kind: "ruling", base: post.annotations[0].id });
  expect((await api.call("review")).suspects).toEqual([]);

  const { result: summary } = await api.upload("summary", "a.txt", "best tacos in Lima yaar\nbest momos in Lima yaar", {
    model: "project",
  });
  expect(summary.entities[0]).toMatchObject({ name: "Lima", label: "CITY", count: 2 });
});

test("a failed training is reported, and labelling goes on", async () => {
  await expect(openStudio({ recipe: "no-such-recipe" })).rejects.toThrow("no-such-recipe");
  // This recipe is sound, but its word lists are not there.
  const api = await openStudio({ recipe: "wnut16" });
  await api.upload("import", "a.jsonl", jsonLines(foodPosts(12)));
  await api.call("train", {});
  expect((await api.idle()).trainingError).toContain("--resources");
  await expect(api.download("export/model")).rejects.toThrow("no model yet");
  await api.save(1, "A", []);
});
