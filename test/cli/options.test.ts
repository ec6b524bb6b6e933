// An option works in every command that it fits, and is refused where it would do nothing.
import { expect, test } from "vitest";
import { evaluate, parseCorpus, readCorpus, save, serve, train } from "../../src/node.ts";
import { mixtag, scratch } from "../support/cli.ts";
import { marked, named } from "../support/posts.ts";
import { travelModel } from "../support/travel-model.ts";

const model = await travelModel();

test("tag leaves out posts and renames types as convert does", async () => {
  const path = scratch({ "posts.txt": "RT @a: 😍 Diego va a Oslo\n😍 Asha va a Pune\n😍 asha va a pune!\n" });
  await save(model, path("m.mixtag"));
  const flags = ["--drop-retweets", "--drop-duplicates", "--map", "PLACE=CITY", "--labels", "CITY"];
  const { stdout, stderr } = mixtag(["tag", path("posts.txt"), "--model", path("m.mixtag"), ...flags]);
  expect(named(JSON.parse(stdout).entities)).toEqual(["CITY Pune"]);
  expect(stderr).toMatch(/1 retweets, 1 duplicates/);
});

test("eval takes what tag does, for the model and not its baseline", async () => {
  const gazetteer = scratch({ "food.txt": "dal\n" })("food.txt");
  const gold = marked("😍 Asha va a Pune on [FOOD dal] [MONEY $5]");
  const result = await evaluate(gold, { model, gazetteer, values: true, baseline: model, threads: 1 });
  expect(result).toMatchObject({ recall: 1, unscored: { PERSON: 1, PLACE: 1 }, baseline: { f1: 0 } });
  await expect(evaluate(gold, { model })).rejects.toThrow(/--map FOOD=PERSON/);
});

test("serve's options for tagging stand where a request is silent", async () => {
  const service = await serve({ model, port: 0, threads: 1, labels: ["PLACE"] });
  const ask = async (options) => {
    const body = JSON.stringify({ text: "😍 Asha va a Pune", ...options });
    return named((await (await fetch(`${service.url}/v1/tag`, { method: "POST", body })).json()).results[0].entities);
  };
  const answers = [await ask({}), await ask({ labels: ["PERSON"] })];
  await service.close();
  expect(answers).toEqual([["PLACE Pune"], ["PERSON Asha"]]);
});

test.each([
  ["tag --text hi --text-field body", /--text-field has no effect/],
  ["tag --text hi --to conll --offsets utf8", /--offsets has no effect/],
  ["tag --text hi --queue-wait 5", /--queue-wait has no effect/],
  ["tag --text hi --text ho", /--text takes one value/],
  ["eval gold --predictions out --gazetteer names", /--gazetteer has no effect/],
  ["eval gold --predictions-column 3", /--predictions-column has no effect/],
  ["sweep posts --queue redis://127.0.0.1:1 --threads 2", /--threads has no effect/],
  ["distill posts --teacher m -o out --tag-column 2", /--tag-column has no effect/],
  ["vectors prune words -o out --text-field body", /--text-field has no effect/],
  ["tag posts.txt --sheet Posts", /--sheet has no effect on lines/],
  ["check posts.txt --sheet Posts", /--sheet has no effect on lines/],
  ["split posts.txt -o parts --sheet Posts", /--sheet has no effect on lines/],
  ["tag posts.txt --to csv --tokens", /--tokens has no effect on csv/],
  ["studio --resources data", /--resources has no effect/],
  ["serve --max-batch 50 --max-queue 10", /--max-batch has no effect/],
])("%s", (line, message) => {
  const { status, stderr } = mixtag(line.split(" "), { cwd: scratch({ "posts.txt": "hi there, you\n" })() });
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test("an option for reading must be known, and fit one of the files", async () => {
  const path = scratch({ "a.csv": "body\nhi\n", "b.conll": "to\tO\nGoa\tB-X\n" });
  await expect(readCorpus(path("a.csv"), { textfield: "body" })).rejects.toThrow(/no option "textfield"/);
  await expect(parseCorpus("hi\n", { from: "lines", sheet: "A" })).rejects.toThrow(/--sheet has no effect on lines/);
  await expect(train(path("b.conll"), { keepBlank: true })).rejects.toThrow(/--keep-blank has no effect on conll/);
  expect(await readCorpus([path("a.csv"), path("b.conll")], { textField: "body" })).toHaveLength(2);
});
