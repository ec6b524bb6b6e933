import fc from "fast-check";
import { expect, test } from "vitest";
import { fromTokens } from "../../../../src/core/document.ts";
import { encodeModel } from "../../../../src/core/model/file.ts";
import { seededRandom } from "../../../../src/core/util/random.ts";
import { Heap } from "../../../../src/core/wasm/heap.ts";
import { addRow, emptyRows, setRow } from "../../../../src/models/neural/compact/coded-rows.ts";
import { withEarlyExit } from "../../../../src/models/neural/compact/early-exit.ts";
import { Head } from "../../../../src/models/neural/compact/head.ts";
import { IntegerNetwork } from "../../../../src/models/neural/compact/integer-network.ts";
import { WordTable } from "../../../../src/models/neural/compact/word-table.ts";
import { exampleOf } from "../../../../src/models/neural/network/example.ts";
import { initialNetwork } from "../../../../src/models/neural/network/initialise.ts";
import { load } from "../../../../src/node/host/models.ts";
import { naiveScores } from "../../../support/naive-network.ts";
import { BASE_LABELS, f1On, posts, trainBase, wordOf } from "./support.ts";

const data = await trainBase();
const bytes = await encodeModel(data);
const unseen = posts(60, "unseen", BASE_LABELS);

test("integer kernels give a naive network's scores, post after post", () => {
  const random = seededRandom(2);
  const network = initialNetwork({ inputs: 0, width: 24, hidden: 16, convolutions: 2, tags: 11 }, 1);
  network.weights = network.weights.map((weight) => 2 * weight + 0.1 * (random() - 0.5));
  const rows = Array.from({ length: 9 }, () => Array.from({ length: 24 }, () => 4 * (random() - 0.5)));
  const heap = new Heap();
  const integers = new IntegerNetwork(heap, { network });
  integers.reserve(rows.length);
  for (const [slot, row] of rows.entries()) {
    integers.row.view.set(row);
    integers.project(slot);
  }
  for (const length of [7, 1, 70, 4]) {
    const slots = Int32Array.from({ length }, () => random() * rows.length);
    integers.read(heap.copy(slots), length);
    const address = integers.score(length);
    const found = new Float32Array(heap.memory.buffer, address);
    const expected = naiveScores(
      network,
      Array.from(slots, (slot) => rows[slot]),
    ).flat();
    expect(Math.max(...expected.map((score, at) => Math.abs(score - found[at])))).toBeLessThan(0.04);
  }
});

test("an early exit makes its tokens O, and leaves the others' scores as they were", () => {
  const random = seededRandom(3);
  const network = initialNetwork({ inputs: 0, width: 24, hidden: 16, convolutions: 1, tags: 11 }, 1);
  const exit = Float32Array.from({ length: 33 }, (_, at) => (at < 32 ? 4 * (random() - 0.5) : 0));
  const rows = Array.from({ length: 37 }, () => Array.from({ length: 24 }, () => 4 * (random() - 0.5)));
  const [whole, early] = [{ network }, { network, exit }].map((data) => {
    const heap = new Heap();
    const integers = new IntegerNetwork(heap, data);
    integers.reserve(rows.length);
    for (const [slot, row] of rows.entries()) {
      integers.row.view.set(row);
      integers.project(slot);
    }
    integers.read(heap.copy(Int32Array.from(rows.keys())), rows.length);
    const states = integers.states(rows.length);
    const address = integers.score(rows.length);
    return rows.map((_, token) => ({
      exits: states.slice(32 * token, 32 * token + 32).reduce((sum, value, at) => sum + value * exit[at], 0) >= 0,
      scores: [...new Float32Array(heap.memory.buffer, address + 48 * token, 11)],
    }));
  });
  expect(new Set(whole.map(({ exits }) => exits)).size).toBe(2);
  for (const [token, { exits, scores }] of whole.entries())
    expect(early[token].scores).toEqual(exits ? [30, ...Array(10).fill(0)] : scores);
});

test("a fitted early exit spares most tokens and keeps the names", async () => {
  const [sample, heldOut] = ["seen", "unseen"].map((half) =>
    posts(1500, half, BASE_LABELS).map((post) => exampleOf(post).document),
  );
  expect(withEarlyExit(data, sample, heldOut.slice(0, 100))).toBe(data);
  const early = withEarlyExit(data, sample, heldOut);
  expect(f1On(await load(await encodeModel(early)), unseen)).toBeGreaterThan(f1On(await load(bytes), unseen) - 0.02);
  const head = new Head(early, early.readers[0]);
  const outside = sample
    .slice(0, 50)
    .flatMap((post) => [...head.marginals(post)].filter((_, at) => at % (2 * data.labels.length + 1) === 1));
  expect(outside.filter((share) => share < 1e-12).length).toBeGreaterThan(outside.length / 2);
});

test.each([
  [4, 0.12],
  [8, 0.01],
] as const)("a %d-bit row is within %d of the original", (bits, error) => {
  const random = seededRandom(bits);
  const values = Float32Array.from({ length: 128 }, () => random() + random() + random() - 1.5);
  const rows = emptyRows(3, 128, bits);
  setRow(rows, 1, values, 0);
  const difference = values.slice();
  addRow(rows, 1, -1, difference);
  expect(Math.hypot(...difference) / Math.hypot(...values)).toBeLessThan(error);
});

test("knows words that it met only in the vectors, after saving and loading", async () => {
  expect(f1On(await load(bytes), unseen)).toBeGreaterThan(0.95);
});

test("keeps within maxBytes by coarser rows and fewer words", async () => {
  const maxBytes = bytes.length - 6000;
  const small = await trainBase({ maxBytes });
  expect(small.words.bits).toBe(4);
  expect((await encodeModel({ ...small, fingerprints: new Float64Array() })).length).toBeLessThan(maxBytes + 1000);
  await expect(trainBase({ maxBytes: 1000 })).rejects.toThrow(/alone take/);
});

test("finds a word's row through case, signs, stretching, accents and pieces", () => {
  const table = new WordTable(data.words);
  const [word, other] = [wordOf("PERSON", 40), wordOf("PLACE", 41)];
  const row = table.vectorOf(word);
  expect(row).toHaveLength(16);
  for (const variant of [word.toUpperCase(), `#${word}`, word + word.slice(-1).repeat(4), `${word}\u0301`]) {
    expect(table.vectorOf(variant)).toEqual(row);
  }
  const mean = table.vectorOf(other)?.map((value, at) => (value + (row?.[at] ?? 0)) / 2);
  expect(table.vectorOf(`${word}-${other}`)?.[3]).toBeCloseTo(mean?.[3] as number, 5);
  expect(table.vectorOf("zzxqy")).toBeUndefined();
});

test("reads a word of ASCII letters, known or not, as it reads any word that folds to it", () => {
  const head = new Head(data, data.readers[0]);
  const known = wordOf("PERSON", 40);
  const wide = (word) => word.replace(/./g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0));
  const words = [known, known.toUpperCase(), known.toLowerCase(), `${known}${wordOf("PLACE", 41)}`, "zzXqy", "I"];
  expect(head.marginals(fromTokens(words.map(wide)))).toEqual(head.marginals(fromTokens(words)));
});

test("answers alike before and after a post that overflows its cache", async () => {
  const tagger = await load(bytes);
  const before = unseen.map(({ text }) => tagger.tag(text));
  const long = `${Array.from({ length: 51_000 }, (_, index) => `w${index}`).join(" ")} ${unseen[0].text}`;
  expect(
    tagger
      .tag(long)
      .slice(-before[0].length)
      .map(({ text }) => text),
  ).toEqual(before[0].map(({ text }) => text));
  expect(unseen.map(({ text }) => tagger.tag(text))).toEqual(before);
});

test("gives well-formed entities for any text", async () => {
  const tagger = await load(bytes);
  const piece = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom(wordOf("PERSON", 1), "@a", "http://t.co/x", "ﷺ".repeat(50)),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join(" ");
      for (const { start, end, score = -1, ...entity } of tagger.tag(text)) {
        expect(entity.text).toBe(text.slice(start, end));
        expect(score >= 0 && score <= 1).toBe(true);
      }
    }),
    { seed: 1 },
  );
});
