// What is unsaved looks unsaved, and all can be undone.
import { expect, test } from "vitest";
import { presetTypes } from "../../src/server/studio/taxonomy.ts";
import { useChromium } from "../support/browser.ts";
import { button, go, golds, isInView, labelling, marks, press, saved, sees, shown, soon } from "../support/page.ts";
import { jsonLines, span } from "../support/studio.ts";

const visit = useChromium();

const TEXTS = ["tacos en Lima", "momos en Pune", "paella en Madrid"];
const undoIn = (page, entry) => page.getByRole("listitem").filter({ hasText: entry }).getByRole("button").click();

test("marks and edits to types outlast other views, new types and a reload, and show as unsaved", async () => {
  const { api, page } = await labelling(visit, TEXTS);
  await press(page, "s → 1");
  await go(page, "Data");
  await page.getByLabel("Name of type 1").fill("FOOD");
  await button(page, "Add a type").click();
  await page.getByLabel("Name of type 3").fill("DRINK");
  await go(page, "Label");
  await page.reload();
  await go(page, "Data");
  await sees(page, "These changes are not saved yet");
  await button(page, "Save types").click();
  await button(page, "Save types").waitFor({ state: "detached" });
  await button(page, "1 post unsaved").click();
  await button(page, "DRINK").waitFor();
  expect(await marks(page)).toEqual(["momos"]);
  await press(page, "Enter");
  await saved(page);
  expect((await golds(api))[1]).toEqual(["momos/FOOD"]);
});

test("a correction left by Skip shows as unsaved until it is accepted or discarded", async () => {
  const { api, page } = await labelling(visit, TEXTS);
  await press(page, "→ 1 Enter b ← 2 s");
  await sees(page, "Your edits to post 1 are not saved");
  await button(page, "1 post unsaved").click();
  await sees(page, "Edited, not saved");
  expect(await marks(page)).toEqual(["tacos", "Lima"]);
  await button(page, "Discard edits").click();
  await saved(page);
  expect([await marks(page), (await golds(api))[0]]).toEqual([["tacos"], ["tacos/DISH"]]);
  await press(page, "u");
  expect(await marks(page)).toEqual(["tacos", "Lima"]);
});

test("after Accept and Back, Undo takes back the wrong mark, says so, and leaves the post before alone", async () => {
  const { api, page } = await labelling(visit, TEXTS);
  await press(page, "→ 1 Enter → 2 Enter b u");
  await sees(page, /Undid accepting post 2, and marking “.momos.” as CITY/);
  expect(await marks(page)).toEqual([]);
  await press(page, "u");
  await sees(page, "There is nothing to undo on this post");
  await saved(page);
  expect([await shown(page), await golds(api)]).toEqual([TEXTS[1], [["tacos/DISH"], undefined, undefined]]);
});

test("a ruling, a deletion, a merge and an import are in the history, and each can be undone", async () => {
  const { api, page } = await labelling(visit, TEXTS);
  const labelled = (at, label) => ({ text: TEXTS[at], entities: [span(TEXTS[at], TEXTS[at].split(" ")[2], label)] });
  await api.upload("import", "one.jsonl", jsonLines([labelled(0, "LOC"), labelled(1, "LOC")]));
  await api.upload("import", "two.jsonl", jsonLines([labelled(0, "Loc"), labelled(1, "Loc"), { text: "nuevo" }]));
  await go(page, "Agree");
  await button(page, "Use this").last().click();
  await press(page, "u");
  await sees(page, "Undid your ruling on post 1");
  await button(page, "Use this").first().click();
  await go(page, "Label");
  await soon(() => shown(page)).toBe(TEXTS[2]);
  await button(page, "Delete post").click();
  await saved(page);
  await go(page, "Data");
  await page.getByLabel("Name of type 4").fill("LOC");
  await sees(page, "Loc will be merged into LOC");
  await button(page, "Save types").click();
  await soon(() => golds(api)).toEqual([["Lima/LOC"], ["Pune/LOC"], undefined]);

  await go(page, "History");
  await undoIn(page, "Merged Loc into LOC");
  await soon(() => golds(api)).toEqual([["Lima/LOC"], undefined, undefined]);
  await undoIn(page, "A deleted post 3");
  await page.getByRole("listitem").filter({ hasText: "A ruled on post 1" }).first().getByRole("button").click();
  await soon(async () => (await api.call("status")).counts).toEqual({ open: 2, labelled: 0, disputed: 2, skipped: 0 });
  await undoIn(page, "two.jsonl: 1 new post");
  await soon(() => golds(api)).toEqual([["Lima/LOC"], ["Pune/LOC"], undefined]);
  expect((await api.call("status")).types.map(({ name }) => name)).toEqual(["DISH", "CITY", "LOC"]);
});

test.each([640, 390])("at %i px with the FIRE types, the notices and the next post are in view", async (width) => {
  const { api, page } = await labelling(visit, TEXTS, { viewport: { width, height: 720 } });
  await api.call("types", { base: 1, types: presetTypes("FIRE 2015 (Bagiya et al.)") });
  await button(page, "SDAY").waitFor();
  const acceptFromBelow = async () => {
    await press(page, "→");
    await button(page, "SDAY").click();
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await button(page, "Accept").click();
  };
  await api.save(1, "A", []);
  await acceptFromBelow();
  await sees(page, "Saved by A");
  for (const part of [
    page.getByText("was not saved"),
    button(page, "Save mine instead"),
    page.getByRole("application").getByText("momos"),
  ]) {
    await soon(() => isInView(part)).toBe(true);
  }
  await button(page, "Discard mine").click();
  await api.close();
  await acceptFromBelow();
  for (const part of [page.getByText("1 change not saved yet"), page.getByRole("application").getByText("paella")]) {
    await soon(() => isInView(part)).toBe(true);
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
});
