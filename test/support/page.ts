// Works the studio's page as a person does.
import { expect } from "vitest";
import { jsonLines, openStudio, span } from "./studio.ts";

export const AS_A = { "mixtag.person": "A", "mixtag.order": "imported" };
export const soon = (read) => expect.poll(read, { timeout: 30_000 });

export const button = (page, name) => page.getByRole("button", { name });
export const sees = (page, text) => page.getByText(text).first().waitFor();
export const shown = (page) => page.getByRole("application").textContent();
export const marks = (page) => page.getByRole("application").locator("mark").allTextContents();
export const saved = (page) => page.getByText("All saved").waitFor();
export const golds = async (api) =>
  (await api.call("posts")).posts.map(({ text, gold }) =>
    gold?.map(({ start, end, label }) => `${text.slice(start, end)}/${label}`),
  );

/** The view changes a moment after the click, and until then the old one has the page's inputs and keys. */
export async function go(page, view) {
  const link = page.getByRole("navigation").getByRole("link", { name: view });
  await link.click();
  await link.and(page.locator("[aria-current]")).waitFor();
}

export async function press(page, keys) {
  for (const key of keys.split(" "))
    await page.keyboard.press(key.replace("→", "ArrowRight").replace("←", "ArrowLeft"));
}

/** A project with types that the bundled model never suggests, open at its first post. */
export async function labelling(visit, texts, settings = {}) {
  const api = await openStudio();
  await api.upload("import", "posts.jsonl", jsonLines(texts.map((text) => ({ text }))));
  await api.call("types", {
    base: 0,
    types: [
      { name: "DISH", key: "1" },
      { name: "CITY", key: "2" },
    ],
  });
  const page = await visit(api.url, AS_A, settings);
  await soon(() => shown(page)).toBe(texts[0]);
  return { api, page };
}

/** Where the edges of a stretch of the post are on the screen. */
export function edgesOf(page, start, end) {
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

export async function drag(page, part) {
  const { start, end } = span(await shown(page), part, "");
  const [from, to] = await edgesOf(page, start, end);
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

export async function search(page, text) {
  await press(page, "/");
  await page.getByLabel("Text or post number").fill(text);
  await press(page, "Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

/** Chooses a file under Data. */
export async function choose(page, name, contents) {
  await go(page, "Data");
  await page.locator(".drop input").setInputFiles({ name, mimeType: "", buffer: Buffer.from(contents) });
}

/** Imports the chosen file, once its preview is there. */
export async function confirmImport(page) {
  await button(page, /^Import( and replace)?$/).click();
  await sees(page, /Added \d+ post/);
}

export async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return {
    name: download.suggestedFilename(),
    bytes: Buffer.concat(await (await download.createReadStream()).toArray()),
  };
}

/** Whether all of an element is in the window, with nothing over its middle. */
export const isInView = (locator) =>
  locator.evaluate((element) => {
    const { top, bottom, left, right } = element.getBoundingClientRect();
    const above = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return top >= 0 && bottom <= innerHeight && right <= innerWidth && element.contains(above);
  });
