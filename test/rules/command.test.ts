import { expect, test } from "vitest";
import { load } from "../../src/node.ts";
import { mixtag, scratch } from "../support/cli.ts";

const files = { "names.tsv": "Zorbex Max\tGADGET\nQuuxly\tGADGET\n", "never.txt": "quuxly\n" };
const text = "zorbx max or quuxly for Rs. 5";

test("tag takes lists and values", () => {
  const path = scratch(files);
  const lists = ["--gazetteer", path("names.tsv"), "--ignore", path("never.txt"), "--fuzzy"];
  const { stdout } = mixtag(["tag", "--text", text, ...lists, "--values", "--labels", "GADGET,MONEY"]);
  expect(JSON.parse(stdout).entities).toMatchObject([
    { text: "zorbx max", label: "GADGET" },
    { text: "Rs. 5", label: "MONEY" },
  ]);
});

test("a model's file carries its lists", async () => {
  const path = scratch(files);
  const tagger = await load(undefined, { gazetteer: path("names.tsv"), ignore: path("never.txt"), fuzzy: true });
  const copy = await load(await tagger.toBytes());
  expect(copy.tag(text, { labels: ["GADGET"] })).toMatchObject([{ text: "zorbx max" }]);
});
