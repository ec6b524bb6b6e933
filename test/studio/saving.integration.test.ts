// A write replaces only what the person saw.
import { expect, test } from "vitest";
import { useChromium } from "../support/browser.ts";
import { button, go, golds, labelling, marks, press, saved, search, sees, shown, soon } from "../support/page.ts";
import { foodPosts, openStudio, span } from "../support/studio.ts";

const visit = useChromium();

const TEXTS = ["tacos en Lima", "momos en Pune", "paella en Madrid"];
const dish = (at) => span(TEXTS[at], TEXTS[at].split(" ")[0], "DISH");
const city = (at) => span(TEXTS[at], TEXTS[at].split(" ")[2], "CITY");

/** B and C differ on every post, and A is at the first under Agree. */
async function settling() {
  const { api, page } = await labelling(visit, TEXTS);
  const last = [];
  for (const at of TEXTS.keys()) {
    await api.save(at + 1, "B", [dish(at)]);
    last.push(await api.save(at + 1, "C", [city(at)]));
  }
  await go(page, "Agree");
  await button(page, "Settle").waitFor();
  return { api, page, last };
}

test("a failed save shows, outlives its tab and is retried", async () => {
  const { api, page } = await labelling(visit, ["tacos uno", "momos dos", "paella tres"]);
  await api.close();
  await press(page, "→ 1 Enter");
  await page.getByRole("alert").getByText("1 change not saved yet").waitFor();
  const again = await openStudio({ port: Number(new URL(api.url).port) }, api.path);
  await saved(page);
  await soon(() => page.getByRole("alert").count()).toBe(0);

  await page.route("**/api/saves*", (route) => route.abort());
  await press(page, "→ 1 Enter");
  await page.getByText("1 not saved").waitFor();
  const next = await page.context().newPage();
  await page.close();
  await next.goto(api.url);
  await soon(() => golds(again)).toEqual([["tacos/DISH"], ["momos/DISH"], undefined]);
});

test("a stale tab cannot overwrite newer work unless its user chooses to", async () => {
  const { api, page } = await labelling(visit, ["tacos uno"]);
  await api.save(1, "A", [span("tacos uno", "tacos", "DISH")]);
  await press(page, "→ 2 Enter");
  await page.getByRole("alert").getByText("Saved by A").waitFor();
  expect(await golds(api)).toEqual([["tacos/DISH"]]);
  await button(page, "Save mine instead").click();
  await saved(page);
  expect(await golds(api)).toEqual([["tacos/CITY"]]);
});

test("edits begun before another tab's save do not replace it, even if the post is opened again", async () => {
  const { api, page } = await labelling(visit, TEXTS);
  await press(page, "→ 1");
  await api.save(1, "A", [city(0)]);
  await search(page, "tacos");
  await sees(page, "This post has been changed since it was shown");
  await press(page, "Enter");
  await sees(page, "Your change to post 1 was not saved");
  expect((await golds(api))[0]).toEqual(["Lima/CITY"]);
});

test("Save mine instead replaces only the version that was shown, and spares the marks in hand", async () => {
  const { api, page } = await labelling(visit, TEXTS);
  const base = await api.save(1, "A", [city(0)]);
  await press(page, "→ 2 Enter → 1");
  const theirs = () =>
    page.getByRole("alert").locator(".reading", { hasText: "Saved by A" }).locator("mark").allTextContents();
  await soon(theirs).toEqual(["Lima"]);
  await api.save(1, "A", [dish(0), city(0)], { base });
  await button(page, "Save mine instead").click();
  await soon(theirs).toEqual(["tacos", "Lima"]);
  expect((await golds(api))[0]).toEqual(["tacos/DISH", "Lima/CITY"]);
  await button(page, "Save mine instead").click();
  await soon(async () => (await golds(api))[0]).toEqual(["tacos/CITY"]);
  expect(await marks(page)).toEqual(["momos"]);
});

test("a double click on Accept saves one post", async () => {
  const { api, page } = await labelling(visit, TEXTS);
  await button(page, "Accept").dblclick({ delay: 30 });
  await saved(page);
  expect(await golds(api)).toEqual([[], undefined, undefined]);
});

test("a double click on Use this or Settle rules on one post", async () => {
  const { api, page } = await settling();
  await button(page, "Use this").first().dblclick({ delay: 30 });
  await press(page, "← 2");
  await button(page, "Settle").dblclick({ delay: 30 });
  await saved(page);
  expect(await golds(api)).toEqual([["tacos/DISH"], ["Pune/CITY"], undefined]);
});

test("a dispute in hand stays there while others save", async () => {
  const { api, page, last } = await settling();
  await press(page, "s → 1 ← Escape ← 2");
  await api.save(1, "B", [], { kind: "ruling", base: last[0] });
  await sees(page, "Disagreements (2)");
  expect([await shown(page), await marks(page)]).toEqual([TEXTS[1], ["momos", "Pune"]]);
  await press(page, "Enter");
  await saved(page);
  expect(await golds(api)).toEqual([[], ["momos/DISH", "Pune/CITY"], undefined]);
});

test("after a ruling Label shows it, and accepting or correcting it keeps the post in the export", async () => {
  const { api, page } = await labelling(visit, TEXTS);
  await press(page, "→ 1 Enter");
  await saved(page);
  await api.save(1, "B", [city(0)]);
  await go(page, "Agree");
  await button(page, "Use this").last().click();
  await go(page, "Label");
  await sees(page, "Post 2");
  await press(page, "b");
  expect(await marks(page)).toEqual(["Lima"]);
  await press(page, "Enter");
  await search(page, "tacos");
  await sees(page, "Ruled on by A");
  await press(page, "→ 1 Enter");
  await saved(page);
  expect((await golds(api))[0]).toEqual(["tacos/DISH", "Lima/CITY"]);
  expect(await api.call("agreement")).toMatchObject([{ f1: 0 }]);
});

test("posts labelled while the server was down do not come back once the tab is opened again", async () => {
  const texts = Array.from({ length: 9 }, (_, at) => `tacos ${at + 1}`);
  const { api, page } = await labelling(visit, texts);
  await api.close();
  for (let count = 0; count < 7; count++) await press(page, "→ 1 Enter");
  await sees(page, "7 not saved");
  const next = await page.context().newPage();
  await page.close();
  const again = await openStudio({ port: Number(new URL(api.url).port) }, api.path);
  // The queue is fetched while the saves are still on their way.
  const queued = next.waitForResponse("**/api/queue*");
  await next.route("**/api/saves*", (route) => queued.then(() => route.continue()));
  await next.goto(api.url);
  await soon(() => shown(next)).toBe("tacos 8");
  await press(next, "Enter Enter");
  await sees(next, "Nothing is left in this queue");
  await saved(next);
  expect(await golds(again)).toEqual([...Array(7).fill(["tacos/DISH"]), [], []]);
});

test("keys typed after the last page of a search stay in the dialog", async () => {
  const { api, page } = await labelling(
    visit,
    foodPosts(35).map(({ text }) => text),
  );
  await press(page, "/");
  await button(page, "Next matches").focus();
  await press(page, "Enter");
  await button(page, "Next matches").waitFor({ state: "detached" });
  await page.keyboard.type("best");
  expect(await page.getByLabel("Text or post number").inputValue()).toBe("best");
  await page.getByLabel("Text or post number").blur();
  await press(page, "s Enter");
  await saved(page);
  expect((await api.call("status")).counts.open).toBe(35);
});
