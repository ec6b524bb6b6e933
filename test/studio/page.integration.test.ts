import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useChromium } from "../support/browser.ts";
import { scratch } from "../support/cli.ts";
import { foodPosts, jsonLines, openStudio, span, startCommand } from "../support/studio.ts";

const visit = useChromium();
const AS_A = { "mixtag.person": "A", "mixtag.order": "imported" };
const soon = (read) => expect.poll(read, { timeout: 30_000 });

const button = (page, name) => page.getByRole("button", { name });
const shown = (page) => page.getByRole("application").textContent();
const marks = (page) => page.getByRole("application").locator("mark").allTextContents();
const saved = (page) => page.getByText("All saved").waitFor();
const golds = async (api) =>
  (await api.call("posts")).posts.map(({ text, gold }) =>
    gold?.map(({ start, end, label }) => `${text.slice(start, end)}/${label}`),
  );

async function press(page, keys) {
  for (const key of keys.split(" "))
    await page.keyboard.press(key.replace("→", "ArrowRight").replace("←", "ArrowLeft"));
}

/** A project with types that the bundled model never suggests, open at its first post. */
async function labelling(texts) {
  const api = await openStudio();
  await api.upload("import", "posts.jsonl", jsonLines(texts.map((text) => ({ text }))));
  await api.call("types", {
    base: 0,
    types: [
      { name: "DISH", key: "1" },
      { name: "CITY", key: "2" },
    ],
  });
  const page = await visit(api.url, AS_A);
  await soon(() => shown(page)).toBe(texts[0]);
  return { api, page };
}

/** Where the edges of a stretch of the post are on the screen. */
function edgesOf(page, start, end) {
  return page.getByRole("application").evaluate(
    (element, offsets) =>
      offsets.map((offset, isEnd) => {
        const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        let node = texts.nextNode() as Text;
        for (; offset >= node.length + isEnd; node = texts.nextNode() as Text) offset -= node.length;
        const range = new Range();
        range.setStart(node, offset);
        const { x, y, height } = range.getBoundingClientRect();
        return [x, y + height / 2];
      }),
    [start, end],
  );
}

async function drag(page, part) {
  const { start, end } = span(await shown(page), part, "");
  const [from, to] = await edgesOf(page, start, end);
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

test("import, label, train, export, and serve the exported model", async () => {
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
  await page.getByRole("link", { name: "Data" }).click();
  await page.getByLabel("Drop a file here").setInputFiles(file("posts.csv"));
  await page.getByLabel("Leave out retweets").check();
  await button(page, "Import").click();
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

  await page.getByRole("link", { name: "Data" }).click();
  await page.getByLabel("Drop a file here").setInputFiles(file("more.jsonl"));
  await button(page, "Import").click();
  await page.getByText("Took the labels of 60.").waitFor();
  await page.getByRole("link", { name: "Learn" }).click();
  await button(page, "Train now").click();
  await page.getByRole("img", { name: /^F1 .* posts$/ }).waitFor({ timeout: 90_000 });
  expect(await page.getByRole("region", { name: "Scores by type" }).textContent()).toMatch(/CITY.*DISH/);

  await page.getByRole("link", { name: "Label", exact: true }).click();
  const text = await shown(page);
  const expected = posts.find((post) => post.text === text).entities.map(({ start, end }) => text.slice(start, end));
  await soon(() => marks(page)).toEqual(expected);

  await page.getByRole("link", { name: "Data" }).click();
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

test("the keyboard alone selects words, hashtag parts and whole letters in any script", async () => {
  const { api, page } = await labelling([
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
  const { api, page } = await labelling(["😍😍 vada pav #limafood", "أحب الكشري في القاهرة جدا"]);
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

test("skip, undo, back and search", async () => {
  const { api, page } = await labelling(["tacos uno", "momos dos", "paella tres", "biryani cuatro"]);
  await press(page, "→ 1 → 2 u Enter s");
  expect(await shown(page)).toBe("paella tres");
  await press(page, "u u");
  expect([await shown(page), await marks(page)]).toEqual(["tacos uno", ["tacos"]]);
  await saved(page);
  expect((await api.call("status")).counts.open).toBe(4);
  await press(page, "Enter s b b n 2 Enter /");
  await page.keyboard.type("CUATRO");
  await press(page, "Enter");
  await soon(() => shown(page)).toBe("biryani cuatro");
  await press(page, "→ 1 n Delete Enter");
  expect(await shown(page)).toBe("momos dos");
  await saved(page);
  expect(await golds(api)).toEqual([["tacos/CITY"], undefined, undefined, []]);
});

test("a failed save shows, outlives its tab and is retried", async () => {
  const { api, page } = await labelling(["tacos uno", "momos dos", "paella tres"]);
  await api.close();
  await press(page, "→ 1 Enter");
  await page.getByRole("alert").getByText("1 change not saved yet").waitFor();
  const again = await openStudio({ port: Number(new URL(api.url).port) }, api.path);
  await saved(page);

  await page.route("**/api/saves*", (route) => route.abort());
  await press(page, "→ 1 Enter");
  await page.getByText("1 not saved").waitFor();
  const next = await page.context().newPage();
  await page.close();
  await next.goto(api.url);
  await soon(() => golds(again)).toEqual([["tacos/DISH"], ["momos/DISH"], undefined]);
});

test("a stale tab cannot overwrite newer work unless its user chooses to", async () => {
  const { api, page } = await labelling(["tacos uno"]);
  await api.save(1, "A", [span("tacos uno", "tacos", "DISH")]);
  await press(page, "→ 2 Enter");
  await page.getByRole("alert").getByText("Saved by A").waitFor();
  expect(await golds(api)).toEqual([["tacos/DISH"]]);
  await button(page, "Save mine instead").click();
  await saved(page);
  expect(await golds(api)).toEqual([["tacos/CITY"]]);
});

test("a second opinion is blind, and a disagreement can be settled", async () => {
  const { api, page } = await labelling(["tacos en Lima"]);
  await api.save(1, "B", [span("tacos en Lima", "tacos", "DISH"), span("tacos en Lima", "Lima", "CITY")]);
  await page.getByRole("link", { name: "Agree" }).click();
  await button(page, "Give a second opinion").click();
  await page.getByText("Shown without suggestions").waitFor();
  expect(await marks(page)).toEqual([]);
  await press(page, "→ 1 Enter");
  await saved(page);
  await page.getByRole("link", { name: "Agree" }).click();
  await soon(() => page.getByRole("cell").allTextContents()).toEqual(["A and B", "1", "0.50", "66.7"]);
  await soon(() => marks(page)).toEqual(["tacos"]);
  await press(page, "← 2 Enter");
  await page.getByText("Nothing is left to settle.").waitFor();
  await saved(page);
  expect(await golds(api)).toEqual([["tacos/DISH", "Lima/CITY"]]);
});

test("markup in a post stays text in every view", async () => {
  const text = `<img src=x onerror="alert(1)"> <b>Obama</b> &amp; I flew to London <script>alert(2)</script>`;
  const { api, page } = await labelling([text]);
  const expectText = async (place) => {
    await soon(() => place.locator(".post").first().textContent()).toBe(text);
    expect(await page.locator("main :is(img, b, script)").count()).toBe(0);
  };
  await press(page, "→ Shift+→ 1 Enter /");
  await expectText(page.getByRole("dialog"));
  await press(page, "Escape");
  await api.save(1, "<b>B</b>", []);
  await page.getByRole("link", { name: "Agree" }).click();
  await expectText(page.getByRole("region", { name: "Disagreements" }));
  await page.getByRole("link", { name: "Try" }).click();
  await page.getByLabel("Type or paste posts").fill(text);
  await expectText(page.getByRole("region", { name: "Entities found" }));
  const [{ entities }] = (await api.call("tag", { texts: [text] })).posts;
  expect(await page.locator("mark").allTextContents()).toEqual(entities.map((entity) => entity.text));
  await page.getByLabel("Drop a file of posts").setInputFiles(scratch({ "a.txt": text })("a.txt"));
  await expectText(page.getByRole("region", { name: "Posts behind the entity" }));
});
