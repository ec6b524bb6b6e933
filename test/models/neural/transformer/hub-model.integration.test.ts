// Real models from the hub. The first run downloads about 450 MB. The expected values are the Python libraries' own.
import { expect, test, vi } from "vitest";
import { PieceCutter, ShortPieceCutter } from "../../../../src/node/onnx/pieces.ts";
import { multipliesBytes } from "../../../../src/node/onnx/processor.ts";
import { encoderFile, readJson } from "../../../../src/node/onnx/repository.ts";
import { HubTokenizer } from "../../../../src/node/onnx/tokenizer.ts";
import { load } from "../../../../src/node.ts";

vi.mock("../../../../src/node/onnx/processor.ts");

const DOWNLOAD = 900_000;

test.for([false, true])(
  "a hub classifier agrees with the pipeline (8 bits: %s)",
  { timeout: DOWNLOAD },
  async (bytes) => {
    vi.mocked(multipliesBytes).mockResolvedValue(bytes);
    const digits = bytes ? 2 : 3;
    const text = "😍 Wolfgang Okonkwo-Diaz left (New York) for Siemens,\nthen   Berlin's #Tiergarten";
    const [found] = await (await load("hf:dslim/bert-base-NER", { threads: 1 })).tagAll([text]);
    expect(found.map(({ start, end, label, score }) => [text.slice(start, end), label, score])).toEqual([
      ["Wolfgang Okonkwo", "PER", expect.closeTo(0.9988, digits)],
      ["Diaz", "PER", expect.closeTo(0.9844, digits)],
      ["New York", "LOC", expect.closeTo(0.9966, digits)],
      ["Siemens", "ORG", expect.closeTo(0.9986, digits)],
      ["Berlin", "LOC", expect.closeTo(0.9997, digits)],
    ]);
  },
);

test("XLM-R's pieces are the Rust tokenizer's, except for models of version 0.1", { timeout: DOWNLOAD }, async () => {
  const definition = await readJson(await encoderFile("xlm-roberta-base", ["tokenizer.json"], {}));
  const stretched = `unbelievabl${"y".repeat(13)}`;
  const expected: [string, number[]][] = [
    ["Shakira", [7224, 18383]],
    [",", [6, 4]],
    ["👨\u200d👩", [6, 244314, 6, 244785]],
    ["র\u200d্যাব", [25792, 208059]],
    ["\u095bिंदगी", [84173, 3558, 23209, 15525]],
    ["e\u0301l", [9204]],
    ["ｶﾞ", [6, 10045, 246514]],
    ["～", [6, 6087]],
    ["½", [78660]],
    [stretched, [51, 14473, 5874, 38526, ...Array(6).fill(34034)]],
  ];
  const cutter = new PieceCutter(definition);
  expect(expected.map(([word]) => [word, cutter.cut(word)])).toEqual(expected);
  expect(new HubTokenizer(definition).pieces("\u200b")).toEqual([]);
  const short = new ShortPieceCutter(definition);
  expect([short.cut(","), short.cut(stretched).length]).toEqual([[4], 6]);
});
