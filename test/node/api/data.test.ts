import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { getData } from "../../../src/node/api/data.ts";
import { DATA_SETS, dataNameOf, remedyForMissing } from "../../../src/node/io/catalogue.ts";
import { CLI, mixtag, scratch } from "../../support/cli.ts";

const FILES = { "toy/train": "Goa\tB-LOC\n", "toy/deep/test": "Pune\tB-LOC\n" };
const catalogue = {
  toy: {
    about: "toy",
    credit: "none",
    terms: "CC0",
    files: Object.entries(FILES).map(([file, text]) => ({
      file,
      source: `owner/repo/abc/${file}`,
      bytes: text.length,
      sha256: createHash("sha256").update(text).digest("hex"),
    })),
  },
};

async function serve(answer = (path, response) => response.end(FILES[path.replace("/owner/repo/abc/", "")])) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    answer(request.url, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { mirror: `http://127.0.0.1:${server.address().port}`, requests };
}

test("files land in the resources layout, and are fetched once", async () => {
  const [path, { mirror, requests }] = [scratch(), await serve()];
  await getData(["toy"], { catalogue, mirror, resources: path() });
  for (const [file, text] of Object.entries(FILES)) expect(readFileSync(path(file), "utf8")).toBe(text);
  const again = await getData(["toy"], { catalogue, mirror, resources: path() });
  expect(again.map(({ downloaded }) => downloaded)).toEqual([false, false]);
  expect(requests).toHaveLength(2);
});

test("a file that the user changed is replaced only by force", async () => {
  const [path, { mirror }] = [scratch(), await serve()];
  const options = { catalogue, mirror, resources: path() };
  await getData(["toy"], options);
  writeFileSync(path("toy/train"), "mine");
  await expect(getData(["toy"], options)).rejects.toThrow(/toy.train: .*--force/);
  expect(readFileSync(path("toy/train"), "utf8")).toBe("mine");
  await getData(["toy"], { ...options, force: true });
  expect(readFileSync(path("toy/train"), "utf8")).toBe(FILES["toy/train"]);
});

test.each([
  ["altered", (response) => response.end("Gao\tB-LOC\n"), /SHA-256/],
  ["too long", (response) => response.end("x".repeat(999)), /longer than/],
  ["missing", (response) => response.writeHead(404).end(), /HTTP 404/],
  ["cut off", (response) => response.destroy(), /download failed/],
])("a download that is %s leaves no file", async (_name, answer, message) => {
  const [path, { mirror }] = [scratch(), await serve((_path, response) => answer(response))];
  await expect(getData(["toy"], { catalogue, mirror, resources: path() })).rejects.toThrow(message);
  expect(existsSync(path("toy/train"))).toBe(false);
});

test("the command shows the terms and asks for the pinned commit", async () => {
  const [path, { mirror, requests }] = [scratch(), await serve((_path, response) => response.end("other"))];
  const args = ["data", "get", "btc", "--mirror", mirror, "--resources", path()];
  const failure = await promisify(execFile)(process.execPath, [CLI, ...args]).catch((error) => error);
  expect(failure.code).toBe(1);
  expect(failure.stderr).toMatch(/terms: CC BY 4.0[\s\S]*SHA-256/);
  expect(requests[0]).toMatch(/^\/GateNLP\/broad_twitter_corpus\/[0-9a-f]{40}\//);
  expect(mixtag(["data", "get", "nothing", "--mirror", mirror]).status).toBe(2);
  expect(mixtag(["data"]).stdout).toContain("lexicons/wikidata");
});

test("every published file leads back to its data set", () => {
  for (const [name, { files }] of Object.entries(DATA_SETS)) {
    for (const { file } of files) expect(dataNameOf(file)).toBe(name);
  }
  expect(dataNameOf("./lexicons/wikidata/")).toBe("lexicons/wikidata");
  expect(dataNameOf("wnut16/tr")).toBeUndefined();
  expect(remedyForMissing("ritter/pos.txt", "data")).toContain("mixtag data get ritter --resources data");
});
