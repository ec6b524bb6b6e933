import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { correctionsOf, indexSpellings } from "../../src/core/phrases/spellings.ts";
import { writeWorkbook } from "../../src/corpus/workbook.ts";
import { readLists } from "../../src/node/io/name-files.ts";
import { scratch } from "../support/cli.ts";
import { travelModel } from "../support/travel-model.ts";
import { fakeTagger, shown } from "./fake.ts";

const gazetteer = {
  PRODUCT: ["Zorb", "Zorb Max Pro", "Coca-Cola", "Apple", "Café Olé"],
  BAND: ["Paris", "London Grammar", "Zorb", "Metallica"],
};

describe("a gazetteer", () => {
  const tagger = fakeTagger().withLists({ gazetteer });

  test.each([
    ["my ZORB max pro, her zorb max", ["ZORB max pro/PRODUCT", "zorb/PRODUCT"]],
    ["Paris and london grammar in London", ["Paris/BAND", "london grammar/BAND", "London/LOCATION"]],
    ["CAFE OLE", ["CAFE OLE/PRODUCT"]],
    ["Paris Hilton", ["Paris Hilton/PERSON"]],
    [
      "#zorb #BoycottCocaCola2020 #cafeole #ZorbMaxPro",
      ["zorb", "CocaCola", "cafeole", "ZorbMaxPro"].map((name) => `${name}/PRODUCT`),
    ],
    ["absorb zorbing @zorb http://zorb.com/zorb metalica", []],
  ])("reads %s", (text, expected) => {
    expect(shown(text, tagger.tag(text))).toEqual(expected);
  });

  test("adds its labels, and leaves the first tagger alone", () => {
    const plain = fakeTagger();
    expect(plain.withLists({ gazetteer }).tag("Zorb Paris", { labels: ["BAND"] })).toMatchObject([{ text: "Paris" }]);
    expect(plain.tag("Zorb")).toEqual([]);
  });

  test.each([
    ["metalica metallicca metallcia mezallica", 4],
    ["metaaaallicaaaa zorbbbb", 2],
    ["londn grammar", 1],
    ["londn gramar, mtalica, zarb", 0],
    ["apply", 0],
  ])("forgives one slip in %s", (text, count) => {
    expect(fakeTagger().withLists({ gazetteer, fuzzy: true }).tag(text)).toHaveLength(count);
  });
});

test("ignored names go, whole and under the label given", () => {
  const text = "#PrayForParis, paris hilton, LONDON, @nasa";
  const left = (ignore) => shown(text, fakeTagger().withLists({ ignore }).tag(text, { handles: true }));
  expect(left(["paris", "@nasa"])).toEqual(["paris hilton/PERSON", "LONDON/LOCATION"]);
  expect(left({ PERSON: ["London", "Paris Hilton"] })).toEqual([
    "Paris/LOCATION",
    "LONDON/LOCATION",
    "nasa/ORGANIZATION",
  ]);
});

test("the spelling index finds just what trying every typo finds", () => {
  const word = fc
    .string({ unit: fc.constantFrom(..."aaabbbcd"), minLength: 4, maxLength: 8 })
    .filter((w) => !/(.)\1\1/.test(w));
  fc.assert(
    fc.property(fc.uniqueArray(word, { maxLength: 40, size: "max" }), word, (listed, typed) => {
      const typos = new Set<string>();
      for (let at = 0; at <= typed.length; at++) {
        const [head, tail] = [typed.slice(0, at), typed.slice(at)];
        typos.add(head + tail.slice(1)).add(head + tail.slice(1, 2) + tail.slice(0, 1) + tail.slice(2));
        for (const letter of "abcd") typos.add(head + letter + tail).add(head + letter + tail.slice(1));
      }
      const expected = listed.filter((name) => name.length >= 5 && name !== typed && typos.has(name));
      expect(correctionsOf(indexSpellings(listed), typed).sort()).toEqual(expected.sort());
    }),
    { seed: 1, numRuns: 200 },
  );
});

describe("a file of names", () => {
  const read = async (name: string, contents: string | Uint8Array) =>
    (await readLists({ gazetteer: scratch({ [name]: contents })(name) })).gazetteer;

  test.each([
    ["a.tsv", "# places\nParis, Texas\tPLACE\n\nCádiz\tPLACE\n"],
    ["a.csv", '\ufeffname,label\r\n"Paris, Texas",PLACE\r\nCádiz,PLACE'],
    ["a.csv", "Our list\nrow;Type;Name\n1;PLACE;Paris, Texas\n2;PLACE;Cádiz\n"],
    ["a.txt", '"Paris, Texas",PLACE\nCádiz,PLACE\n'],
    ["a.csv", ',,\n,"Paris, Texas",PLACE\n,Cádiz,PLACE\n'],
    ["place.txt", Buffer.from("Paris, Texas\nCádiz\n", "latin1")],
  ])("%s: %j", async (name, contents) => {
    expect(await read(name, contents)).toEqual({ PLACE: ["Paris, Texas", "Cádiz"] });
  });

  const workbook = (...sheets) => writeWorkbook(sheets.map((rows, at) => ({ name: `Sheet${at + 1}`, rows })));
  const table = [["Our list"], [], ["Type", "Name"], ["PLACE", "Paris,\nTexas "], ["PLACE", "Cádiz"]];

  test.each([
    ["a.xlsx", workbook(table, [], [])],
    ["A.XLSX", workbook([], table)],
    ["place.xlsx", workbook([[], ["", "Paris, Texas"], ["", "Cádiz"]])],
  ])("a workbook, %s", async (name, contents) => {
    expect(await read(name, contents)).toEqual({ PLACE: ["Paris, Texas", "Cádiz"] });
  });

  test.each([
    [workbook(table, [["Zorb"]]), /Several sheets are filled in: "Sheet1", "Sheet2"/],
    [workbook([...table, [], ["", "Lima"]]), /a\.xlsx:7: "Lima" has no label/],
    [workbook([]), /no names/],
    ["Zorb,PRODUCT\n", /not a whole xlsx workbook/],
  ])("a workbook is refused, %#", async (contents, message) => {
    await expect(read("a.xlsx", contents)).rejects.toThrow(message);
  });

  test.each([
    ["Zorb\tPRODUCT\nAcme\n", /a\.csv:2: "Acme" has no label/],
    ["Zorb,PRODUCT\n,PRODUCT\n", /:2: This row has no name/],
    ["Paris, Texas,PLACE\n", /:1: This row has more than two columns/],
    ["PRODUCT,Zorb\nPRODUCT,Acme\n", /unclear which column/],
    ["name,country\nZorb,Spain\n", /unclear which column/],
    ["name,country,size\nZorb,ES,3\n", /unclear which column/],
    ["Zorb,Spain\nAcme,India\n", /unclear which column/],
    ["firm,country\nZorb,ES\nAcme,IN\n", /unclear which column/],
    ["name,label\n", /no names/],
    ["Zorb,12\n", /"12" is not a label/],
    ['"Zorb,PRODUCT\n', /:1: A quote is not closed/],
    ['{"pattern":"Zorb"}\n', /This is JSON/],
    ["PK\u0003\u0004\0\0", /not a text file/],
  ])("is refused: %j", async (contents, message) => {
    await expect(read("a.csv", contents)).rejects.toThrow(message);
  });
});

test("a listed name is found inside a hyphenated word, and in a script without spaces", async () => {
  const tagger = (await travelModel()).withLists({ gazetteer: { BRAND: ["Zorb", "Zorb-Max", "北京烤鸭"] } });
  const found = tagger.tag("pro-Zorb, anti-Zorb-Max 我爱北京烤鸭和茶", { labels: ["BRAND"] });
  expect(found.map(({ text }) => text)).toEqual(["Zorb", "Zorb-Max", "北京烤鸭"]);
});

test.each([
  ["Some teams:\n\n- Real Madrid\n- Ajax\n", ["Real Madrid", "Ajax"]],
  ["1. Real Madrid\r\n2) Ajax", ["Real Madrid", "Ajax"]],
  ["1. FC Köln\n1. FC Nürnberg\n", ["1. FC Köln", "1. FC Nürnberg"]],
  ["1. FC Köln\nAjax\n", ["1. FC Köln", "Ajax"]],
])("bullets and numbers on every line are no part of the names: %j", async (contents, TEAM) => {
  expect((await readLists({ gazetteer: scratch({ "team.txt": contents })("team.txt") })).gazetteer).toEqual({ TEAM });
});
