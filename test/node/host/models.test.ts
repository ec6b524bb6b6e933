import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { load as loadInBrowser } from "../../../src/index.ts";
import { load, serve } from "../../../src/node.ts";
import { mixtag } from "../../support/cli.ts";
import { madeUpPosts } from "../../support/posts.ts";
import { classifierFiles, isolatedFolder, writeFolder } from "../../support/tiny-transformer.ts";

const scratch = isolatedFolder();
const folder = writeFolder(scratch("ner"), classifierFiles("bert"));
const texts = madeUpPosts(40).map(({ text }) => text);
writeFileSync(scratch("posts.txt"), texts.join("\n"));
const run = (...args: string[]) => mixtag(args, { cwd: scratch("") });

test("a classifier's folder works in tag, eval, inspect and serve", { timeout: 120_000 }, async () => {
  const expected = await (await load(folder)).tagAll(texts);
  run("tag", "posts.txt", "--model", "ner", "--threads", "1", "-o", "tagged.jsonl");
  const gold = texts.map((text, at) =>
    JSON.stringify({ text, entities: expected[at].map(({ score, ...span }) => span) }),
  );
  writeFileSync(scratch("gold.jsonl"), gold.join("\n"));
  const scored = run("eval", "gold.jsonl", "--predictions", "tagged.jsonl", "--baseline", "ner", "--json");
  expect(JSON.parse(scored.stdout)).toMatchObject({ f1: 1, baseline: { f1: 1 } });
  expect(run("inspect", "ner").stdout).toContain("LOC, PER");

  const service = await serve({ model: folder, port: 0, threads: 1 });
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ texts }) };
  const answer = await (await fetch(`${service.url}/v1/tag`, request)).json().finally(() => service.close());
  expect(answer).toEqual({ results: expected.map((entities) => ({ entities })) });
});

test("a classifier teaches a compact model, but is no base for one", { timeout: 120_000 }, async () => {
  const { stderr, status } = run(
    ...["distill", "posts.txt", "--teacher", "ner", "-o", "fast.mixtag", "--iterations", "1", "--threads", "1"],
  );
  expect(status, stderr).toBe(0);
  expect((await load(scratch("fast.mixtag"))).labels).toEqual(["LOC", "PER"]);
  writeFileSync(scratch("few.conll"), "Ana\tB-PER\nran\tO\n");
  expect(run("train", "few.conll", "--base", "ner", "-o", "out.mixtag").stderr).toMatch(
    /cannot go on from a hub model/,
  );
});

test("a file wins over a name, and a folder only if it holds a model", { timeout: 120_000 }, () => {
  copyFileSync("test/fixtures/models-v1/linear.mixtag", scratch("accurate"));
  mkdirSync(scratch("bundled"));
  writeFolder(scratch("small"), classifierFiles("bert"));
  const kinds = ["accurate", "bundled", "small"].map((name) => JSON.parse(run("inspect", name, "--json").stdout).kind);
  expect(kinds).toEqual(["linear", "compact", "hub"]);
});

test("a name that leads nowhere gets the ways to name a model", async () => {
  await expect(load("dslim/bert-base-NER")).rejects.toThrow(/no such file.*hf:OWNER\/NAME.*small, accurate/);
  await expect(load(scratch(""))).rejects.toThrow(/folder without a config\.json/);
});

test("`small` is the same model in Node and in a browser", async () => {
  vi.stubGlobal("fetch", async (address: URL) => new Response(readFileSync(address)));
  onTestFinished(() => void vi.unstubAllGlobals());
  const [inNode, inBrowser] = [await load("small"), await loadInBrowser("small")];
  expect(await inBrowser.tagAll(texts)).toEqual(await inNode.tagAll(texts));
});
