// The model in the loop, and figures that stay true.
import { expect, test } from "vitest";
import { fingerprint } from "../../src/core/text/fingerprint.ts";
import { load } from "../../src/node.ts";
import { useChromium } from "../support/browser.ts";
import { AS_A, button, go, marks, press, saved, search, sees, shown, soon } from "../support/page.ts";
import { foodPosts, jsonLines, openStudio } from "../support/studio.ts";

const visit = useChromium();

const isHeldOut = ({ text }) => fingerprint(text) % 5 === 0;

test("a new type is suggested after five posts, beside the bundled model's types, and the user can choose", async () => {
  const api = await openStudio({ manual: false });
  const posts = foodPosts(40)
    .filter((post) => !isHeldOut(post))
    .slice(0, 8);
  const text = "best tacos in London with Barack Obama";
  await api.upload("import", "a.txt", [...posts.map((post) => post.text), text].join("\n"));
  const { types } = await api.call("status");
  await api.call("types", { base: 0, types: [...types, { name: "DISH", key: "6" }] });
  for (const [at, { entities }] of posts.entries()) {
    await api.save(
      at + 1,
      "A",
      entities.filter(({ label }) => label === "DISH"),
    );
  }
  // No post is held out, so the two models tie.
  expect((await api.idle()).run).toMatchObject({ heldOut: 0, bundledF1: 0 });

  const page = await visit(api.url, AS_A);
  await sees(page, "Your model suggests DISH, and the bundled model the rest");
  expect(await marks(page)).toEqual(["tacos", "London", "Barack Obama"]);
  const model = await load(await (await api.download("export/model")).arrayBuffer());
  expect(model.tag(text).map(({ label }) => label)).toEqual(["DISH", "LOCATION", "PERSON"]);
  await page.route("**/api/review*", (route) =>
    route.request().method() === "POST" ? route.fulfill({ json: {} }) : route.continue(),
  );
  await go(page, "Learn");
  await Promise.all([
    page.waitForResponse(async (reply) => reply.url().includes("status") && (await reply.text()).includes('"none"')),
    page.getByLabel("Model for LOCATION").selectOption("Nobody"),
  ]);
  await go(page, "Label");
  await soon(() => marks(page)).toEqual(["tacos", "Barack Obama"]);
});

test("ten posts without entities are no failure, and a few posts do not take a type from the bundled model", async () => {
  const api = await openStudio({ manual: false });
  const texts = Array.from({ length: 30 }, (_, at) => `Ana dijo ${at}`).filter((text) => !isHeldOut({ text }));
  await api.upload("import", "a.txt", texts.join("\n"));
  for (let post = 1; post <= 10; post++) await api.save(post, "A", []);
  const page = await visit(api.url, AS_A);
  await sees(page, "Training starts once more posts have entities");
  await soon(() => shown(page)).toMatch(/^Ana dijo/);
  await press(page, "→ 1 Enter");
  await soon(async () => (await api.call("status")).counts.labelled).toBe(11);
  await api.idle();
  await sees(page, "Trained on 11 posts");
  await sees(page, "suggestions from the bundled model");
});

test("with --manual, Learn trains nothing until asked, counts the labels to check, and Label shows a fix", async () => {
  const first = await openStudio({ recipe: "linear" });
  const posts = foodPosts(100);
  const wrong = posts.findIndex((post) => !isHeldOut(post));
  await first.upload("import", "a.jsonl", jsonLines(posts.with(wrong, { ...posts[wrong], entities: [] })), {
    person: "A",
  });
  await first.call("train", {});
  const { run } = await first.idle();
  await first.close();
  const api = await openStudio({ recipe: "linear" }, first.path);
  await api.upload("import", "b.jsonl", jsonLines([{ text: "nada", entities: [] }]));

  const page = await visit(`${api.url}/#learn`, AS_A);
  await sees(page, "Not checked with this model");
  expect(await api.idle()).not.toHaveProperty("reviewed");
  await button(page, "Draw the curve and check labels").click();
  await sees(page, "Labels to check (1)");
  expect((await api.idle()).run).toEqual(run);
  await button(page, "Use this").last().click();
  await sees(page, "Labels to check (0)");
  await go(page, "Label");
  await sees(page, "Nothing is left in this queue");
  await search(page, `${wrong + 1}`);
  expect(await marks(page)).toHaveLength(2);
  await press(page, "Enter");
  await saved(page);
  expect((await api.call("status")).counts.labelled).toBe(101);
});

test("an open Agree page follows new labels, and Later goes through every dispute", async () => {
  const api = await openStudio();
  const posts = foodPosts(45);
  await api.upload("import", "a.jsonl", jsonLines(posts), { person: "Ann" });
  await api.upload("import", "b.jsonl", jsonLines(posts.slice(0, 4)), { person: "Bo" });
  const page = await visit(`${api.url}/#agree`, AS_A);
  const cells = () => page.getByRole("cell").allTextContents();
  await soon(cells).toEqual(["Ann and Bo", "4", "1.00", "100.0"]);
  for (const [at, { entities }] of posts.entries())
    if (at >= 4) await api.save(at + 1, "bo", entities.slice(at < 10 ? 0 : 1));
  await soon(async () => (await cells()).slice(0, 2)).toEqual(["Ann and Bo", "45"]);
  const seen = [];
  for (let count = 0; count < 36; count++) {
    seen.push(await shown(page));
    await press(page, "s");
  }
  expect(seen).toEqual([...posts.slice(10), posts[10]].map(({ text }) => text));
});
