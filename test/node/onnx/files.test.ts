import { open } from "node:fs/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folderRepository } from "../../../src/node/onnx/folder.ts";
import { readSafetensors } from "../../../src/node/onnx/safetensors.ts";
import { HubTokenizer } from "../../../src/node/onnx/tokenizer.ts";
import { readTokenizer } from "../../../src/node/onnx/tokenizer-files.ts";
import { classifierFiles, isolatedFolder, safetensors, writeFolder } from "../../support/tiny-transformer.ts";

const scratch = isolatedFolder();
const tokenizerOf = (files) =>
  readTokenizer(folderRepository(writeFolder(scratch(crypto.randomUUID()), files)), (json) => new HubTokenizer(json));

test.each([
  ["F16", [0x3c00, 0xc100, 0x0001, 0], [1, -2.5, 2 ** -24, 0]],
  ["BF16", [0x3f80, 0xc020, 0x3e00, 0], [1, -2.5, 0.125, 0]],
])("reads %s weights", async (dtype, codes, expected) => {
  const file = safetensors({ w: { shape: [4], values: Uint16Array.from(codes) } }, dtype);
  const handle = await open(`${writeFolder(scratch("half"), { file })}/file`);
  const { values } = await (await readSafetensors(handle, "file"))("w");
  await handle.close();
  expect([...values]).toEqual(expected);
});

test("reads a vocabulary saved on Windows", async () => {
  const files = classifierFiles("bert");
  const vocabulary = `${files["vocab.txt"]}`.replaceAll("\n", "\r\n");
  const windows = await tokenizerOf({ ...files, "vocab.txt": `\ufeff${vocabulary}` });
  const clean = await tokenizerOf(files);
  expect([windows.frame, windows.place("Paris, abé")]).toEqual([clean.frame, clean.place("Paris, abé")]);
});

test.each(["bert", "roberta", "xlm-roberta"] as const)("%s pieces cover a text in order", async (family) => {
  const tokenizer = await tokenizerOf(classifierFiles(family));
  const parts = ["Paris", "in", "é", "e\u0301", "😍", "ﬁ", "中", "বাং", ",", "#", "##", " ", "  ", "\n", "[UNK]", "<s>"];
  const texts = fc.array(fc.constantFrom(...parts), { maxLength: 12 }).map((chosen) => chosen.join(""));
  fc.assert(
    fc.property(texts, (text) => {
      const pieces = tokenizer.place(text);
      expect(pieces.map(({ id }) => id)).toEqual(tokenizer.pieces(text).map(({ id }) => id));
      let [covered, read] = ["", 0];
      for (const { text: piece, start, end } of pieces) {
        const letters = /^(?:##|▁|Ġ)?([a-z]+)$/i.exec(piece)?.[1];
        if (letters) expect(text.slice(start, end).normalize("NFKD")).toContain(letters);
        covered += text.slice(Math.max(start, read), end);
        read = Math.max(read, end);
      }
      expect(covered).toBe(text.replace(/\s/g, ""));
    }),
    { seed: 1, numRuns: 500 },
  );
});
