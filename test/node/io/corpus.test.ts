import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { convert, split } from "../../../src/node/api/corpus-tools.ts";
import { readCorpus, streamCorpus, writeCorpus } from "../../../src/node/io/corpus.ts";
import { jsonl, limitExpansion, post, slices, texts } from "../../corpus/support.ts";
import { scratch } from "../../support/cli.ts";

test("NEEL is read with a stray byte and a corrupt type, without its posts that nobody annotated", async () => {
  const path = scratch({
    "a.tsv": Buffer.concat([Buffer.from("|1|,|😀 "), Buffer.of(0xe9), Buffer.from(" #Goa | Ann|\n|2|,|none|\n")]),
    "a_neel.gs": "1\t11\t14\tNIL1\t1\tPerson373937812812615000\n1\t5\t8\thttp://x/Goa\t1\tLocation\n",
  });
  const warnings: string[] = [];
  const documents = await readCorpus(path("a_neel.gs"), { onWarning: (message) => warnings.push(message) });
  expect(slices(documents)).toEqual([["Location:Goa", "Person:Ann"]]);
  expect(warnings).toEqual([
    expect.stringMatching(/a.tsv:1: Bytes that/),
    expect.stringMatching(/a_neel.gs:1: The type .* was read as Person/),
    expect.stringMatching(/a.tsv:2: Posts with no annotation, left out: 1/),
  ]);
});

test("CALCS's inclusive offsets point into any file of posts", async () => {
  const id = "430000000000000001";
  const path = scratch({
    "offsets.tsv": `${id}\t7\t0\t0\tO\n${id}\t7\t2\t4\tB-LOC\n${id}\t7\t6\t9\tI-LOC\n430000000000000002\t7\t0\t1\tO\n`,
    "posts.jsonl": `{"id":${id},"text":"😀 San José"}\n`,
    "posts.tsv": `${id}\t😀 San José\n`,
  });
  await expect(readCorpus(path("offsets.tsv"))).rejects.toThrow("--posts");
  await expect(readCorpus(path("offsets.tsv"), { posts: path("posts.tsv") })).rejects.toThrow(
    "offsets.tsv:4: There is no post",
  );
  for (const posts of [path("posts.jsonl"), path("posts.tsv")]) {
    expect(slices(await readCorpus(path("offsets.tsv"), { posts, skipInvalid: true }))).toEqual([["LOC:San José"]]);
  }
});

test("FIRE is written as two files, and read back", async () => {
  const path = scratch();
  const documents = [{ ...post("😀 [New Delhi](LOCATION)"), fields: { id: "9", user_id: "5" } }, post("nothing")];
  await writeCorpus(documents, path("a.txt"), { to: "fire" });
  expect(readFileSync(path("a.txt"), "utf8")).toBe(
    "Tweet ID:9\tUser Id:5\tNETAG:LOCATION\tNE:New Delhi\tIndex:2\tLength:9\n",
  );
  expect(await readCorpus(path("a.txt"))).toMatchObject(documents);
});

test("gzip is told by its bytes and written by its name; damage and endless expansion are refused", async () => {
  const zipped = gzipSync("id,text\n1,hi\n");
  limitExpansion(2 ** 20);
  const path = scratch({
    "a.csv.gz": zipped,
    b: zipped,
    "cut.gz": zipped.subarray(0, -6),
    "big.gz": gzipSync(Buffer.alloc(2 ** 22, " ")),
  });
  expect(texts(await readCorpus([path("a.csv.gz"), path("b")]))).toEqual(["hi", "hi"]);
  await convert(path("b"), { output: path("out.tsv.gz") });
  expect(`${gunzipSync(readFileSync(path("out.tsv.gz")))}`).toBe("id\ttext\n1\thi\n");
  await expect(readCorpus(path("cut.gz"))).rejects.toThrow("cut.gz: The gzip data is damaged");
  await expect(readCorpus(path("big.gz"), { from: "lines" })).rejects.toThrow("expands past the limit");
});

test("a file is read only as far as it is wanted", async () => {
  const path = scratch({ "a.jsonl": `${jsonl({ text: "hello" }).repeat(50_000)}broken` });
  for await (const batch of streamCorpus(path("a.jsonl"))) {
    expect(batch.length).toBeLessThan(5000);
    break;
  }
});

test("a bad record leaves the output as it was, and an input is never the output", async () => {
  const path = scratch({ "a.jsonl": `${jsonl({ text: "hello" }).repeat(9000)}broken\n`, "out.csv": "old" });
  await expect(convert(path("a.jsonl"), { output: path("out.csv") })).rejects.toThrow("a.jsonl:9001");
  await expect(convert(path("none.txt"), { output: path("out.csv") })).rejects.toThrow(
    "none.txt: There is no such file",
  );
  expect([readdirSync(path()), readFileSync(path("out.csv"), "utf8")]).toEqual([["a.jsonl", "out.csv"], "old"]);
  symlinkSync(path("a.jsonl"), path("link"));
  await expect(convert(path("a.jsonl"), { output: path("link") })).rejects.toThrow("also an input");
});

test("an output's name never misleads", async () => {
  const path = scratch();
  const posts = [post("[Goa](LOC) [goa](LOC)")];
  await writeCorpus(posts, path("a.xlsx"));
  expect(await readCorpus(path("a.xlsx"))).toMatchObject(posts);
  await writeCorpus(posts, path("a.csv"), { to: "summary" });
  expect(readFileSync(path("a.csv"), "utf8")).toBe("label,name,count,spellings\nLOC,Goa,2,Goa | goa\n");
  await writeCorpus(posts, path("b.xlsx"), { to: "summary" });
  expect(texts(await readCorpus(path("b.xlsx"), { textField: "name" }))).toEqual(["Goa"]);
  await expect(writeCorpus(posts, path("a.parquet"))).rejects.toThrow("does not make a .parquet file");
  await expect(writeCorpus(posts, path("a.xlsx"), { to: "csv" })).rejects.toThrow("does not make a .xlsx file");
  await expect(writeCorpus(posts, path("a.jsonl"), { top: 3 })).rejects.toThrow("--top has no effect");
});

test("a table has a column for a field that comes late", async () => {
  const path = scratch({
    "a.jsonl": jsonl({ id: 1, text: "hello" }).repeat(9000) + jsonl({ text: "bye", place: "Goa" }),
  });
  await convert(path("a.jsonl"), { output: path("a.csv") });
  expect(readFileSync(path("a.csv"), "utf8")).toBe(`id,place,text\n${"1,,hello\n".repeat(9000)},Goa,bye\n`);
});

test("split keeps labels among unlabelled posts, and leaves no part of an earlier split", async () => {
  const numbers = Array.from({ length: 10 }, (_, number) => number);
  const path = scratch({
    "a.txt": numbers.map((number) => `plain post ${number}\n`).join(""),
    "b.jsonl": jsonl(...numbers.map((number) => post(`[Goa](LOC) ${number}`))),
  });
  const [inputs, output] = [[path("a.txt"), path("b.jsonl")], path("parts")];
  await split(inputs, { output });
  await split(inputs, { output, ratio: [50, 50] });
  expect(readdirSync(output)).toEqual(["test.jsonl", "train.jsonl"]);
  expect(slices(await readCorpus([path("parts/train.jsonl"), path("parts/test.jsonl")])).flat()).toHaveLength(10);
  writeFileSync(path("parts/dev.txt"), "someone else's work\n");
  await expect(split(inputs, { output, ratio: [50, 50] })).rejects.toThrow(/dev.txt: .*other posts/);
});
