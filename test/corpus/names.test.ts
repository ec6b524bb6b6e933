import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseCorpus } from "../../src/corpus/read.ts";
import { formatCorpus } from "../../src/corpus/write.ts";
import { jsonl, post, readNoting, slices, texts } from "./support.ts";

describe("names without offsets", () => {
  test.each([
    ["😀 from [New York](X) to [York](Y)", ["York:Y", "New York:X"], []],
    ["[Paris](P) flew to [Paris](L)", ["Paris:P", "Paris:L"], []],
    ["@goa in #[goa](X) https://a.org/goa", ["Goa:X"], []],
    ["[Apple](X) ate my apple", ["Apple:X"], []],
    ["#Visit[Lima](X), pro-[Modi](Y)", ["Lima:X", "Modi:Y"], []],
    ["[AT&amp;T](X) and [Ben’s\nBar](Y)", ["AT&T:X", "Ben's Bar:Y"], []],
    ["我在[北京](X)住", ["北京:X"], []],
    ["[C++](X) rocks", ["C++:X", "C++:X"], []],
    ["Limassol", ["Lima:X"], ["absent"]],
    ["[Bank of Goa](X)", ["Goa:Y", "Bank of Goa:X"], ["absent"]],
    ["[Goa](X), oh [Goa](X)", ["Goa:X"], ["ambiguous"]],
    ["Paris, Paris, Paris", ["Paris:P", "Paris:L"], ["ambiguous"]],
  ])("%j from %j", async (marked, names, kinds) => {
    const { text, entities } = post(marked);
    const listed = names.map((name) => ({ text: name.split(":")[0], label: name.split(":")[1] }));
    const { documents, problems } = await readNoting(jsonl({ text, entities: listed }));
    expect(documents[0].entities).toEqual(entities);
    expect(problems.filter(({ kind }) => kind !== "misaligned")).toMatchObject(
      kinds.map((kind) => ({ kind, line: 1 })),
    );
  });

  test.each([
    ["a.jsonl", jsonl({ tweet: "in Goa", entities: [{ name: "Goa", type: "X" }] })],
    ["a.jsonl", jsonl({ text: "in Goa", spans: [{ text: "Goa", label: "X", start: null, end: null }] })],
    ["a.json", JSON.stringify([["in Goa", { entities: [["Goa", "X"]] }]])],
    ["a.csv", `text,entities\nin Goa,"[{'text': 'Goa', 'label': 'X'}]"\n`],
    ["a.csv", "post,text,entity,label,start,end,score\n1,in Goa,Goa,X,,,\n"],
    ["a.jsonl", jsonl({ text: "in Goa", entities: { X: ["Goa"], Y: [] } })],
    ["a.jsonl", `\`\`\`jsonl\n${jsonl({ text: "in Goa", entities: [["Goa", "X"]] })}\n\`\`\`\n`],
    ["a.json", `\`\`\`json\r\n${JSON.stringify([{ text: "in Goa", entities: [["Goa", "X"]] }], null, 1)}\r\n\`\`\``],
  ])("in %s: %s", async (name, contents) => expect(slices(await parseCorpus(contents, { name }))).toEqual([["X:Goa"]]));

  test("an empty object is an answer beside names by label, and a platform's own entities are never labels", async () => {
    const entitiesOf = async (...all) =>
      (await parseCorpus(jsonl(...all.map((entities) => ({ text: "#Goa", entities }))))).map(
        ({ entities }) => entities?.length,
      );
    expect(await entitiesOf({}, { X: ["Goa"] })).toEqual([0, 1]);
    expect(await entitiesOf({}, { hashtags: ["Goa"] }, { urls: [] })).toEqual([undefined, undefined, undefined]);
  });
});

describe("inline marks", () => {
  test("what highlight writes is read back", () => {
    const piece = fc.tuple(
      fc.constantFrom("😀", "Goa", "दिल्ली", "a b", "(x)", "#tag"),
      fc.constantFrom("", "PERSON", "WORK"),
    );
    const line = fc
      .array(piece, { minLength: 1 })
      .map((all) => all.map(([word, label]) => (label ? `[${word}](${label})` : word)).join(" "));
    const property = fc.asyncProperty(fc.array(line, { maxLength: 5 }), async (lines) => {
      const posts = ["hi [Ann](PERSON)", ...lines].map(post);
      expect(await parseCorpus(await formatCorpus(posts, { to: "highlight" }), { name: "a.txt" })).toMatchObject(posts);
    });
    return fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test.each([
    ["a.jsonl", jsonl({ text: "had [dal](FOOD)" }, { text: "no" })],
    ["a.csv", "id,text\n1,had [dal](FOOD)\n2,no\n"],
  ])("in %s", async (name, contents) =>
    expect(await parseCorpus(contents, { name })).toMatchObject([post("had [dal](FOOD)"), post("no")]),
  );

  test.each([
    "see [this](https://a.org/X) and [that](/r/goa)",
    "the [MIT licence](LICENSE)",
    "read the [guide](setup)",
    "see my [portfolio](work)",
    "[Lisbon](Lisbon), [spoiler](#s), ![map](MAP)",
    "[rules](RULES) or [site](a.org)",
    `[rules](RULES)${"\nplain words here".repeat(30)}`,
  ])("%j has links, not labels", async (contents) => {
    const documents = await parseCorpus(contents, { name: "a.txt" });
    expect([texts(documents), documents.some(({ entities }) => entities)]).toEqual([contents.split("\n"), false]);
  });

  test("links stay in labelled posts, and marks in posts that are to be tagged or have other labels", async () => {
    const text = "[Ann](PERSON) in [Goa](LOCATION): [map](https://a.org), [notes](notes2)";
    expect(texts(await parseCorpus(text))).toEqual(["Ann in Goa: [map](https://a.org), [notes](notes2)"]);
    for (const options of [{ ignoreLabels: true }, { from: "lines" as const }])
      expect(texts(await parseCorpus(text, options))).toEqual([text]);
    expect(texts(await parseCorpus(jsonl({ text, entities: [] })))).toEqual([text]);
    expect(slices(await parseCorpus("one [dal](dish)", { from: "inline" }))).toEqual([["dish:dal"]]);
  });
});
