import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useChromium } from "../support/browser.ts";
import { scratch } from "../support/cli.ts";
import { button, drag, go, golds, labelling, marks, press, saved, shown, soon } from "../support/page.ts";
import { foodPosts, jsonLines, span, startCommand } from "../support/studio.ts";

const visit = useChromium();

test("import, label, train, export, and serve the exported model", { timeout: 300_000 }, async () => {
  const posts = foodPosts(70);
  const file = scratch({
    "posts.csv": `text\n${posts
      .slice(0, 10)
      .map(({ text }) => text)
      .join("\n")}\nRT @x: hola\n`,
    "more.jsonl": jsonLines(posts.slice(10)),
  });
  const command = await startCommand(["studio", file("food.studio"), "--port", "0", "--manual"]);
  const page = await visit(command.url);
  await go(page, "Data");
  await page.getByLabel("Drop a file here").setInputFiles(file("posts.csv"));
  await page.getByLabel("Leave out retweets").check();
  await button(page, /^Import$/).click();
  await page.getByText("Added 10 posts.").waitFor();
  await page.getByLabel("Name of type 1").fill("DISH");
  await page.getByLabel("Name of type 2").fill("CITY");
  for (const type of ["ORGANIZATION", "PRODUCT", "WORK"]) await button(page, `Remove ${type}`).click();
  await button(page, "Save types").click();
  await button(page, "Save types").waitFor({ state: "detached" });

  await page.getByRole("link", { name: "Start labelling" }).click();
  await page.getByLabel("Your name").fill("A");
  await press(page, "Enter");
  for (let count = 0; count < 8; count++) {
    const text = await shown(page);
    for (const { start, end, label } of posts.find((post) => post.text === text).entities) {
      await drag(page, text.slice(start, end));
      await button(page, label).click();
    }
    await button(page, "Accept").click();
  }
  await saved(page);

  await go(page, "Data");
  await page.getByLabel("Drop a file here").setInputFiles(file("more.jsonl"));
  await button(page, /^Import$/).click();
  await page.getByText("Took the labels of 60.").waitFor();
  await go(page, "Learn");
  await button(page, "Train now").click();
  await page.getByRole("img", { name: /^F1 .* posts$/ }).waitFor({ timeout: 90_000 });
  expect(await page.getByRole("region", { name: "Scores by type" }).textContent()).toMatch(/CITY.*DISH/);

  await go(page, "Label");
  const text = await shown(page);
  const expected = posts.find((post) => post.text === text).entities.map(({ start, end }) => text.slice(start, end));
  await soon(() => marks(page)).toEqual(expected);

  await go(page, "Data");
  for (const name of ["Download corpus", "Download model"]) {
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
    await download.saveAs(file(download.suggestedFilename()));
  }
  const corpus = readFileSync(file("food.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(corpus).toHaveLength(68);
  for (const post of corpus) expect(post).toMatchObject(posts.find(({ text }) => text === post.text));
  expect(await command.stop("SIGINT")).toBe(0);

  const service = await startCommand(["serve", "--model", file("food.mixtag"), "--port", "0"]);
  const body = JSON.stringify({ texts: ["best momos in Lima yaar"] });
  const reply = await fetch(`${service.url}/v1/tag`, {
    method: "POST",
    body,
    headers: { "content-type": "application/json" },
  });
  expect((await reply.json()).results[0].entities).toMatchObject([
    { text: "momos", label: "DISH" },
    { text: "Lima", label: "CITY" },
  ]);
});

test("skip, undo, back and search", async () => {
  const { api, page } = await labelling(visit, ["tacos uno", "momos dos", "paella tres", "biryani cuatro"]);
  await press(page, "→ 1 → 2 u Enter s");
  expect(await shown(page)).toBe("paella tres");
  await press(page, "u u");
  expect([await shown(page), await marks(page)]).toEqual(["tacos uno", ["tacos"]]);
  await soon(async () => (await api.call("status")).counts.open).toBe(4);
  await press(page, "Enter s b b n 2 Enter /");
  await page.keyboard.type("CUATRO");
  await press(page, "Enter");
  await soon(() => shown(page)).toBe("biryani cuatro");
  await press(page, "→ 1 n Delete Enter");
  expect(await shown(page)).toBe("momos dos");
  await saved(page);
  expect(await golds(api)).toEqual([["tacos/CITY"], undefined, undefined, []]);
});

test("a second opinion is blind, and a disagreement can be settled", async () => {
  const { api, page } = await labelling(visit, ["tacos en Lima"]);
  await api.save(1, "B", [span("tacos en Lima", "tacos", "DISH"), span("tacos en Lima", "Lima", "CITY")]);
  await go(page, "Agree");
  await button(page, "Give a second opinion").click();
  await page.getByText("Shown without suggestions").waitFor();
  expect(await marks(page)).toEqual([]);
  await press(page, "→ 1 Enter");
  await saved(page);
  await go(page, "Agree");
  await soon(() => page.getByRole("cell").allTextContents()).toEqual(["A and B", "1", "0.50", "66.7"]);
  await soon(() => marks(page)).toEqual(["tacos"]);
  await press(page, "← 2 Enter");
  await page.getByText("Nothing is left to settle.").waitFor();
  await saved(page);
  expect(await golds(api)).toEqual([["tacos/DISH", "Lima/CITY"]]);
});

test("markup in a post stays text in every view", async () => {
  const text = `<img src=x onerror="alert(1)"> <b>Obama</b> &amp; I flew to London <script>alert(2)</script>`;
  const { api, page } = await labelling(visit, [text]);
  const expectText = async (place) => {
    await soon(() => place.locator(".post").first().textContent()).toBe(text);
    expect(await page.locator("main :is(img, b, script)").count()).toBe(0);
  };
  await press(page, "→ Shift+→ 1 Enter /");
  await expectText(page.getByRole("dialog"));
  await press(page, "Escape");
  await api.save(1, "<b>B</b>", []);
  await go(page, "Agree");
  await expectText(page.getByRole("region", { name: "Disagreements" }));
  await go(page, "Try");
  await page.getByLabel("Type or paste posts").fill(text);
  await expectText(page.getByRole("region", { name: "Entities found" }));
  const [{ entities }] = (await api.call("tag", { texts: [text] })).posts;
  expect(await page.locator("mark").allTextContents()).toEqual(entities.map((entity) => entity.text));
  await page.getByLabel("Drop a file of posts").setInputFiles(scratch({ "a.txt": text })("a.txt"));
  await expectText(page.getByRole("region", { name: "Posts behind the entity" }));
});
