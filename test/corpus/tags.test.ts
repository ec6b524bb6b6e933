import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseCorpus } from "../../src/corpus/read.ts";
import { decodeTags, detectScheme, encodeTags } from "../../src/corpus/schemes.ts";
import { formatCorpus } from "../../src/corpus/write.ts";
import { jsonl, post, readNoting, slices, texts } from "./support.ts";

describe("tag schemes", () => {
  const spans = [
    { first: 0, last: 1, label: "A" },
    { first: 2, last: 2, label: "A" },
    { first: 4, last: 6, label: "b-c" },
  ];

  test.each([
    ["iob2", "B-A I-A B-A O B-b-c I-b-c I-b-c"],
    ["iob1", "I-A I-A B-A O I-b-c I-b-c I-b-c"],
    ["bioes", "B-A E-A S-A O B-b-c I-b-c E-b-c"],
    ["bilou", "B-A L-A U-A O B-b-c I-b-c L-b-c"],
  ] as const)("%s is written, named, and decoded without being told", (scheme, written) => {
    const tags = written.split(" ");
    expect(encodeTags(spans, 7, scheme)).toEqual(tags);
    expect(detectScheme([tags])).toBe(scheme);
    expect(decodeTags(tags)).toEqual(spans);
    expect(decodeTags(tags, scheme, true)).toEqual(spans);
  });

  test("I-I is an entity as conlleval has it, and none in strict mode", () => {
    expect(decodeTags(["I-A", "I-A"])).toEqual([{ first: 0, last: 1, label: "A" }]);
    expect(decodeTags(["I-A", "I-A"], "iob2", true)).toEqual([]);
    expect(decodeTags(["B-A", "I-A", "O"], "bioes", true)).toEqual([]);
  });

  test("E is a boundary before B, and before I", () => {
    expect(decodeTags(["B-A", "E-A", "B-A", "E-A", "I-A"]).map(({ first }) => first)).toEqual([0, 2, 4]);
  });

  test("strict decoding keeps only entities that lenient decoding finds, and encodes back to a fixed point", () => {
    const tag = fc.constantFrom("O", "B-A", "I-A", "E-A", "S-A", "B-C", "I-C");
    const property = fc.property(fc.array(tag), fc.constantFrom("iob1", "iob2", "bioes", "bilou"), (tags, scheme) => {
      const lenient = decodeTags(tags);
      expect(lenient).toEqual(expect.arrayContaining(decodeTags(tags, scheme, true)));
      expect(decodeTags(encodeTags(lenient, tags.length, scheme), scheme, true)).toEqual(lenient);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("CoNLL", () => {
  test.each([
    ["tabs", "New\tB-LOC\nDelhi\tI-LOC\nrocks\tO\n\nhi\tO\n"],
    ["spaces and CRLF", "New B-LOC\r\nDelhi  I-LOC \r\nrocks O\r\n\r\nhi O"],
    ["a lone tab between posts", "\n\nNew\tB-LOC\nDelhi\tI-LOC\nrocks\tO\n\t\nhi\tO\n\n\n"],
    ["spaces between posts", "New\tB-LOC\nDelhi\tI-LOC\nrocks\tO\n  \nhi\tO\n"],
    ["-DOCSTART- and IOB1", "-DOCSTART- -X- O O\n\nNew N I-NP I-LOC\nDelhi N I-NP I-LOC\nrocks V O O\n\nhi U O O\n"],
    [
      "numbered tokens, tags in column 3",
      "# sent_id = 1\n1\tNew\tB-LOC\t-\n2\tDelhi\tI-LOC\t-\n3\trocks\tO\t-\n\n1\thi\tO\t-\n",
    ],
    ["one line parted by spaces", "New\tB-LOC\nDelhi    I-LOC\nrocks\tO\n\nhi\tO\n"],
    ["types without prefixes", "New\tLOC\nDelhi\tLOC\nrocks\tO\n\nhi\tO\n\n"],
  ])("reads %s", async (name, contents) => {
    const documents = await parseCorpus(contents, name.startsWith("types") ? { inputScheme: "io" } : {});
    expect(texts(documents)).toEqual(["New Delhi rocks", "hi"]);
    expect(slices(documents)).toEqual([["LOC:New Delhi"], []]);
  });

  test.each(["\t", " "])("a line of ids is a comment, though it has a token's four cells (%j)", async (gap) => {
    const file = `\n# id 3f-a1${gap}domain=en\nto _ _ O\ngoa _ _ B-LOC\n\n# id 3f-a2${gap}domain=en\nhi _ _ O\n`;
    expect(await parseCorpus(file, { name: "a.conll" })).toMatchObject([
      { text: "to goa", entities: [{ text: "goa", label: "LOC" }] },
      { text: "hi", entities: [] },
    ]);
  });

  test.each(["\t", " "])("tokens that begin with # are not comments (%j)", async (gap) => {
    const documents = await parseCorpus(`# sent_enum = 1\n#Goa${gap}B-LOC\n#${gap}O\n\n#${gap}O\nGoa${gap}B-LOC\n`);
    expect(texts(documents)).toEqual(["#Goa #", "# Goa"]);
    expect(documents[0].fields).toEqual({ sent_enum: "1" });
  });

  test("tokens may hold spaces, be empty or be broken over two lines", async () => {
    const documents = await parseCorpus("a b\tO\n \n\tO\nGoa\tB-LOC\n\n\tO\n\nc\tO\n", { from: "conll" });
    expect(documents.map(({ tokens }) => tokens.length)).toEqual([3, 1, 1]);
  });

  test("bare and lower-case tags", async () => {
    expect(slices(await parseCorpus("a\tB\nb\tI\nc\tO\nd\tB\n"))).toEqual([["ENTITY:a b", "ENTITY:d"]]);
    expect(slices(await parseCorpus("a b-np\nb i-np\nc o\n"))).toEqual([["np:a b"]]);
  });

  test("other tags make a plain sequence, and other columns are kept", async () => {
    const contents = "ami\tbn\tO\ngo\ten\tV\nhome\ten\tN\n\n";
    expect((await parseCorpus(contents))[0]).toMatchObject({
      plain: true,
      tags: ["O", "V", "N"],
      columns: { 2: ["bn", "en", "en"] },
    });
    expect(slices(await parseCorpus(contents, { tagColumn: 2 }))).toEqual([["bn:ami", "en:go", "en:home"]]);
    await expect(parseCorpus(contents, { tagColumn: 4 })).rejects.toThrow("from 1 to 3");
  });

  test("a bad line is named, and spoils only its post", async () => {
    const contents = `${"a\tB-X\nb\tO\n\n".repeat(9)}c\tO\nd\n\ne\tPER\n`;
    await expect(parseCorpus(contents, { name: "x.conll" })).rejects.toThrow('x.conll:29: "d" has 1 column, not 2.');
    const { documents, problems } = await readNoting(contents, { name: "x.conll", skipInvalid: true });
    expect([documents.length, ...problems.map(({ line }) => line)]).toEqual([9, 29, 31]);
  });

  test("a span that cuts a token splits it, and a label stays on its own token", async () => {
    const written = await formatCorpus([post("#[Goa](LOC) pro-[Modi](PER)-ji")], { to: "conll" });
    expect(written).toBe("#\tO\nGoa\tB-LOC\npro-\tO\nModi\tB-PER\n-ji\tO\n\n");
  });

  test("what tags cannot hold is reported", async () => {
    const nested = post("[Bank of India](ORG) [Goa](LOC) [Pune](LOC)");
    nested.entities.splice(1, 0, { text: "India", label: "LOC", start: 8, end: 13 });
    const warnings: string[] = [];
    await formatCorpus([nested], { to: "conll", scheme: "io", onWarning: (message) => warnings.push(message) });
    expect(warnings).toEqual([expect.stringContaining('"India" overlaps'), expect.stringContaining('"Pune" joins')]);
  });

  test("Devanagari keeps its marks, and a double danda is one token", async () => {
    const written = await formatCorpus([post("[दिल्ली](LOC) में||")], { to: "conll" });
    expect(written).toBe("दिल्ली\tB-LOC\nमें\tO\n||\tO\n\n");
  });
});

test("CoNLL-U gives tokens as written, with their parts of speech and spacing", async () => {
  const row = (id: string, form: string, upos: string, misc = "_") =>
    `${id}\t${form}\t_\t${upos}\t_\t_\t0\tdep\t_\t${misc}\n`;
  const contents = `# sent_id = a\n${row("1-2", "al", "_")}${row("1", "a", "ADP")}${row("2", "el", "DET")}${row("3", "mar", "NOUN", "SpaceAfter=No")}${row("3.1", "x", "X")}${row("4", "!", "PUNCT")}`;
  const [document] = await parseCorpus(contents);
  expect(document).toMatchObject({
    text: "al mar!",
    plain: true,
    tags: ["ADP", "NOUN", "PUNCT"],
    fields: { sent_id: "a" },
  });
  const [again] = await parseCorpus(await formatCorpus([document], { to: "conllu" }));
  expect(again).toEqual(document);
});

test("CRFsuite attributes keep their escapes and weights", async () => {
  const contents = "B-LOC\tw[0]=Delhi\tw[1]=\\:)\tsim:0.7\nO\tw[0]=\\:)\tback=\\\\\n\n";
  const documents = await parseCorpus(contents);
  expect(documents[0].attributes).toEqual([
    ["w[0]=Delhi", "w[1]=:)", ["sim", 0.7]],
    ["w[0]=:)", "back=\\"],
  ]);
  expect(slices(documents)).toEqual([["LOC:Delhi"]]);
  expect(await formatCorpus(documents, { to: "crfsuite" })).toBe(contents);
  await expect(parseCorpus("O\tw=a\nO\tw=http://x\n")).rejects.toThrow(/input:2: The weight/);
  const twice = "O\tw=a\t\tx:y\n\nO\tw=b\t\tx:2\t\n\nO\tw=c\tx:y\n";
  const sound = await parseCorpus(twice, { from: "crfsuite", skipInvalid: true });
  expect(sound.map(({ attributes }) => attributes)).toEqual([[["w=b", ["x", 2]]]]);
});

describe("a row for each token", () => {
  test.each([
    ["a post column", 'Sent,Word,Tag\r\nsent: 0,Goa,B-Loc\r\nsent: 0,",",Other\r\n""\r\nsent: 1,hi,Other\r\n'],
    ["a post named on its first row only", 'Sentence #,Word,Tag\nSentence: 1,Goa,B-Loc\n,",",O\nSentence: 2,hi,O\n'],
    ["empty rows between posts", "token;label\nGoa;B-Loc\n,;O\n;\nhi;O\n"],
  ])("with %s", async (_, contents) => {
    const documents = await parseCorpus(contents, { name: "a.csv" });
    expect([texts(documents), slices(documents)]).toEqual([
      ["Goa ,", "hi"],
      [["Loc:Goa"], []],
    ]);
  });

  test("Hugging Face's numbers need their names", async () => {
    const contents = jsonl({ id: "0", tokens: ["hi", "Delhi"], ner_tags: [0, 1] });
    await expect(parseCorpus(contents)).rejects.toThrow("--tag-names");
    const documents = await parseCorpus(contents, { tagNames: ["O", "B-LOC"] });
    expect(slices(documents)).toEqual([["LOC:Delhi"]]);
    expect(await formatCorpus(documents, { to: "huggingface" })).toBe(
      jsonl({ id: "0", tokens: ["hi", "Delhi"], ner_tags: ["O", "B-LOC"] }),
    );
  });

  test("BTC's tokens are laid along the text, and offsets that disagree are reported", async () => {
    const record = {
      text: "@goa: #Goa's",
      tokens: ["@goa", ":", "#Goa's"],
      entities: ["O", "O", "B-LOC"],
      annotation_offsets: [
        [0, 4],
        [4, 5],
        [6, 10],
      ],
    };
    const { documents, problems } = await readNoting(jsonl(record));
    expect(documents[0].entities).toEqual([{ text: "#Goa's", label: "LOC", start: 6, end: 12 }]);
    expect(problems).toMatchObject([{ kind: "repaired", line: 1 }]);
  });
});

describe("a table of tokens", () => {
  test("with padded cells reads as a clean one", async () => {
    const [{ text, entities }] = await parseCorpus("word,tag\n José ,B-PER\nllega,O\n", { name: "t.csv" });
    expect([text, entities]).toEqual(["José llega", [{ text: "José", label: "PER", start: 0, end: 4 }]]);
  });

  test("refuses an entity without a word, by its line", async () => {
    await expect(parseCorpus("word,tag\nhi,O\n,B-PER\n", { name: "t.csv" })).rejects.toThrow(/t\.csv:3: .*no word/);
  });
});
