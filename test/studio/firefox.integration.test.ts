// The main path in a stock Firefox ($FIREFOX, or `firefox-esr` on the path), driven over WebDriver BiDi.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { launch } from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../support/cli.ts";
import { golds, press, soon } from "../support/page.ts";
import { foodPosts, jsonLines, openStudio } from "../support/studio.ts";

test("import, label, undo, settle, train and export in Firefox", { timeout: 300_000 }, async () => {
  const texts = ["un vada pav en #NaviMumbai", "@user أحب الكشري في New York جدا"];
  const file = scratch({ "posts.csv": `text\n${texts.join("\n")}\n` });
  const api = await openStudio({ recipe: "linear" });
  await api.upload("import", "first.jsonl", jsonLines(foodPosts(20)));
  const browser = await launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim(),
    timeout: 90_000,
    defaultViewport: { width: 1280, height: 1000 },
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": file() },
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  // Waiting for visibility also polls, without which a change of text alone goes unnoticed.
  const find = (tag, text) =>
    page.waitForSelector(`xpath///${tag}[starts-with(normalize-space(), "${text}")][not(@disabled)]`, {
      visible: true,
    });
  const click = async (tag, text) => (await find(tag, text)).click();

  await page.goto(`${api.url}/#data`);
  await (await page.waitForSelector(".drop input")).uploadFile(file("posts.csv"));
  await find("li", "Adds 2 posts");
  await click("button", "Import");
  await click("a", "Start labelling");
  await page.evaluate(() => localStorage.setItem("mixtag.order", "imported"));
  await page.reload();
  await (await page.waitForSelector("main form input")).type("A\n");
  await find("p", "un vada");
  const clear = async () => {
    while (await page.$(".editor mark")) await press(page, "n Delete Escape");
  };
  await clear();
  await press(page, "→ →");
  await page.keyboard.down("Shift");
  await press(page, "→");
  await page.keyboard.up("Shift");
  await press(page, "7 Escape ← 6 Enter u u Enter");
  await find("p", "@user");
  await clear();
  const [first, last] = await Promise.all(
    ["New", "York"].map(async (word) => (await find("span", word)).boundingBox()),
  );
  await page.mouse.move(first.x - 2, first.y + 10);
  await page.mouse.down();
  await page.mouse.move(last.x + last.width + 2, last.y + 10, { steps: 3 });
  await page.mouse.up();
  await click("button", "CITY");
  await (await find("button", "Accept")).click({ count: 2 });
  await find("span", "All saved");
  expect((await golds(api)).slice(20)).toEqual([["vada pav/DISH"], ["New York/CITY"]]);

  await api.save(21, "B", []);
  await click("a", "Agree");
  await click("button", "Use this");
  await find("p", "Nothing is left to settle");
  await click("a", "Learn");
  await click("button", "Train now");
  await page.waitForSelector("svg.curve");
  await click("a", "Data");
  await click("button", "Download corpus");
  await soon(
    () => existsSync(file("test.jsonl")) && readFileSync(file("test.jsonl"), "utf8").trim().split("\n").length,
  ).toBe(22);
  expect(errors).toEqual([]);
});
