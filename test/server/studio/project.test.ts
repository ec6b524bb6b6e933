import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import Sqlite from "libsql";
import { describe, expect, test } from "vitest";
import { extensionFor, READABLE, WRITABLE } from "../../../src/corpus/format-names.ts";
import { parseCorpus, studio } from "../../../src/node.ts";
import { scratch } from "../../support/cli.ts";
import { foodPosts, jsonLines, openStudio, span } from "../../support/studio.ts";

const TEXT = "Messi llega a Miami 😍";
const BUNDLED = ["PERSON", "LOCATION", "ORGANIZATION", "PRODUCT", "WORK"];
const MESSI = span(TEXT, "Messi", "PERSON");
const MIAMI = span(TEXT, "Miami", "LOCATION");

async function withOnePost() {
  const api = await openStudio();
  await api.upload("import", "posts.txt", TEXT);
  return api;
}

const exported = async (api, to = "jsonl") => (await api.download(`export/corpus?to=${to}`)).text();
const firstPost = async (api) => (await api.call("posts")).posts[0];

describe("the project file", () => {
  test("is one file that holds the work when opened again", async () => {
    const api = await withOnePost();
    await api.save(1, "A", [MESSI]);
    expect(readdirSync(dirname(api.path))).toEqual(["test.studio"]);
    await api.close();
    expect(await firstPost(await openStudio({}, api.path))).toMatchObject({ text: TEXT, gold: [MESSI] });
  });

  test("is refused, and left alone, if it is something else or from a later version", async () => {
    const file = scratch({ "posts.csv": "text\nhello there, this is not a database\n" });
    new Sqlite(file("other.db")).exec("CREATE TABLE t (a)");
    await (await openStudio({}, file("later.studio"))).close();
    new Sqlite(file("later.studio")).exec("PRAGMA user_version = 99");
    const causes = {
      "posts.csv": /not a studio project/,
      "other.db": /not a studio project/,
      "later.studio": /99.*Upgrade/,
    };
    for (const [name, cause] of Object.entries(causes)) {
      const before = readFileSync(file(name));
      await expect(studio(file(name), { port: 0 })).rejects.toThrow(cause);
      expect(readFileSync(file(name)).equals(before)).toBe(true);
    }
    await expect(studio(file("no/such.studio"), { port: 0 })).rejects.toThrow(/Make its folder/);
  });
});

describe("import", () => {
  test("of the same file twice, under any name, changes nothing", async () => {
    const api = await openStudio();
    const posts = foodPosts(5);
    const contents = jsonLines([...posts, posts[0]]);
    expect(await api.upload("import", "a.jsonl", contents)).toMatchObject({ added: 6, labelled: 6 });
    await api.save(1, "a.jsonl", [], { base: (await firstPost(api)).annotations[0].id });
    const before = readFileSync(api.path);
    for (const name of ["a.jsonl", "copy.jsonl"]) {
      expect(await api.upload("import", name, contents)).toMatchObject({ added: 0, known: 6, labelled: 0 });
    }
    expect(await api.upload("import", "export.jsonl", await exported(api))).toMatchObject({ added: 0, labelled: 0 });
    expect(readFileSync(api.path).equals(before)).toBe(true);
    expect((await api.call("status")).types.map(({ name }) => name)).toEqual([...BUNDLED, "CITY", "DISH"]);
  });

  test("of the project's own export, in any format, adds nothing", async () => {
    const api = await openStudio();
    const odd = "=RT @a_b:  #ILoveNewYork,\u200b don't\nmiss 👨‍👩‍👧 दिल्ली! http://t.co/x";
    const records = [
      {
        id: 7,
        user: { name: "x" },
        seen: null,
        text: odd,
        entities: [span(odd, "NewYork", "LOCATION"), span(odd, "दिल्ली", "LOCATION")],
      },
      { id: 8, text: TEXT },
      { id: 9, text: TEXT, entities: [MESSI] },
      { text: "nada aquí", entities: [] },
    ];
    await api.upload("import", "a.jsonl", jsonLines(records), { inputOffsets: "utf16" });
    await api.upload("import", "b.conll", "Ana\tNNP\tB-PERSON\nva\tV\tO\n\nhola\tX\tO\n");
    for (const to of WRITABLE.filter((name) => READABLE.includes(name) && !/^(lines|fire|crfsuite)/.test(name))) {
      const bytes = await (await api.download(`export/corpus?to=${to}`)).arrayBuffer();
      const result = await api.upload("import", `export.${extensionFor(to)}`, bytes);
      expect(result, to).toMatchObject({ added: 0, known: 5, labelled: 0 });
    }
  });

  test("takes a post with another id for another post, unless told to go by the text", async () => {
    const api = await openStudio();
    await api.upload("import", "a.jsonl", jsonLines([{ id: 1, text: TEXT }]));
    const other = jsonLines([{ id: 2, text: TEXT }]);
    expect((await api.upload("preview", "b.jsonl", other)).result).toMatchObject({ added: 1, lookalikes: 1 });
    expect(await api.upload("import", "b.jsonl", other, { matchText: true })).toMatchObject({ added: 0, known: 1 });
  });

  test("replaces only the labels that its preview told of", async () => {
    const api = await withOnePost();
    const base = await api.save(1, "Ann", [MESSI]);
    const file = ["a.jsonl", jsonLines([{ text: TEXT, entities: [MIAMI] }])];
    const { replacing, ...plan } = (await api.upload("preview", ...file, { person: "ANN" })).result;
    expect(plan).toMatchObject({ person: "Ann", replaced: 1 });
    await api.save(1, "Ann", [MESSI, MIAMI], { base });
    for (const seen of [{}, { replacing }]) {
      await expect(api.upload("import", ...file, { person: "Ann", ...seen })).rejects.toThrow("409");
    }
  });

  test("leaves out retweets and duplicates when asked, and reads gzip", async () => {
    const api = await openStudio();
    const contents = gzipSync("Hola Lima\nRT @a: otra cosa\nhola lima! http://t.co/x\nadiós\n");
    const options = { dropRetweets: true, dropDuplicates: true };
    expect(await api.upload("import", "a.txt.gz", contents, options)).toMatchObject({ added: 2, dropped: 2 });
    expect(await api.upload("import", "a.txt.gz", contents)).toMatchObject({ added: 2, known: 2 });
  });

  test("stores nothing of a file with a bad record, and names the line", async () => {
    const api = await openStudio();
    await expect(api.upload("import", "a.jsonl", '{"text":"fine"}\n{"text": oops}')).rejects.toThrow("400: a.jsonl:2:");
    await expect(api.upload("import", "a.txt", `fine\n${"long ".repeat(5000)}`)).rejects.toThrow("413: a.txt:2:");
    expect((await api.call("posts")).posts).toEqual([]);
  });

  test("keeps the longer of overlapping entities, and says where", async () => {
    const api = await openStudio();
    const longer = { ...MIAMI, start: 0 };
    const { warnings } = await api.upload("import", "a.jsonl", jsonLines([{ text: TEXT, entities: [MESSI, longer] }]));
    expect(warnings).toContainEqual(expect.stringMatching(/overlap.*a\.jsonl:1/));
    expect((await firstPost(api)).gold).toEqual([longer]);
  });

  test("does not take a model's output for a person's labels", async () => {
    const api = await openStudio();
    const result = await api.upload(
      "import",
      "a.jsonl",
      jsonLines([{ text: TEXT, entities: [{ ...MESSI, score: 0.9 }] }]),
    );
    expect(result).toMatchObject({ added: 1, labelled: 0, warnings: [expect.stringContaining("a model made them")] });
  });

  test("takes the posts of an annotation file from the upload alone", async () => {
    const api = await openStudio();
    const annotations = "1\t0\t5\tNIL1\t1\tPerson\n";
    const beside = scratch({ "a.tsv": `|1|,|${TEXT}|\n` });
    await expect(api.upload("import", "a.gs", annotations, { posts: beside("a.tsv") })).rejects.toThrow("400");
    await api.upload("import", "a.gs", annotations, {}, new File([`|1|,|${TEXT}|\n`], "a.tsv"));
    expect(await firstPost(api)).toMatchObject({ text: TEXT, gold: [{ ...MESSI, label: "Person" }] });
  });
});

describe("export", () => {
  test("gives back every character and field", async () => {
    const api = await openStudio();
    const text = "nul\0 half\ud83d 👨‍👩‍👧\r\nदिल्ली";
    await api.upload("import", "a.jsonl", `{"id":1234567890123456789,"text":${JSON.stringify(text)}}`);
    await api.save(1, "A", [span(text, "दिल्ली", "LOCATION")]);
    const output = await exported(api);
    expect(output).toContain('"id":1234567890123456789');
    expect(JSON.parse(output)).toMatchObject({ text, entities: [{ text: "दिल्ली", label: "LOCATION" }] });
  });

  test("writes the corrected labels of a tagged corpus, in every format", async () => {
    const api = await openStudio();
    await api.upload("import", "a.conll", "Messi\tB-PERSON\nllega\tO\na\tO\nMiami\tO\n", { person: "A" });
    await api.save(1, "A", [MESSI, MIAMI], { base: (await firstPost(api)).annotations[0].id });
    expect((await parseCorpus(await exported(api, "conll"), { name: "a.conll" }))[0].entities).toMatchObject([
      MESSI,
      MIAMI,
    ]);
    for (const to of WRITABLE.filter((name) => name !== "xlsx")) expect(await exported(api, to), to).toContain("Miami");
  });
});

describe("a save", () => {
  test("counts once however often it is sent, and cannot replace work that it has not seen", async () => {
    const api = await withOnePost();
    const first = await api.save(1, "A", [MESSI]);
    await api.save(1, "A", [MESSI, MIAMI], { base: first });
    await api.save(1, "A", [MESSI], { id: first });
    for (const base of [null, first]) await expect(api.save(1, "A", [], { base })).rejects.toThrow("409");
    await expect(api.save(1, "B", [], { kind: "ruling", base: first })).rejects.toThrow("409");
    expect((await firstPost(api)).gold).toEqual([MESSI, MIAMI]);
  });

  test("is refused if its spans or types are wrong, or its tab is of another project", async () => {
    const api = await withOnePost();
    const inEmoji = { ...MIAMI, end: TEXT.length - 1 };
    for (const entities of [[MIAMI, MESSI], [{ ...MIAMI, end: 99 }], [inEmoji], [{ ...MESSI, label: "X" }]]) {
      await expect(api.save(1, "A", entities)).rejects.toThrow("400");
    }
    await expect(api.save(2, "A", [])).rejects.toThrow("no post 2");
    for (const headers of [{ "mixtag-project": "other" }, { origin: "https://example.com" }]) {
      expect((await fetch(`${api.url}/api/saves`, { method: "POST", body: "{}", headers })).status).toBe(403);
    }
    expect((await firstPost(api)).annotations).toEqual([]);
  });

  test("that differs from another person's keeps the post out of the export until a ruling", async () => {
    const api = await withOnePost();
    await api.save(1, "A", [MESSI, MIAMI]);
    const base = await api.save(1, "B", [MESSI]);
    expect((await api.call("status")).counts).toEqual({ open: 0, labelled: 0, disputed: 1, skipped: 0 });
    expect(await exported(api)).toBe("");
    await api.save(1, "B", [MIAMI], { kind: "ruling", base });
    expect(JSON.parse(await exported(api)).entities).toMatchObject([MIAMI]);
    // They agree on 4 tokens of 5, and by chance would on (3·4 + 1·1) / 25.
    const agreement = { people: ["A", "B"], posts: 1, kappa: expect.closeTo(7 / 12), f1: expect.closeTo(2 / 3) };
    expect(await api.call("agreement")).toEqual([agreement]);
  });
});

test("types can be renamed, but not removed while in use nor changed from a stale tab", async () => {
  const api = await withOnePost();
  await api.save(1, "A", [MESSI, MIAMI]);
  await expect(api.call("types", { base: 0, types: [{ name: "PERSON", key: "1" }] })).rejects.toThrow(
    "LOCATION is used in 1 post",
  );
  const types = [
    { name: "PER", key: "p", was: "PERSON" },
    { name: "LOCATION", key: "l" },
  ];
  await expect(api.call("types", { base: 0, types: [...types, { name: "X", key: "p" }] })).rejects.toThrow("Two types");
  await api.call("types", { base: 0, types });
  const renamed = [{ ...MESSI, label: "PER" }, MIAMI];
  expect(await firstPost(api)).toMatchObject({ gold: renamed, annotations: [{ entities: renamed }] });
  await expect(api.call("types", { base: 0, types })).rejects.toThrow("409");
});

describe("undo", () => {
  const history = async (api) => (await api.call("history")).changes;
  const typeNames = async (api) => (await api.call("status")).types.map(({ name }) => name);

  test("of an import takes back its posts, labels and types, but not people's work on them", async () => {
    const api = await openStudio();
    const posts = foodPosts(3);
    await api.upload("import", "a.jsonl", jsonLines(posts));
    await api.save(
      1,
      "A",
      posts[0].entities.filter(({ label }) => label === "DISH"),
    );
    await api.call("history/1", {});
    expect((await api.call("status")).counts).toEqual({ open: 0, labelled: 1, disputed: 0, skipped: 0 });
    expect(await typeNames(api)).toEqual([...BUNDLED, "DISH"]);
    await expect(api.call("history/1", { redo: true })).rejects.toThrow("Post 1 has been changed since");
    await api.call("history/2", {});
    expect((await api.call("posts")).posts).toEqual([]);
    await api.call("history/1", { redo: true });
    expect((await api.call("posts")).posts.map(({ gold }) => gold)).toEqual(posts.map(({ entities }) => entities));
    await api.call("history/1", {});
    expect(await api.upload("import", "a.jsonl", jsonLines(posts))).toMatchObject({ added: 3, labelled: 3 });
    expect((await api.call("status")).counts.labelled).toBe(3);
  });

  test("of a save is refused once another has replaced it", async () => {
    const api = await withOnePost();
    const base = await api.save(1, "A", [MESSI]);
    await api.save(1, "A", [MIAMI], { base });
    await expect(api.save(1, "A", [], { kind: "undo", base })).rejects.toThrow("409");
    await api.call(`history/${(await history(api))[0].id}`, {});
    expect((await firstPost(api)).gold).toEqual([MESSI]);
  });

  test("of a swap of names also renames labels saved since, and a save on the old names is renamed", async () => {
    const api = await withOnePost();
    const types = [
      { name: "LOCATION", key: "1", was: "PERSON" },
      { name: "PERSON", key: "2", was: "LOCATION" },
    ];
    await api.call("types", { base: 0, types });
    await api.save(1, "A", [MESSI], { typesVersion: 0 });
    expect((await firstPost(api)).gold).toEqual([{ ...MESSI, label: "LOCATION" }]);
    await api.call("history/2", {});
    expect([(await firstPost(api)).gold, await typeNames(api)]).toEqual([[MESSI], BUNDLED]);
  });
});

test("search ignores case, takes its text literally, and pages", async () => {
  const api = await openStudio();
  await api.upload("import", "a.txt", ["ÁVILA 100%", "दिल्ली", ...foodPosts(40).map(({ text }) => text)].join("\n"));
  const found = async (query) => (await api.call(`posts?${new URLSearchParams(query)}`)).posts.map(({ id }) => id);
  expect(await found({ text: "ávila" })).toEqual([1]);
  expect(await found({ text: "%" })).toEqual([1]);
  expect(await found({ text: "दिल्ली" })).toEqual([2]);
  expect(await found({ text: "' OR 1=1 --" })).toEqual([]);
  await api.save(2, "A", [], { kind: "skip" });
  expect(await found({ state: "skipped" })).toEqual([2]);
  expect(await api.call("posts")).toMatchObject({ next: 30, posts: { length: 30 } });
  expect(await api.call("posts?after=30")).toEqual({ posts: expect.objectContaining({ length: 12 }) });
});
