// Import shows what it will do, and exports can be read back.

import { utimesSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { writeWorkbook } from "../../src/corpus/workbook.ts";
import { formatCorpus } from "../../src/node.ts";
import { useChromium } from "../support/browser.ts";
import { scratch } from "../support/cli.ts";
import { AS_A, button, choose, confirmImport, downloaded, go, golds, sees, soon } from "../support/page.ts";
import { foodPosts, jsonLines, openStudio, span } from "../support/studio.ts";

const visit = useChromium();

const preview = (page) => page.getByRole("region", { name: "Preview" });
const previewed = (page) => preview(page).locator(".post").allTextContents();

async function empty() {
  const api = await openStudio();
  return { api, page: await visit(api.url, AS_A) };
}

/** Thirty posts in CoNLL, of which the first `missed` lack their city. */
const labels = (missed) =>
  formatCorpus(
    foodPosts(30).map(({ text, entities }, at) => ({
      text,
      entities: entities.filter(({ label }) => at >= missed || label === "DISH"),
    })),
    { to: "conll" },
  );

test("two people's files of one name are kept apart, and compared on all their posts", async () => {
  const { page } = await empty();
  await choose(page, "labels.conll", await labels(0));
  await sees(page, "Adds the types CITY, DISH.");
  await confirmImport(page);
  await choose(page, "labels.conll", await labels(4));
  await sees(page, "30 posts under the name “labels.conll (2)”");
  await sees(page, "Differs from others' labels on 4 posts");
  await confirmImport(page);
  await go(page, "Agree");
  // They share 56 of 60 and 56 entities.
  await soon(() => page.getByRole("cell").allTextContents()).toEqual([
    expect.any(String),
    "30",
    expect.any(String),
    "96.6",
  ]);
});

test("a name is not kept for the next file, replacing is announced, and the first file restores its labels", async () => {
  const { api, page } = await empty();
  const name = page.getByLabel("who made them?");
  for (const missed of [0, 4, 0]) {
    const isFirst = (await golds(api)).length === 0;
    await choose(page, "labels.conll", await labels(missed));
    expect(await name.inputValue()).toBe("");
    await name.fill(isFirst ? "Ann" : "ann");
    if (!isFirst) await sees(page, "This replaces the labels by Ann on 4 posts");
    await confirmImport(page);
    expect((await golds(api)).flat()).toHaveLength(60 - missed);
  }
});

test("the sheet and column are chosen from lists, for one file only", async () => {
  const { api, page } = await empty();
  const sheets = [
    { name: "Notes", rows: [["note"], ["read me"]] },
    {
      name: "Q&A",
      rows: [
        ["text", "reply"],
        ["why", "because of Lima"],
      ],
    },
  ];
  await choose(page, "book.xlsx", writeWorkbook(sheets));
  await page.getByLabel("Sheet, of 2").selectOption("Q&A");
  await soon(() => previewed(page)).toEqual(["why"]);
  await page.getByLabel("Text column").selectOption("reply");
  await soon(() => previewed(page)).toEqual(["because of Lima"]);
  await confirmImport(page);
  await choose(page, "next.csv", "text,reply\nhola,no\n");
  await soon(() => previewed(page)).toEqual(["hola"]);
  await choose(page, "either.csv", "body,message\nuno,dos\n");
  await sees(page, "The text could be in");
  await page.getByLabel("Text column").selectOption("message");
  await confirmImport(page);
  expect((await api.call("posts")).posts.map(({ text }) => text)).toEqual(["because of Lima", "dos"]);
});

test("a PDF is refused, and numeric tags can be given their names", async () => {
  const { api, page } = await empty();
  await choose(page, "posts.pdf", "%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n%%EOF\n");
  await soon(() => page.getByRole("alert").textContent()).toMatch(/posts\.pdf: .*PDF/);
  expect(await button(page, /^Import$/).isDisabled()).toBe(true);
  await choose(page, "hub.jsonl", jsonLines([{ tokens: ["Ana", "Ruiz", "va"], ner_tags: [1, 2, 0] }]));
  await sees(page, "List the data set's tags");
  await page.getByLabel("Names of numeric tags").pressSequentially("O, B-PER, I-PER");
  await sees(page, "Removes the unused types PERSON");
  await confirmImport(page);
  expect(await golds(api)).toEqual([["Ana Ruiz/PER"]]);
});

test("a file that is dropped from the desktop, and then corrected there, is asked for again", async () => {
  const { api, page } = await empty();
  const path = scratch({ "a.jsonl": '{"text": oops}\n' })("a.jsonl");
  await go(page, "Data");
  const browser = await page.context().newCDPSession(page);
  async function drop() {
    const { x, y } = await page.locator(".drop").boundingBox();
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await browser.send("Input.dispatchDragEvent", { type, x: x + 300, y: y + 30, data });
    }
  }
  await drop();
  await sees(page, "a.jsonl:1:");
  writeFileSync(path, '{"text": "mended"}\n');
  utimesSync(path, 1, 1);
  await page.getByLabel("Leave out retweets").check();
  await sees(page, "a.jsonl has been changed or moved since you chose it");
  await drop();
  await confirmImport(page);
  expect((await api.call("posts")).posts).toMatchObject([{ text: "mended" }]);
});

test("exports keep their labels, open in Excel, and add nothing when imported", async () => {
  const { api, page } = await empty();
  await api.upload("import", "a.conll", "Ana\tNNP\tB-PERSON\nva\tV\tO\n");
  await api.upload(
    "import",
    "b.jsonl",
    jsonLines([{ id: 1, text: "¡Hola, Bogotá!", entities: [span("¡Hola, Bogotá!", "Bogotá", "LOCATION")] }]),
  );
  await go(page, "Data");
  const menu = page.getByLabel("Format", { exact: true });
  for (const to of await menu.locator("option").evaluateAll((all) => all.map(({ value }) => value))) {
    if (to !== "xlsx") expect(await (await api.download(`export/corpus?to=${to}`)).text(), to).toContain("LOCATION");
  }
  for (const [label, start] of [
    ["CSV: a row for each entity", "\ufeffpost,"],
    ["CoNLL: a token and its tag on each line", "Ana\tB-PERSON"],
  ]) {
    await menu.selectOption({ label });
    const { name, bytes } = await downloaded(page, "Download corpus");
    expect(bytes.toString().slice(0, start.length)).toBe(start);
    await choose(page, name, bytes);
    await sees(page, "All of its labels are in the project already");
    expect(await preview(page).textContent()).toContain("Adds 0 posts.Already here: 2.");
    await button(page, "Cancel").click();
  }
});

test("Try keeps its file, pages through all the posts behind a name, and gives its results away", async () => {
  const { page } = await empty();
  const rows = Array.from({ length: 60 }, (_, at) => `${at},I am flying to London today ${at}`);
  await page
    .locator(".drop input")
    .setInputFiles({ name: "trip.csv", mimeType: "", buffer: Buffer.from(`id,note\n${rows.join("\n")}`) });
  await sees(page, "No text was found");
  const box = page.getByLabel("Other text field");
  await box.pressSequentially("n");
  await sees(page, 'There is no text in "n"');
  await page.keyboard.type("ote");
  await sees(page, "60 posts with London");
  expect(await box.evaluate((input) => input === document.activeElement)).toBe(true);

  await go(page, "Data");
  await go(page, "Try");
  await button(page, "Later posts").click();
  const behind = page.getByRole("region", { name: "Posts behind the entity" }).locator(".post");
  await soon(() => behind.last().textContent()).toBe("I am flying to London today 59");
  await page.getByLabel("Download as").selectOption("Tagged posts, JSON Lines");
  const tagged = await downloaded(page, "Download");
  expect(tagged.name).toBe("trip-tagged.jsonl");
  expect(JSON.parse(`${tagged.bytes}`.split("\n")[59])).toMatchObject({ id: "59", entities: [{ text: "London" }] });
  await page.getByLabel("Download as").selectOption("report html");
  expect(`${(await downloaded(page, "Download")).bytes}`).toMatch(/"name":"London","type":"LOCATION",.*"mentions":60/);
  await button(page, "Show the timeline and map").click();
  await page.frameLocator("iframe.report").getByRole("region", { name: "Map" }).getByText("London").waitFor();
});
