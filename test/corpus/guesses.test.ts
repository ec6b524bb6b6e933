// Inputs that could be read in more than one way.
import { describe, expect, test } from "vitest";
import { collect } from "../../src/corpus/input.ts";
import { parseCorpus, readDocuments } from "../../src/corpus/read.ts";
import { jsonl, readNoting, slices, texts } from "./support.ts";

const toTag = (contents: string | Uint8Array, name = "stdin") => parseCorpus(contents, { name, ignoreLabels: true });

describe("posts to be tagged", () => {
  test.each([
    ["a.csv", 'tweet,tokens,label\nin Goa,"[in, goa]",pos\nhi,[hi],neg\n'],
    ["a.csv", "word,sentence\nGoa,in Goa\nhi,hi\n"],
    ["a.csv", "form,message\nweb,in Goa\nweb,hi\n"],
    ["a.csv", "id,token,body\n1,f3a9,in Goa\n1,77b0,hi\n"],
    ["a.csv", "tokens\n\"['in', 'Goa']\"\n['hi']\n"],
    ["a.jsonl", jsonl({ tweet: "in Goa", tokens: ["goa"] }, { tweet: "hi", tokens: [] })],
    ["a.json", '{"code":0,"message":"ok","result":{"comments":[{"body":"in Goa"},{"body":"hi"}]}}'],
    ["a.json", '{"message":"done","data":[{"text":"in Goa"},{"text":"hi"}]}'],
    ["a.jsonl", jsonl({ body: "in Goa", replies: [{ body: "no" }] }, { body: "hi", data: [] })],
    ["stdin", "id,text,Share (%)?\n1,in Goa,5\n2,hi,7\n"],
    ["stdin", "Export\n\nid;text\n1;in Goa\n2;hi\n"],
    ["stdin", "text\nin Goa\nhi\n"],
    ["a.txt", Buffer.from("\ufeffid\ttweet\r\n1\tin Goa\r\n2\thi\r\n", "utf16le")],
  ])("%s: %j", async (name, contents) => expect(texts(await toTag(contents, name))).toEqual(["in Goa", "hi"]));

  test.each([
    ["stdin", "Like,comment,share\n"],
    ["stdin", "like,comment,share\nGoa, Pune, Agra\n"],
    ["a.txt", "like,comment,share\neat,pray,love\n"],
    ["a.txt", "Ann Lee\nBo Chen\n\n".repeat(20)],
    ["a.txt", "ANN LEE\nBO CHEN\n\n".repeat(20)],
    ["a.txt", "plan B\ntype O\n"],
  ])("%s is lines: %j", async (name, contents) => {
    for (const ignoreLabels of [true, false]) {
      expect(texts(await parseCorpus(contents, { name, ignoreLabels }))).toEqual(contents.split("\n").filter(Boolean));
    }
  });

  test.each([
    ["a.csv", "kind,review\npost,in Goa\ncomment,hi\n", '"kind", "review"'],
    ["a.csv", "form,review\nweb,in Goa\nweb,so good\n", '"form", "review"'],
    ["stdin", "id,review\n1,in Goa\n", "--from lines"],
    ["a.json", '{"content":"Reviews","reviews":[{"text":"hi"}]}', '"content" or "reviews"'],
    ["a.jsonl", jsonl({ review: "so good", replies: [{ text: "thanks" }] }).repeat(2), '"review" or "replies"'],
    ["a.jsonl", jsonl({ status: 1, message: "hi", comments: [{ text: "no" }] }).repeat(2), '"message" or "comments"'],
    ["a.jsonl", jsonl({ text: null, data: [] }), "not a string"],
  ])("%s is refused with the choices: %j", (name, contents, message) =>
    expect(toTag(contents, name)).rejects.toThrow(message),
  );

  test("a pipe that gives its header alone is still a table", async () => {
    const chunks = ["id,text\n", "1,in Goa\n", "2,hi\n"].map((line) => Buffer.from(line));
    expect(texts(await collect(readDocuments({ name: "stdin", chunks }, { ignoreLabels: true })))).toEqual([
      "in Goa",
      "hi",
    ]);
  });
});

describe("a file has one encoding", () => {
  const padding = "plain words here\n".repeat(5000);
  test.each([
    ["a cut emoji", `${padding}Jos\xc3\xa9 \xf0\x9f\x98\nok`, "José \ufffd"],
    ["only a cut emoji", `${padding}Jose \xf0\x9f\nok`, "Jose \ufffd"],
    ["Windows-1252", `${padding}\x93Jos\xe9\x94\nok`, "“José”"],
    ["Windows-1252 in the last byte", `${padding}Jos\xe9`, "José"],
  ])("%s", async (_, bytes, text) => {
    const { documents, problems } = await readNoting(Buffer.from(bytes, "latin1"));
    expect([documents[5000].text, problems]).toMatchObject([text, [{ kind: "encoding", line: 5001 }]]);
  });

  test("a replacement character that is written in the file is no fault", async () =>
    expect(await readNoting("a \ufffd\ufffd b")).toMatchObject({
      documents: [{ text: "a \ufffd\ufffd b" }],
      problems: [],
    }));
});

describe("tags", () => {
  const tagNames = ["O", "place", "person"];
  test.each([
    ["a.jsonl", jsonl({ tokens: ["in", "New", "Delhi"], ner_tags: [0, 1, 1] }), { tagNames }],
    ["a.conll", "in\t0\nNew\t1\nDelhi\t1\n", { tagNames }],
    ["a.conll", "in\tO\nNew\tplace\nDelhi\tplace\n", {}],
    ["a.csv", "tokens,ner_tags\n['in' 'New' 'Delhi'],[0 1 1]\n", { tagNames }],
    ["a.csv", `tokens,tags\n"[""it's"", 'New', 'Delhi']","['O', 'B-place', 'I-place']"\n`, {}],
    ["a.csv", `text,label\nin New Delhi,"[(3, 12, 'place')]"\n`, {}],
    ["a.csv", "Tokens,NER Tags\n['in' 'New' 'Delhi'],[0 1 1]\n", { tagNames }],
    ["a.csv", "Text,Entity,Label,Start,End\nin New Delhi,New Delhi,place,3,12\n", {}],
    ["a.csv", "token,tag,entity type\nin,IN,O\nNew,NNP,B-place\nDelhi,NNP,I-place\n", {}],
  ])("%s: %j", async (name, contents, options) =>
    expect(slices(await parseCorpus(contents, { name, ...options }))).toEqual([["place:New Delhi"]]),
  );

  test("a list that is cut short is not an empty one", () =>
    expect(parseCorpus('text,label\nGoa,"[{""start"": 0, "\n', { name: "a.csv" })).rejects.toThrow(
      "a.csv:2: The list",
    ));

  test("numbers are not labels", () =>
    expect(parseCorpus("in\t0\nGoa\t1\n", { name: "a.conll" })).rejects.toThrow("--tag-names"));
});
