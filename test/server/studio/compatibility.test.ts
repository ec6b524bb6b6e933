// test/fixtures/project-v1.studio was made by mixtag 0.1.0. Later versions must open it as it is.
import { copyFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../../support/cli.ts";
import { openStudio } from "../../support/studio.ts";

test("a project of schema version 1 opens with its labels, ruling, scores and model", async () => {
  const path = scratch()("old.studio");
  copyFileSync("test/fixtures/project-v1.studio", path);
  const api = await openStudio({}, path);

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
