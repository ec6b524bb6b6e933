import { existsSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { joinBytes } from "../../src/core/util/bytes.ts";
import { seededRandom } from "../../src/core/util/random.ts";
import { nearestWords, pruneVectors, readVectors, WordVectors } from "../../src/node.ts";
import { reduceVectors } from "../../src/vectors/reduce.ts";
import { parseVectors } from "../../src/vectors/select.ts";
import { formatVectors } from "../../src/vectors/write.ts";
import { mixtag, scratch } from "../support/cli.ts";

const GLOVE = "the 0 0 1\nmadrid 1 0.25 0\nlisbon 1 0.5 0\nniño -1 2 3e-1\n. . . 1 1 1\n";
const parse = (text, options) => parseVectors([Buffer.from(text)], "v.txt", options);

async function bytesOf(vectors, format) {
  const pieces = [];
  for await (const piece of formatVectors(vectors, format)) pieces.push(piece);
  return joinBytes(pieces);
}

test.each([
  ["GloVe", GLOVE],
  ["fastText, with its trailing spaces", `5 3\n${GLOVE.replaceAll("\n", " \n")}`],
  ["Windows text", `\ufeff5 3\r\n${GLOVE.replaceAll("\n", "\r\n")}\r\n`],
  ["text without a last newline", GLOVE.trimEnd()],
  ["gzip", gzipSync(GLOVE)],
])("reads %s", async (_name, contents) => {
  const vectors = await readVectors(scratch({ v: contents })("v"));
  expect(vectors.words).toEqual(["the", "madrid", "lisbon", "niño", ". . ."]);
  expect([...vectors.get("MADRID")]).toEqual([1, 0.25, 0]);
  expect(vectors.get("porto")).toBeUndefined();
});

test("reads binary word2vec without newlines between records", async () => {
  const record = (word, ...values) => [Buffer.from(`${word} `), Buffer.from(new Float32Array(values).buffer)];
  const vectors = await parse(Buffer.concat([Buffer.from("2 2\n"), ...record("a", 1.5, -2), ...record("b", 3, 4)]));
  expect([vectors.words, [...vectors.values]]).toEqual([
    ["a", "b"],
    [1.5, -2, 3, 4],
  ]);
});

test("what is written reads back exactly, however the stream is cut", async () => {
  const word = fc.stringMatching(/^[a-zé#0-9.]{1,8}$/);
  const table = fc.integer({ min: 1, max: 6 }).chain((width) => {
    const row = fc.float32Array({ minLength: width, maxLength: width, noNaN: true, noDefaultInfinity: true });
    return fc.uniqueArray(fc.tuple(word, row), { minLength: 1, selector: ([first]) => first });
  });
  const holds = async (rows, format, size) => {
    const values = Float32Array.from(rows.flatMap(([, row]) => [...row].map((value) => value + 0)));
    const vectors = new WordVectors(
      rows.map(([first]) => first),
      rows[0][1].length,
      values,
    );
    const bytes = await bytesOf(vectors, format);
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    const read = await parseVectors(chunks, "v");
    expect([read.words, read.values]).toEqual([vectors.words, values]);
  };
  await fc.assert(fc.asyncProperty(table, fc.constantFrom("binary", "text"), fc.integer({ min: 1, max: 50 }), holds), {
    seed: 1,
    numRuns: 300,
  });
});

test("keeps the top of the file and the wanted words of a stream longer than its window", async () => {
  function* lines() {
    for (let row = 0; row < 4000; row++) yield Buffer.from(`w${row} ${row}${" 0.123456".repeat(60)}\n`);
  }
  const vectors = await parseVectors(lines(), "v", { limit: 2, keep: new Set(["w3999", "w2500", "absent"]) });
  expect(vectors.words).toEqual(["w0", "w1", "w2500", "w3999"]);
  expect(vectors.get("w2500")[0]).toBe(2500);
});

test("stops reading an endless stream at the limit", async () => {
  function* endless() {
    for (let row = 0; ; row++) yield Buffer.from(`w${row} 1 2${" ".repeat(999)}\n`);
  }
  expect((await parseVectors(endless(), "v", { limit: 3 })).words).toHaveLength(3);
});

test.each([
  ["", /holds no vectors/],
  ["hello world\n", /v.txt:1: .*does not start with a header/],
  ["a 1 2\nb 1\n", /v.txt:2: The line has 1 values/],
  ["a 1 2\n\nb 1 2 3\n", /v.txt:3: The line has 3 values/],
  ["2 2\na 1 2\nb 1 x\n", /v.txt:3: Value 2 of "b"/],
  ["2 3\na 0.1 0.2\nb 0.1 0.2\n", /v.txt:2: The line has 2 values/],
  ["3 2\na 1 2\n", /promises 3 words, and the file has 1/],
  ["a 1 2\rb 3 4\r", /lone carriage returns/],
  ["1 99999\n", /At most 8192/],
  [Buffer.from("1 4\na \x00\x01\x02", "latin1"), /ends inside word 1/],
  [Buffer.from("ba164f2f0c000000", "hex"), /fastText model/],
])("refuses %j", (text, message) => expect(parse(text)).rejects.toThrow(message));

test("quantised vectors are within half a step of the originals", async () => {
  const path = scratch({ "v.txt": GLOVE });
  const original = await pruneVectors(path("v.txt"), path("v.mixtag"));
  const { words, values } = await readVectors(path("v.mixtag"));
  expect(words).toEqual(original.words);
  expect(Math.max(...values.map((value, at) => Math.abs(value - original.values[at])))).toBeLessThanOrEqual(
    1.001 / 127,
  );
});

test("principal components keep the distances of points that lie in a plane", () => {
  const random = seededRandom(1);
  const rows = Array.from({ length: 50 }, () => [random(), random()]).map(([x, y]) => [x + y, 5, x - y, 2 * x, y]);
  const reduced = reduceVectors(new WordVectors(rows.map(String), 5, Float32Array.from(rows.flat())), 2);
  const apart = (a, b) => Math.hypot(...[...a].map((value, at) => value - b[at]));
  for (let row = 1; row < 50; row++)
    expect(apart(reduced.row(0), reduced.row(row))).toBeCloseTo(apart(rows[0], rows[row]), 4);
});

test("lists neighbours by cosine", async () => {
  const path = scratch({ v: GLOVE })("v");
  const [nearest] = await nearestWords(path, ["Madrid"], { count: 2 });
  expect(nearest.map(({ word }) => word)).toEqual(["lisbon", ". . ."]);
  expect(nearest[0].cosine).toBeCloseTo(1.125 / Math.hypot(1, 0.25) / Math.hypot(1, 0.5), 6);
  await expect(nearestWords(path, ["porto"])).rejects.toThrow(/no vector for "porto"/);
});

test("the command prunes to a corpus, and leaves nothing behind when it fails", () => {
  const path = scratch({ "v.txt": GLOVE, "bad.txt": "a 1 2\nb 1\n", "posts.txt": "hola #VisitMadrid\n" });
  expect(
    mixtag(["vectors", "prune", path("v.txt"), "--limit", "1", "--corpus", path("posts.txt"), "-o", path("out.vec")])
      .status,
  ).toBe(0);
  expect(readFileSync(path("out.vec"), "utf8")).toBe("2 3\nthe 0 0 1\nmadrid 1 0.25 0\n");
  expect(mixtag(["vectors", "neighbours", path("v.txt"), "madrid"]).stdout).toMatch(/madrid +lisbon +0.976/);
  expect(mixtag(["vectors", "prune", path("bad.txt"), "-o", path("none.vec")]).status).toBe(1);
  expect(existsSync(path("none.vec"))).toBe(false);
});
