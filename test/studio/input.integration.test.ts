// Keys, mouse, touch and search.
import { expect, test } from "vitest";
import { useChromium } from "../support/browser.ts";
import {
  button,
  drag,
  go,
  golds,
  isInView,
  labelling,
  marks,
  press,
  saved,
  search,
  sees,
  shown,
  soon,
} from "../support/page.ts";
import { span } from "../support/studio.ts";

const visit = useChromium();

test("the keyboard alone selects words, hashtag parts and whole letters in any script", async () => {
  const { api, page } = await labelling(visit, [
    "👨‍👩‍👧 vada pav #ILoveNewYork",
    "#limafood 🇵🇪",
    "आज #दिल्लीवाले",
    "أحب الكشري في القاهرة",
  ]);
  await press(page, "→ → Shift+→ Shift+→ Shift+← 1 Escape ← Shift+← 2 Enter");
  await press(page, "→ → ArrowDown Shift+→ Shift+→ Shift+→ 2 Enter");
  await press(page, "← ArrowDown Shift+→ 2 Enter");
  await press(page, "← ← 1 ← ← 2 Enter");
  await saved(page);
  expect(await golds(api)).toEqual([
    ["vada pav/DISH", "NewYork/CITY"],
    ["lima/CITY"],
    ["दिल्ली/CITY"],
    ["الكشري/DISH", "القاهرة/CITY"],
  ]);
});

test("the mouse selects words, parts of hashtags and right-to-left text", async () => {
  const { api, page } = await labelling(visit, ["😍😍 vada pav #limafood", "أحب الكشري في القاهرة جدا"]);
  await drag(page, "ada pa");
  await button(page, "DISH").click();
  await drag(page, "lima");
  await button(page, "CITY").click();
  await button(page, "Accept").click();
  await drag(page, "لقاهر");
  await button(page, "CITY").click();
  await page.getByText("الكشري", { exact: true }).click();
  await button(page, "DISH").click();
  const [dish, city] = await Promise.all((await page.locator("mark").all()).map((mark) => mark.boundingBox()));
  expect(dish.x).toBeGreaterThan(city.x);
  await button(page, "Accept").click();
  await saved(page);
  expect(await golds(api)).toEqual([
    ["vada pav/DISH", "lima/CITY"],
    ["الكشري/DISH", "القاهرة/CITY"],
  ]);
});

test("an Arabic post that starts with a handle runs right to left, and drags take the Latin words that they cover", async () => {
  const text = "@user أحب Lionel Messi في Inter Miami CF جدا يا جماعة";
  const { page } = await labelling(visit, [text]);
  const box = (word) => page.getByRole("application").getByText(word, { exact: true }).boundingBox();
  expect((await box("أحب")).x).toBeGreaterThan((await box("جدا")).x);
  for (const [first, last, wanted] of [
    ["Lionel", "Messi", "Lionel Messi"],
    ["Lionel", "Lionel", "Lionel"],
    ["Inter", "Miami", "Inter Miami"],
    ["Miami", "CF", "Miami CF"],
  ]) {
    const [left, right] = [await box(first), await box(last)];
    const ends = [left.x - 3, right.x + right.width + 3];
    for (const [from, to] of [ends, ends.toReversed()]) {
      await page.mouse.move(from, left.y + left.height / 2);
      await page.mouse.down();
      await page.mouse.move(to, left.y + left.height / 2, { steps: 2 });
      await page.mouse.up();
      expect(await page.locator(".quoted").textContent()).toBe(wanted);
    }
  }
});

test("two taps select the words between them", async () => {
  const { page } = await labelling(visit, ["un vada pav en Navi Mumbai"], {
    hasTouch: true,
    viewport: { width: 390, height: 720 },
  });
  const tap = (word) => page.getByRole("application").getByText(word, { exact: true }).tap();
  for (const word of ["un", "un", "vada", "pav"]) await tap(word);
  await button(page, "DISH").tap();
  for (const word of ["Navi", "Mumbai"]) await tap(word);
  await button(page, "CITY").tap();
  expect(await marks(page)).toEqual(["vada pav", "Navi Mumbai"]);
});

test("the theme button and the queue menu leave the keys to the editor, and / works on a Hindi layout", async () => {
  const { page } = await labelling(visit, ["uno", "dos", "tres"]);
  await button(page, "Switch to the dark theme").click();
  await press(page, "Enter");
  expect([await shown(page), await page.locator("html").getAttribute("data-theme")]).toEqual(["dos", "dark"]);
  await page.getByLabel("Queue").focus();
  await press(page, "s");
  expect([await shown(page), await page.getByLabel("Queue").inputValue()]).toEqual(["tres", "imported"]);
  await page.getByRole("application").dispatchEvent("keydown", { key: "य", code: "Slash" });
  await page.getByRole("dialog").waitFor();
});

test("the selection stays in view in a long post", async () => {
  const { page } = await labelling(visit, [`first ${"palabra ".repeat(900)}last`]);
  for (const keys of ["←", "Escape →"]) {
    await press(page, keys);
    await soon(() => isInView(page.locator(".selected"))).toBe(true);
  }
});

test("search ignores accents and Arabic marks, finds a post by number, and keeps its filter", async () => {
  const texts = ["uno 3", "vamos a Bogotá", "tres", "زرت القَاهِـرَة أمس", "दिल्ली", "दल्ली"];
  const { page } = await labelling(visit, texts);
  for (const [query, at] of [
    ["BOGOTA", 1],
    ["القاهرة امس", 3],
    ["3", 2],
    ["दल्ली", 5],
  ]) {
    await search(page, query);
    expect(await shown(page)).toBe(texts[at]);
  }
  await press(page, "/");
  await page.getByLabel("Among").selectOption("Skipped");
  await press(page, "Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await press(page, "/");
  expect([await page.getByLabel("Among").inputValue(), await page.getByLabel("Text or post").inputValue()]).toEqual([
    "skipped",
    "दल्ली",
  ]);
});

test("search shows no one else's labels during a second opinion, and an empty queue says what to do", async () => {
  const { api, page } = await labelling(visit, ["tacos uno", "momos dos"]);
  await page.getByLabel("Queue").selectOption("Second opinion");
  await sees(page, "needs posts that someone else has labelled");
  await button(page, "Label 2 new posts").waitFor();
  await api.save(1, "B", [span("tacos uno", "tacos", "DISH")]);
  await soon(() => shown(page)).toBe("tacos uno");
  await press(page, "/");
  await sees(page, "1 · Labelled");
  expect(await page.locator("mark").count()).toBe(0);
  await press(page, "Escape");
  await page.getByLabel("Queue").selectOption("Order of import");
  await soon(() => shown(page)).toBe("momos dos");
  await press(page, "s");
  await button(page, "See 1 skipped post").click();
  await soon(() => page.getByRole("dialog").locator(".post").allTextContents()).toEqual(["momos dos"]);
});

test("a fault in the types is told in plain words, until it is mended", async () => {
  const { page } = await labelling(visit, ["uno"]);
  await go(page, "Data");
  for (const [key, message] of [
    ["s", "CITY cannot have the key s."],
    ["1", "Two types have the key 1: DISH and CITY."],
    ["é", '"é" cannot be the key of CITY.'],
  ]) {
    await page.getByLabel("Key of type 2").fill(key);
    expect(await page.getByRole("alert").textContent()).toContain(message);
  }
  await page.getByLabel("Key of type 2").fill("c");
  expect(await page.getByRole("alert").count()).toBe(0);
});
