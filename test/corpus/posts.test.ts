import { describe, expect, test } from "vitest";
import { workbook } from "../../scripts/docs/workbook.ts";
import { LIMITS } from "../../src/corpus/limits.ts";
import { parseCorpus } from "../../src/corpus/read.ts";
import { formatCorpus } from "../../src/corpus/write.ts";
import { jsonl, limitExpansion, readNoting, texts } from "./support.ts";

describe("tables", () => {
  const clean = 'id,text\n1,"café, “hi”\n€5"\n2,=x\n';
  const legacy = Buffer.from('id,text\n1,"caf\xe9, \x93hi\x94\n\x805"\n2,=x\n', "latin1");

  test.each([
    ["a clean file", clean],
    ["a byte-order mark", `\ufeff${clean}`],
    ["UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le").swap16()],
    ["Windows-1252", legacy],
    ["CRLF", 'id,text\r\n1,"café, “hi”\n€5"\r\n2,=x\r\n'],
    ["semicolons", 'sep=;\nid;text\n1;"café, “hi”\n€5"\n2;\'=x'],
    ["a space after each comma", 'id, text\n1, "café, “hi”\n€5"\n2, =x\n'],
    ["tabs", 'id\ttext\n1\t"café, “hi”\n€5"\n2\t=x\n'],
    ["empty rows and columns", '\n,,\nid, text ,\n1,"café, “hi”\n€5",\n\n,,\n2,=x,\n'],
    ["a title", `Tweets,\n"Exported 1 May, 2026",\n\n${clean}`],
    ["a workbook", workbook([["Tweets"], [], ["id", "text"], [1n, "café, “hi”\n€5"], [2n, "=x"]])],
  ])("%s", async (_, contents) => {
    const documents = await parseCorpus(contents, { name: "posts.csv" });
    expect(documents.map(({ text, fields }) => [text, fields])).toEqual([
      ["café, “hi”\n€5", { id: "1" }],
      ["=x", { id: "2" }],
    ]);
  });

  test("the text is found by name, and doubt lists the columns", async () => {
    const read = (contents: string, textField?: string) => parseCorpus(contents, { name: "a.csv", textField });
    expect(await read("user,Tweet Text\nann,hi\n")).toMatchObject([
      { text: "hi", fields: { user: "ann", "Tweet Text": "hi" } },
    ]);
    await expect(read("body,message,n\na,b,1\n")).rejects.toThrow(
      'could be in "body" or "message". Choose --text-field from "body", "message", "n".',
    );
    await expect(read("id,review\n1,fine\n2,post\n")).rejects.toThrow('from "id", "review"');
    await expect(read("a,b\n1,2\n", "c")).rejects.toThrow('no text in "c"');
    expect(texts(await read("body,message\na,b\n", "message"))).toEqual(["b"]);
  });

  test("a bad row is named by its line, and the rest can be read", async () => {
    const contents = 'id,text\n1,"a\nb"\n2,c,d\n3,"open\n4,e\n5,"f"\n6,5" tall\n';
    await expect(parseCorpus(contents, { name: "a.csv" })).rejects.toThrow(/a.csv:[45]: /);
    const { documents, problems } = await readNoting(contents, { name: "a.csv", skipInvalid: true });
    expect([texts(documents), problems.map(({ line }) => line).sort()]).toEqual([
      ["a\nb", "e", "f", '5" tall'],
      [4, 5],
    ]);
  });

  test("quotes in a TSV file that never quotes are text", async () => {
    const posts = ['"so it', 'goes"', '"a" b', '"open', "last"];
    const contents = `id\ttext\n${posts.map((text, id) => `${id}\t${text}\n`).join("")}`;
    expect(texts(await parseCorpus(contents, { name: "a.tsv" }))).toEqual(posts);
  });

  test("a workbook keeps long ids and spaces, and names a missing sheet", async () => {
    const bytes = workbook([
      ["id", "text"],
      [1234567890123456789n, " hi "],
    ]);
    expect(await parseCorpus(bytes, { sheet: "Posts" })).toMatchObject([
      { text: " hi ", fields: { id: "1234567890123456789" }, source: { line: 2 } },
    ]);
    await expect(parseCorpus(bytes, { sheet: "Other" })).rejects.toThrow("--sheet");
    await expect(parseCorpus(bytes.subarray(0, 300))).rejects.toThrow("not a whole xlsx");
  });
});

describe("JSON", () => {
  test("other fields pass through, and a 19-digit number keeps every digit", async () => {
    const line =
      '{"id":1234567890123456789,"a":{"b":[-12345678901234567890,0.5,"\\":1234567890123456789,"]},"__proto__":1,"label":"good","tags":["t"],"text":"hi"}\n';
    expect(await formatCorpus(await parseCorpus(line))).toBe(line);
  });

  test("a field whose name we need is kept under another", async () => {
    const documents = await parseCorpus(jsonl({ text: "title", a: { body: "hi" }, entities: { urls: [] } }), {
      textField: "a.body",
    });
    expect(JSON.parse(await formatCorpus([{ ...documents[0], entities: [] }]))).toEqual({
      text: "hi",
      entities: [],
      a: { body: "hi" },
      original_text: "title",
      original_entities: { urls: [] },
    });
  });

  test("arrays are read item by item, with their lines", async () => {
    const documents = await parseCorpus('[\n  {\n "text": "a]\\"}"\n  },\n  "b",\n  {"text": "c"}\n]\n');
    expect(documents.map(({ text, source }) => [text, source.line])).toEqual([
      ['a]"}', 2],
      ["b", 5],
      ["c", 6],
    ]);
    await expect(parseCorpus('[{"text":"a"},\n{"text":"b')).rejects.toThrow(
      "input:2: The JSON that starts here is never closed",
    );
  });

  test.each([
    [
      "X v2",
      {
        data: [
          { id: "1", text: "who…", note_tweet: { text: "whole" } },
          { id: "2", text: "b" },
        ],
        meta: {},
      },
      ["whole", "b"],
    ],
    ["X v2, one post", { data: { id: "1", text: "who…", note_post: { text: "whole" } } }, ["whole"]],
    ["X v2, no posts", { meta: { result_count: 0 } }, []],
    [
      "X v1.1",
      { statuses: [{ text: "who…", extended_tweet: { full_text: "whole" } }, { full_text: "b" }] },
      ["whole", "b"],
    ],
    ["a v1.1 retweet", { full_text: "RT @a: who…", retweeted_status: { full_text: "whole" } }, ["RT @a: whole"]],
    ["a Bluesky feed", { feed: [{ post: { labels: [], record: { text: "a" } } }], cursor: "x" }, ["a"]],
    ["a Bluesky record", { $type: "app.bsky.feed.post", text: "a", facets: [] }, ["a"]],
    [
      "Mastodon",
      [
        {
          content: "<p>a &amp;lt; <a><span>https://</span><span>x.org/?a&copy=2</span></a></p><p>b<br />c</p>",
          reblog: null,
        },
      ],
      ["a &lt; https://x.org/?a&copy=2\n\nb\nc"],
    ],
    ["a boost", { content: "", reblog: { content: "<p>a</p>" } }, ["a"]],
  ])("%s", async (_, value, expected) => {
    for (const indent of [0, 2]) {
      const documents = await parseCorpus(JSON.stringify(value, undefined, indent));
      expect(texts(documents)).toEqual(expected);
      expect(texts(await parseCorpus(await formatCorpus(documents)))).toEqual(expected);
    }
  });

  test("the X archive is parsed, never run", async () => {
    const archive = 'window.YTD.tweets.part0 = [ {\n "tweet" : { "id_str" : "1", "full_text" : "a = b" }\n} ]';
    expect(await parseCorpus(archive, { name: "tweets.js" })).toMatchObject([
      { text: "a = b", fields: { id_str: "1" } },
    ]);
    await expect(parseCorpus("window.YTD.tweets.part0 = [globalThis.ran = 1]", { name: "tweets.js" })).rejects.toThrow(
      "JSON",
    );
    expect(globalThis).not.toHaveProperty("ran");
  });

  test("each bad line is reported", async () => {
    const { documents, problems } = await readNoting('{"text":\n{"text":"a"}\n{"text":5}\nnull\n{"n":1}\n', {
      skipInvalid: true,
    });
    expect([texts(documents), problems.map(({ line }) => line).sort()]).toEqual([["a"], [1, 3, 4, 5]]);
  });
});

describe("lines", () => {
  test.each([
    "[LIVE] now\n{hi} there\n",
    "plan B\n",
    "good morning\nhello world\n",
    '["quoted"] he said\nb\n',
    "a\tb c\nd e f\n",
    "hello, text\nme, too\nand you\n",
    "post, then sleep\n",
  ])("%j is taken for plain posts", async (contents) =>
    expect(texts(await parseCorpus(contents, { ignoreLabels: true }))).toEqual(contents.trimEnd().split("\n")),
  );

  test("blank lines are posts only on request, and only line ends are removed", async () => {
    expect(texts(await parseCorpus(" a b c \r\n\r\nb\u2028c"))).toEqual([" a b c ", "b\u2028c"]);
    expect(texts(await parseCorpus("a\n\nb\n", { keepBlank: true }))).toEqual(["a", "", "b"]);
  });

  test("a long line keeps characters that straddle chunks", async () => {
    const text = `a${"😀é".repeat(50_000)}`;
    expect(await readNoting(text)).toMatchObject({ documents: [{ text }], problems: [] });
  });
});

describe("limits", () => {
  test("a record's size", async () => {
    const contents = `a\n${"b".repeat(LIMITS.record + 1)}\nc\n`;
    await expect(parseCorpus(contents)).rejects.toMatchObject({ code: "limit", source: { line: 2 } });
    expect(await parseCorpus(contents, { skipInvalid: true })).toMatchObject([
      { text: "a" },
      { text: "c", source: { line: 3 } },
    ]);
  });

  test("nesting", () =>
    expect(parseCorpus(`{"text":"a","b":${"[".repeat(1e5)}${"]".repeat(1e5)}}`)).rejects.toMatchObject({
      code: "limit",
    }));

  test("what a workbook expands to", async () => {
    limitExpansion(2 ** 20);
    await expect(parseCorpus(workbook([["text"]], 2 ** 20))).rejects.toMatchObject({ code: "limit" });
  });

  test("quotes that never close are not read again without end", () =>
    expect(parseCorpus(`id,text\n${'a","b\n'.repeat(50_000)}`, { name: "a.csv", skipInvalid: true })).rejects.toThrow(
      "not closed",
    ));
});
