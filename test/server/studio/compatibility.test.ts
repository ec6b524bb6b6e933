// test/fixtures/project-v1.studio was made by mixtag 0.1.0, and project-v2.studio from it under schema version 2.
// Later versions must open them whole.
import { copyFileSync } from "node:fs";
import Sqlite from "libsql";
import { expect, test } from "vitest";
import { scratch } from "../../support/cli.ts";
import { openStudio } from "../../support/studio.ts";

function released(version = 1) {
  const path = scratch()("old.studio");
  copyFileSync(`test/fixtures/project-v${version}.studio`, path);
  return path;
}

const rowsOf = (path, sql) => new Sqlite(path).prepare(sql).raw().all();

test("a project of schema version 1 opens with its labels, ruling, scores and model", async () => {
  const api = await openStudio({}, released());

  expect(await api.call("status")).toMatchObject({
    types: [{ name: "CITY" }, { name: "DISH" }],
    counts: { open: 1, labelled: 13, disputed: 1, skipped: 1 },
    run: { trainedOn: 9, heldOut: 4, scores: { f1: 1 } },
  });
  expect((await api.call("review")).curve).toHaveLength(4);
  expect(await api.call("agreement")).toEqual([
    { people: ["A", "B"], posts: 2, kappa: expect.closeTo(5 / 26), f1: 0.4 },
  ]);
  const [ruled] = (await (await api.download("export/corpus")).text()).split("\n");
  expect(ruled).toContain('"id":1234567890123456789');
  expect(JSON.parse(ruled).entities).toEqual([
    { text: "momos", label: "DISH", start: 3, end: 8 },
    { text: "दिल्ली", label: "CITY", start: 10, end: 16 },
  ]);
  const [next] = await api.call("queue", { person: "A", order: "uncertain" });
  expect(next.suggestions).toEqual([
    { start: 5, end: 10, label: "DISH", score: expect.closeTo(0.9725, 3) },
    { start: 14, end: 18, label: "CITY", score: expect.closeTo(0.9054, 3) },
  ]);

  await api.save(next.id, "A", []);
  expect(await api.upload("import", "again.txt", "paella en Valencia")).toMatchObject({ added: 0, known: 1 });
});

test("the migration keeps every row, and gives the tables of a new project", async () => {
  const [before, after] = [released(), released()];
  const suspect = {
    post: 6,
    confidence: 0.9,
    predicted: [],
    gold: JSON.parse(rowsOf(after, "SELECT gold FROM posts WHERE id = 6")[0][0]),
  };
  new Sqlite(after).exec(
    `UPDATE settings SET json = json_set(json, '$.doubts', json('${JSON.stringify([suspect])}')) WHERE name = 'review'`,
  );
  await (await openStudio({}, after)).close();
  const api = await openStudio({}, after);
  for (const sql of [
    "SELECT id, state, gold, fingerprint, held_out, document, fields FROM posts",
    "SELECT sequence, id, post, person, kind, entities, time, current FROM saves",
    "SELECT hex(bytes) FROM model",
    "SELECT * FROM suggestions",
  ]) {
    expect(rowsOf(after, sql)).toEqual(rowsOf(before, sql));
  }
  expect(rowsOf(after, "SELECT * FROM uncertainties")).toEqual(rowsOf(before, "SELECT * FROM doubts"));
  expect((await api.call("review")).suspects).toMatchObject([{ id: 6 }]);
  const shape = `SELECT s.name, c.name, c.type, c."notnull" FROM sqlite_schema s LEFT JOIN pragma_table_info(s.name) c ORDER BY 1, 2`;
  expect(rowsOf(after, shape)).toEqual(rowsOf((await openStudio()).path, shape));
});

test("a released project gains a history that can be undone, accent-blind search, and one person for A and a", async () => {
  const path = released();
  new Sqlite(path).exec("UPDATE saves SET person = 'a' WHERE post = 2 AND person = 'B'");
  const api = await openStudio({}, path);
  expect(await api.call("status")).toMatchObject({
    people: ["food.jsonl", "A", "B"],
    counts: { labelled: 14, disputed: 0 },
  });
  const [ruling] = (await api.call("history?kind=ruling")).changes;
  const [imported, ...others] = (await api.call("history?kind=import")).changes;
  expect([imported.summary, others]).toEqual(["Labels by food.jsonl on 12 posts.", []]);
  for (const { id } of [ruling, imported]) await api.call(`history/${id}`, {});
  expect((await api.call("status")).counts).toEqual({ open: 13, labelled: 1, disputed: 1, skipped: 1 });
  expect((await api.call("posts?text=valéncia")).posts).toHaveLength(1);
});

test("a project of schema version 2 opens with its history, and its renamed types still reach its model", async () => {
  const api = await openStudio({}, released(2));
  const [next] = await api.call("queue", { person: "A", order: "uncertain" });
  expect(next.suggestions).toMatchObject([{ label: "FOOD" }, { label: "CITY" }]);
  const [deletion, merge] = (await api.call("history")).changes;
  expect(merge.summary).toBe("Renamed DISH to FOOD. Merged City into CITY.");
  for (const { id } of [deletion, merge]) await api.call(`history/${id}`, {});
  expect(await api.call("status")).toMatchObject({
    types: [{ name: "CITY" }, { name: "DISH" }, { name: "City" }],
    counts: { open: 1, labelled: 14, disputed: 1, skipped: 1 },
  });
  expect((await api.call("posts?text=arepas")).posts).toMatchObject([{ gold: [{ label: "City" }] }]);
});
