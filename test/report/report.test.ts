import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { readSheet } from "read-excel-file/node";
import { expect, test } from "vitest";
import { writeWorkbook } from "../../src/corpus/workbook.ts";
import { report } from "../../src/node.ts";
import { buildReport } from "../../src/report/build.ts";
import { post } from "../corpus/support.ts";
import { mixtag, scratch } from "../support/cli.ts";
import { tagged } from "../things/support.ts";

test("a thing's counts are those of a naive tally of its posts", async () => {
  const MARKS = {
    "[NY](LOCATION 0.9 NYC)": "New York City",
    "[NYC](LOCATION 0.9 NYC)": "New York City",
    "[Zed](WORK)": "Zed",
  };
  const records = fc.record({
    marks: fc.array(fc.constantFrom(...Object.keys(MARKS)), { maxLength: 4 }),
    isRetweet: fc.boolean(),
    date: fc.constantFrom("2024-01-01", "2024-01-02", "2024-01-09"),
    group: fc.constantFrom("a", "7", "__proto__"),
  });
  const tally = (values) =>
    Object.fromEntries(values.map((value) => [value, values.filter((x) => x === value).length]));
  const check = fc.asyncProperty(fc.array(records, { minLength: 1 }), async (all) => {
    const posts = all.map(({ marks, isRetweet, ...fields }) =>
      tagged(`${isRetweet ? "RT @a: " : ""}${marks.join(" ")}`, fields),
    );
    const { things } = await buildReport([posts], { by: ["group"] });
    const named = all.flatMap(({ marks }) => marks.map((mark) => MARKS[mark]));
    expect(Object.fromEntries(things.map(({ name, mentions }) => [name, mentions]))).toEqual(tally(named));
    for (const thing of things) {
      const own = all.filter(({ marks }) => marks.some((mark) => MARKS[mark] === thing.name));
      const retweets = own.filter(({ isRetweet }) => isRetweet).length;
      const dates = own.map(({ date }) => date).sort();
      expect(thing).toMatchObject({
        posts: own.length - retweets,
        retweets,
        firstSeen: dates[0],
        lastSeen: dates.at(-1),
      });
      expect(thing.timeline).toEqual(tally(dates));
      expect(thing.breakdown).toEqual({ group: tally(own.map(({ group }) => group)) });
      const marked = thing.examples.flatMap(({ text, spans }) => spans.map((span) => text.slice(...span)));
      expect(thing.spellings.map(({ text }) => text)).toEqual(expect.arrayContaining(marked));
    }
  });
  await fc.assert(check, { seed: 1, numRuns: 40 });
});

test("over many pages of posts, what rises gets its details though it is not at the top", async () => {
  const posts = Array.from({ length: 20_000 }, (_, at) =>
    tagged(at >= 19_990 ? `${at} [Newcomer](WORK)` : `${at} [Steady](WORK)`, { date: 1.7e9 + 60 * at }),
  );
  const { rising, things } = await report(posts, { tagged: true, top: 1, examples: 5 });
  expect(rising).toEqual([{ id: "name:Newcomer", name: "Newcomer", type: "WORK", recent: 10, earlier: 0 }]);
  expect(things).toMatchObject([
    { name: "Steady", posts: 19_990, examples: { length: 5 } },
    { name: "Newcomer", posts: 10, examples: { length: 5 } },
  ]);
});

test("a namesake is sought in the collection's region, if it has one", async () => {
  const regionOf = async (...towns) => {
    const posts = [...towns.flatMap((town) => Array(20).fill(town)), "Springfield"].map((town) =>
      tagged(`[${town}](LOCATION)`),
    );
    const { things, merges } = await report(posts, { tagged: true });
    return merges.some(({ reason }) => reason === "nearby") && things.at(-1).region;
  };
  expect(await regionOf("Boston")).toBe("Massachusetts");
  expect(await regionOf("Boston", "Calgary", "Brisbane")).toBe(false);
});

const POSTS = [
  ["2024-03-13 10:00", "web", "[NYC](LOCATION) or [New York City](LOCATION)?"],
  ["2024-03-14 11:30", "phone", "RT @a: [NYC](LOCATION) welcomes [=Zorblat](PERSON)"],
].map(([date, app, marked]) => ({ date, app, ...post(marked) }));
const files = { "posts.jsonl": POSTS.map((record) => JSON.stringify(record)).join("\n") };

test("one run writes every format", async () => {
  const path = scratch(files);
  const output = ["a.xlsx", "a.csv", "a.json", "a.geojson"].map((name) => path(name));
  const result = await report(path("posts.jsonl"), { tagged: true, by: ["app"], interval: "day", output });
  expect(JSON.parse(readFileSync(path("a.json"), "utf8"))).toEqual(result);
  expect(readFileSync(path("a.csv"), "utf8").split("\n")).toEqual([
    "name,type,id,mentions,posts,retweets,spellings,first_seen,last_seen,lat,lon,country,region",
    expect.stringMatching(
      /^New York City,LOCATION,geonames:5128581,3,1,1,NYC \| New York City,2024-03-13 10:00:00,.*,US,New York$/,
    ),
    expect.stringMatching(/^'=Zorblat,PERSON,/),
    "",
  ]);
  expect(JSON.parse(readFileSync(path("a.geojson"), "utf8")).features).toMatchObject([
    { geometry: { coordinates: [expect.closeTo(-74, 1), expect.closeTo(40.7, 1)] }, properties: { mentions: 3 } },
  ]);
  const [, row] = await readSheet(path("a.xlsx"), "Timeline");
  expect(row).toEqual(["New York City", "LOCATION", "geonames:5128581", new Date("2024-03-13"), 1, 1]);
  expect((await readSheet(path("a.xlsx"), "Breakdown"))[1].slice(3)).toEqual(["app", "web", 1, 1]);
});

test("corrections come from a small table, or from the workbook's own merges", async () => {
  const path = scratch({ ...files, "fix.csv": "Spelling;Name\nNYC;London, Ontario\nnobody;-\n" });
  const warnings = [];
  const run = async (corrections, output?) => {
    const options = { tagged: true, corrections, output, onWarning: (message) => warnings.push(message) };
    return (await report(path("posts.jsonl"), options)).things.map(({ name, country }) => `${name} ${country}`);
  };
  expect((await run(path("fix.csv"))).slice(0, 2)).toEqual(["London CA", "New York City US"]);
  expect(warnings).toEqual([expect.stringMatching(/fix.csv:3: No name is spelt "nobody"/)]);

  const before = await run(undefined, path("a.xlsx"));
  expect(await run(path("a.xlsx"))).toEqual(before);
  const rows = await readSheet(path("a.xlsx"), "Merges");
  rows[1][rows[0].indexOf("correct_name")] = "geonames:5913490";
  const sheets = [
    { name: "Things", rows: [["name"]] },
    { name: "Merges", rows: rows.map((row) => row.map((cell) => cell ?? "")) },
  ];
  writeFileSync(path("edited.xlsx"), writeWorkbook(sheets));
  expect((await run(path("edited.xlsx")))[0]).toBe("Calgary CA");
});

test("a bad output or correction is refused before any post is read", async () => {
  const path = scratch({
    ...files,
    "id.csv": "spelling,name\nNYC,geonames:999999999\n",
    "other.csv": "from,to\nNYC,Goa\n",
  });
  const unread = { [Symbol.iterator]: () => expect.fail("The posts were read.") };
  const run = (options) => report(unread, { tagged: true, ...options });
  await expect(run({ output: path("posts.jsonl/a.html") })).rejects.toThrow("not a folder");
  await expect(run({ output: path(""), to: "csv" })).rejects.toThrow("This is a folder");
  await expect(run({ corrections: path("id.csv") })).rejects.toThrow("id.csv:2: The id geonames:999999999");
  await expect(run({ corrections: path("other.csv") })).rejects.toThrow('No column is headed "spelling"');
});

test("a model's names inside hashtags are read back without a warning", async () => {
  const entities = [{ text: "yyc", label: "LOCATION", start: 1, end: 4, score: 0.9 }];
  const path = scratch({ "a.jsonl": `${JSON.stringify({ text: "#yycflood", entities })}\n` });
  const { things } = await report(path("a.jsonl"), { tagged: true, onWarning: (message) => expect.fail(message) });
  expect(things).toMatchObject([{ name: "Calgary" }]);
});

test("a broken row of corrections stops the run, unless invalid rows are skipped", async () => {
  const path = scratch({ ...files, "fix.csv": "spelling,name,type\nNYC,Calgary,\nstray\n" });
  const options = { tagged: true, corrections: path("fix.csv") };
  await expect(report(path("posts.jsonl"), options)).rejects.toThrow(/fix.csv:3.*--skip-invalid/);
  const { things } = await report(path("posts.jsonl"), { ...options, skipInvalid: true });
  expect(things.map(({ name }) => name)).toContain("Calgary");
});

test.each([
  [{ output: "a.pdf" }, "does not say which format"],
  [{ output: "a.csv", to: "html" }, "no .csv file"],
  [{ output: "a.geojson", by: ["app"] }, "--by has no effect"],
  [{ output: "a.json", table: "merges" }, "--table has no effect"],
  [{ output: "posts.jsonl", to: "json" }, "also an input"],
  [{ by: ["ap"] }, 'no column "ap"'],
  [{ timeZone: "India" }, "Asia/Kolkata"],
  [{ intervall: "day" }, "intervall"],
])("%o is refused", async ({ output, ...options }, message) => {
  const path = scratch(files);
  await expect(
    report(path("posts.jsonl"), { tagged: true, output: output && path(output), ...options }),
  ).rejects.toThrow(message);
});

test("the command tags, links and writes a table to a pipe", () => {
  const input = "day,text\n13/06/2013,flooding in Calgary today\n01/07/2013,the zoo in Calgary is closed\n";
  const { stdout, stderr } = mixtag(["report", "--interval", "month"], { input });
  expect(stdout).toContain(
    "Calgary,LOCATION,geonames:5913490,2013-06-01,1,1\nCalgary,LOCATION,geonames:5913490,2013-07-01,1,1",
  );
  expect(stderr).toContain('by month of "day"');
});
