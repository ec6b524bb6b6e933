// Downloads, from a stand-in for the hub.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { contentHash } from "../../../src/node/io/content-hash.ts";
import { load, train } from "../../../src/node.ts";
import { madeUpPosts } from "../../support/posts.ts";
import { classifierFiles, isolatedFolder } from "../../support/tiny-transformer.ts";

const scratch = isolatedFolder();
const [OLD, NEW] = ["a".repeat(40), "b".repeat(40)];
const COMMITS = { [OLD]: classifierFiles("bert", 1), [NEW]: classifierFiles("bert", 2) };
const WEIGHTS = "model.safetensors";
const TEXT = ["love Paris, in a b c"];
const LISTENERS = process.listenerCount("SIGINT");

let main: string;
let fault: "cut" | "altered" | "down" | undefined;
let requests: { url: string; token?: string }[];
let home: string;

function entryOf([path, contents]: [string, string | Buffer]) {
  const size = Buffer.byteLength(contents);
  const oid = createHash("sha1").update(`blob ${size}\0`).update(contents).digest("hex");
  return { type: "file", path, size, oid, lfs: path === WEIGHTS ? { oid: contentHash(contents), size } : undefined };
}

const server = createServer(({ url = "", headers }, response) => {
  requests.push({ url, token: headers.authorization });
  const [, action, revision, path] = /^(?:\/api\/models)?\/(?:team\/)?ner\/(\w+)\/(\w+)\/?([^?]*)/.exec(url) ?? [];
  const sha = { main, v1: OLD }[revision] ?? revision;
  const files = COMMITS[sha];
  if (fault === "down") response.destroy();
  else if (!files) response.writeHead(404).end();
  else if (action === "revision") response.end(JSON.stringify({ sha }));
  else if (action === "tree") response.end(JSON.stringify(Object.entries(files).map(entryOf)));
  else if (path === WEIGHTS && fault === "cut") response.write("x", () => response.destroy());
  else response.end(path === WEIGHTS && fault ? COMMITS[NEW][path] : files[path]);
});
beforeAll(() => new Promise<void>((ready) => server.listen(0, "127.0.0.1", ready)));
afterAll(() => void server.close());
beforeEach(() => {
  [main, fault, requests, home] = [OLD, undefined, [], scratch(crypto.randomUUID())];
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  for (const name of ["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"])
    vi.stubEnv(name, undefined);
  vi.stubEnv("HF_ENDPOINT", endpoint).stubEnv("HF_HOME", home).stubEnv("MIXTAG_CACHE", `${home}/mixtag`);
});

const answers = async (source: string | Uint8Array) => (await load(source)).tagAll(TEXT);
const cached = (path: string): string => `${home}/hub/models--team--ner/${path}`;

test("downloads once, with progress and the token, into the cache that Python reads", async () => {
  vi.stubEnv("HF_TOKEN", "hf_made_up");
  const onProgress = vi.fn();
  await load("hf:team/ner", { onProgress });
  await load("hf:team/ner");
  expect(onProgress).toHaveBeenCalledWith({ task: `downloading ${WEIGHTS}, MB`, done: 1, total: 1 });
  expect(requests.filter(({ url }) => url.endsWith(WEIGHTS))).toHaveLength(1);
  expect(requests.every(({ token }) => token === "Bearer hf_made_up")).toBe(true);
  expect(readFileSync(cached("refs/main"), "utf8")).toBe(OLD);
  expect(contentHash(readFileSync(cached(`snapshots/${OLD}/${WEIGHTS}`)))).toBe(contentHash(COMMITS[OLD][WEIGHTS]));
});

test("a name follows its branch, while a revision or a saved model keeps its weights", async () => {
  const saved = await (await load("hf:team/ner")).toBytes();
  const before = await answers("hf:ner");
  main = NEW;
  expect(await answers("hf:team/ner")).not.toEqual(before);
  expect(await answers("hf:team/ner@v1")).toEqual(before);
  requests = [];
  for (const source of [saved, `hf:team/ner@${OLD}`]) expect(await answers(source)).toEqual(before);
  expect(requests).toEqual([]);
});

test("an encoder model remembers its commit and its weights", async () => {
  const model = await train(madeUpPosts(20), { recipe: "encoder", encoder: "team/ner", iterations: 1, threads: 1 });
  expect(model.data).toMatchObject({ encoder: { revision: OLD, sha256: contentHash(COMMITS[OLD][WEIGHTS]) } });
  main = NEW;
  expect(await answers(await model.toBytes())).toEqual(await model.tagAll(TEXT));
});

test("works from the cache when the hub is down, and never calls it under HF_HUB_OFFLINE", async () => {
  const expected = await answers("hf:team/ner");
  rmSync(`${home}/mixtag`, { recursive: true });
  fault = "down";
  expect(await answers("hf:team/ner")).toEqual(expected);
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  requests = [];
  expect(await answers("hf:team/ner")).toEqual(expected);
  await expect(load("hf:team/ner@v1")).rejects.toThrow(/not in the cache, and HF_HUB_OFFLINE is set/);
  expect(requests).toEqual([]);
});

test.each(["cut", "altered"] as const)("a download that is %s leaves nothing, and the next one works", async (kind) => {
  fault = kind;
  await expect(load("hf:team/ner")).rejects.toThrow(/model\.safetensors of "team\/ner" could not be downloaded/);
  expect(readdirSync(cached("blobs"))).toHaveLength(1);
  fault = undefined;
  await load("hf:team/ner");
});

test("says that the hub is out of reach, not that a file is missing, when half a model is cached", async () => {
  fault = "cut";
  await expect(load("hf:team/ner")).rejects.toThrow();
  rmSync(`${home}/mixtag`, { recursive: true });
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  await expect(load("hf:team/ner")).rejects.toThrow(/HF_HUB_OFFLINE/);
});

test("loading leaves Ctrl-C to the program", async () => {
  await load("hf:team/ner");
  expect(process.listenerCount("SIGINT")).toBe(LISTENERS);
});

test("a download can be cancelled", async () => {
  const controller = new AbortController();
  const onProgress = ({ task }) => task.includes(WEIGHTS) && controller.abort();
  await expect(load("hf:team/ner", { signal: controller.signal, onProgress })).rejects.toThrow(/aborted/);
});

test.each([
  ["hf:team/nothing", /"team\/nothing" could not be downloaded \(HTTP 404\).*Check the name/],
  ["hf:team/ner@v9", /"team\/ner@v9" could not be downloaded/],
  ["hf:team/ner/more", /neither a folder nor a Hugging Face id/],
  ["hf:team/ner@../v1", /neither a folder nor a Hugging Face id/],
  ["hf:", /neither a folder nor a Hugging Face id/],
])("refuses %s", async (name, message) => {
  await expect(load(name)).rejects.toThrow(message);
  expect(existsSync(home)).toBe(false);
});
