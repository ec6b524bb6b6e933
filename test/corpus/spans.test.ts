import { describe, expect, test } from "vitest";
import { parseCorpus } from "../../src/corpus/read.ts";
import { formatCorpus } from "../../src/corpus/write.ts";
import { jsonl, post, readNoting, slices } from "./support.ts";

const FAMILY = "👨‍👩‍👧";

describe("offset units", () => {
  const text = "😀 Delhi ok";

  test.each([
    ["ours", { text, entities: [{ text: "Delhi", label: "LOC", start: 3, end: 8 }] }],
    ["ours in bytes", { text, entities: [{ text: "Delhi", label: "LOC", start: 5, end: 10 }] }],
    ["spaCy", [text, { entities: [[2, 7, "LOC"]] }]],
    ["displaCy", { text, ents: [{ start: 2, end: 7, label: "LOC" }], title: null }],
    ["Prodigy", { text, spans: [{ start: 2, end: 7, label: "LOC" }], answer: "accept" }],
    [
      "Label Studio",
      [
        {
          data: { text },
          annotations: [{ result: [{ value: { choices: ["a"] } }, { value: { start: 2, end: 7, labels: ["LOC"] } }] }],
        },
      ],
    ],
    [
      "old Label Studio",
      [
        {
          data: { text },
          completions: [{ result: [{ value: { start: 3, end: 8, text: "Delhi", labels: ["LOC"] } }] }],
        },
      ],
    ],
  ])("%s", async (_, record) => {
    expect(slices(await parseCorpus(jsonl(record)))).toEqual([["LOC:Delhi"]]);
  });

  test.each([
    ["utf16", 9],
    ["codepoint", 6],
    ["grapheme", 2],
    ["utf8", 19],
  ] as const)("doccano in %s, after a joined emoji", async (inputOffsets, start) => {
    const record = {
      text: `${FAMILY} Delhi is big`,
      entities: [{ start_offset: start, end_offset: start + 5, label: "LOC" }],
    };
    expect(slices(await parseCorpus(jsonl(record), { inputOffsets }))).toEqual([["LOC:Delhi"]]);
  });

  test("a unit that is unknown is asked for only where it matters", async () => {
    expect(slices(await parseCorpus(jsonl({ text: "Delhi 😀", label: [[0, 5, "LOC"]] })))).toEqual([["LOC:Delhi"]]);
    await expect(parseCorpus(jsonl({ text, label: [[3, 8, "LOC"]] }))).rejects.toThrow(
      /input:1: .*"Delhi" in utf16.*--input-offsets/,
    );
  });

  test("each export counts in its tool's unit, and the page lights the same letters", async () => {
    const documents = [post(`${FAMILY} [Delhi](LOC)`)];
    expect(await formatCorpus(documents, { to: "spacy" })).toContain('[[6,11,"LOC"]]');
    expect(await formatCorpus(documents, { to: "doccano" })).toContain('[[9,14,"LOC"]]');
    expect(await formatCorpus(documents, { to: "label-studio" })).toContain('"start":6,"end":11');
    expect(await formatCorpus(documents, { to: "prodigy" })).toContain(
      '"start":6,"end":11,"token_start":1,"token_end":1',
    );
    expect(await formatCorpus(documents, { offsets: "utf8" })).toContain('"start":19,"end":24');
    expect(await formatCorpus(documents, { to: "html" })).toMatch(/<mark[^>]*>Delhi<\/mark>/);
  });

  test.each(["jsonl", "csv", "label-studio", "conllu"] as const)(
    "mixed line ends and runs of spaces stay as they are in %s",
    async (to) => {
      const original = post("  a\r\nb\n   [Delhi](LOC) ");
      expect(await parseCorpus(await formatCorpus([original], { to }))).toMatchObject([original]);
    },
  );

  test("HTML entities are not decoded, and a repeated name is found by its offset", async () => {
    const record = { text: "@goa &amp; #goa", spans: [{ start: 12, end: 15, label: "LOC", text: "goa" }] };
    const { documents, problems } = await readNoting(jsonl(record));
    expect(documents[0]).toMatchObject({ text: record.text, entities: [{ start: 12, end: 15 }] });
    expect(problems).toEqual([]);
  });
});

describe("faulty spans", () => {
  const read = (span: object, options = {}) =>
    readNoting(jsonl({ text: "in New Delhiwala now", spans: [{ label: "LOC", ...span }] }), options);

  test.each([
    ["split", ["LOC:New Delhi"]],
    ["expand", ["LOC:New Delhiwala"]],
    ["contract", ["LOC:New"]],
    ["drop", []],
  ])("--misaligned %s is reported with its place", async (misaligned, expected) => {
    const { documents, problems } = await read({ start: 3, end: 12 }, { misaligned });
    expect(slices(documents)).toEqual([expected]);
    expect(problems).toEqual([
      {
        kind: "misaligned",
        file: "input",
        line: 1,
        message: expect.stringContaining('"New Delhi" cuts the token "Delhiwala"'),
      },
    ]);
  });

  test("--misaligned error stops, and many warnings are counted", async () => {
    await expect(read({ start: 3, end: 12 }, { misaligned: "error" })).rejects.toThrow("input:1: The span");
    const warnings: string[] = [];
    await parseCorpus(jsonl({ text: "Goan", spans: [[0, 2, "X"]] }).repeat(7), {
      onWarning: (message) => warnings.push(message),
    });
    expect([warnings.length, warnings[3]]).toEqual([4, expect.stringContaining("7 warnings")]);
  });

  test("an inclusive end is shown and suggested", async () => {
    await expect(read({ start: 3, end: 5, text: "New" })).rejects.toThrow(
      'holds "Ne", not "New". Its end looks inclusive',
    );
    expect((await read({ start: 3, end: 5 })).problems[0].message).toContain("may be inclusive");
  });

  test("a space at an edge is trimmed and reported", async () => {
    const { documents, problems } = await read({ start: 2, end: 7 });
    expect([slices(documents), problems[0].kind]).toEqual([[["LOC:New"]], "repaired"]);
  });

  test.each([
    [{ start: 3, end: 99 }, "outside"],
    [{ start: 5, end: 5 }, "empty"],
    [{ start: 2, end: 3 }, "white space"],
    [{ start: null, end: null }, "not a span"],
    [{ start: 3, end: 6, label: 4 }, "label names"],
  ])("%j is refused", (span, cause) => expect(read(span)).rejects.toThrow(cause));

  test("Prodigy's rejected answers are not taken for labels", async () => {
    const { documents, problems } = await readNoting(
      jsonl({ text: "Goa", spans: [[0, 3, "PER"]], answer: "reject" }, { text: "a", spans: [] }),
    );
    expect([documents.length, problems.length]).toEqual([1, 1]);
  });
});

describe("results for people", () => {
  test("the page escapes after slicing, and runs nothing", async () => {
    const page = await formatCorpus([post('a > b <script>x</script> [R&D](O"><img)')], { to: "html" });
    expect(page).toMatch(/a &gt; b &lt;script&gt;x&lt;\/script&gt; <mark [^<>]*>R&amp;D<\/mark>/);
    expect(page).not.toMatch(/<script|<img|https?:/);
  });

  test.each(["ذهب [محمد](PER) إلى [القاهرة](LOC)", "[דוד](PER) גר ב[חיפה](LOC)", "[علی](PER) به [تهران](LOC) رفت"])(
    "right-to-left text keeps its order: %s",
    async (marked) => {
      const page = await formatCorpus([post(marked)], { to: "html" });
      expect(/<p dir="auto">(.*)<\/p>/.exec(page)[1].replace(/<[^>]*>/g, "")).toBe(post(marked).text);
      expect(page).toMatch(/mark::after \{[^}]*unicode-bidi: isolate/);
    },
  );

  test("a post cannot steer the terminal, or be run by a spreadsheet", async () => {
    expect(await formatCorpus([post("\u001b]0;x\u0007[Goa](LOC)")], { to: "highlight" })).toBe(" ]0;x [Goa](LOC)\n");
    expect(await formatCorpus([post("=1+[A1](X)")], { to: "csv" })).toBe(
      "post,text,entity,label,start,end,score\n1,'=1+A1,A1,X,4,6,\n",
    );
  });

  test("a table for Excel can start with a byte-order mark", async () => {
    expect(await formatCorpus([{ text: "é" }], { to: "csv", bom: true })).toBe("\ufefftext\né\n");
  });

  test("a summary counts spellings together, but not words that differ in a vowel sign", async () => {
    const documents = ["[#NewYork](LOC) [new york](LOC)", "[new york](LOC) [काला](PER) [कोला](PER)"].map(post);
    expect(await formatCorpus(documents, { to: "summary" })).toBe(
      "2 posts\n\nLOC: 3 mentions\n  3  new york (also #NewYork)\n\nPER: 2 mentions\n  1  काला\n  1  कोला\n",
    );
  });
});
