import { parse } from "csv-parse/sync";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import readWorkbook from "read-excel-file/node";
import { describe, expect, test } from "vitest";
import { parseCorpus } from "../../src/corpus/read.ts";
import { writeWorkbook } from "../../src/corpus/workbook.ts";
import { formatCorpus } from "../../src/corpus/write.ts";
import { post, slices } from "./support.ts";

describe("a table of entities", () => {
  test.each(["@ann in [Goa](X)", "'=1 [Goa](X)", "-[Goa](X)", "in [Goa](X)"])(
    "has offsets into its own cell: %s",
    async (marked) => {
      const csv = await formatCorpus([post(marked)], { to: "csv" });
      const [{ text, start, end }] = parse(csv, { columns: true });
      expect(text.slice(start, end)).toBe("Goa");
      expect(await parseCorpus(csv, { name: "a.csv" })).toMatchObject([post(marked)]);
    },
  );

  test("is also read with offsets that leave out the guard", async () => {
    const csv = "post,text,entity,label,start,end,score\n1,'@ann in Goa,Goa,X,8,11,\n";
    expect(slices(await parseCorpus(csv, { name: "a.csv" }))).toEqual([["X:Goa"]]);
  });

  test("keeps a user's columns of the same names, and a field that the first post lacks", async () => {
    const [own] = await parseCorpus("text,entity,label,start,end\nhi,Acme,good,1,2\n", {
      name: "a.csv",
      ignoreLabels: true,
    });
    const rows = parse(await formatCorpus([post("a"), { ...own, entities: [] }], { to: "csv" }), { columns: true });
    expect(rows[1]).toMatchObject({ original_entity: "Acme", original_label: "good", original_start: "1", entity: "" });
  });

  test.each(["csv", "xlsx"] as const)("in %s refuses a post that no cell holds", (to) =>
    expect(formatCorpus([post("[Goa](X) ".repeat(9000))], { to })).rejects.toMatchObject({ code: "limit" }),
  );

  test.each(["csv", "conll", "mentions"] as const)("%s cannot mix labelled and unlabelled posts", (to) =>
    expect(formatCorpus([{ text: "Goa" }, post("[Goa](X)")], { to })).rejects.toThrow("--drop-unlabelled"),
  );
});

describe("workbooks", () => {
  test("every cell comes back as it was written", async () => {
    const rows = [
      ["=1+1", " a\r\nb ", "<&>\u0007", "_x0041_", "constructor", "😀"],
      [1.5, -2, true, null, "x", "1234567890123456789"],
    ];
    const bytes = writeWorkbook([
      { name: "A & B", rows: rows.map((cells) => cells.map((cell) => cell ?? undefined)) },
      { name: "Wide", rows: [Array.from({ length: 703 }, (_, at) => at)] },
    ]);
    const [first, second] = await readWorkbook(Buffer.from(bytes), { trim: false });
    expect([first, second.data[0][702]]).toEqual([{ sheet: "A & B", data: rows }, 702]);
  });

  /** A workbook of times, whose sheet is changed by `edit`. */
  function withTimes(days: number[], edit = (xml: string) => xml): Uint8Array {
    const parts = unzipSync(writeWorkbook([{ name: "A", rows: [["when", "text"], ...days.map((day) => [day, "x"])] }]));
    const sheet = strFromU8(parts["xl/worksheets/sheet1.xml"]).replaceAll("><v>", ' s="1"><v>');
    const styles = '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>';
    return zipSync({ ...parts, "xl/worksheets/sheet1.xml": strToU8(edit(sheet)), "xl/styles.xml": strToU8(styles) });
  }

  test.each([61_000, 1237])("times %i ms apart are read as the sheet shows them", async (step) => {
    const times = Array.from({ length: 100 }, (_, at) => Date.UTC(2026, 2, 1, 1) + at * step);
    const documents = await parseCorpus(withTimes(times.map((time) => 25_569 + time / 86_400_000)));
    expect(documents.map(({ fields }) => fields.when)).toEqual(times.map((time) => new Date(time).toISOString()));
  });

  test("a time with no day has none", async () =>
    expect((await parseCorpus(withTimes([0.4375])))[0].fields.when).toBe("10:30:00"));

  test("a far cell is refused before the sheet is filled in", async () => {
    const far = (xml: string) => xml.replace("</sheetData>", '<row r="900000"><c r="XAA900000"><v>1</v></c></row>$&');
    await expect(parseCorpus(withTimes([1], far))).rejects.toThrow("XAA900000");
  });
});

test("a workbook of entities is read in batches, with offsets that count no guard", async () => {
  const posts = Array.from({ length: 5000 }, (_, at) => post(`@a[aa](X) ${at}`));
  const read = await parseCorpus(await formatCorpus(posts, { to: "xlsx" }), { name: "a.xlsx" });
  expect(read.map(({ entities }) => entities)).toEqual(posts.map(({ entities }) => entities));
  expect(read[4999].source?.line).toBe(5001);
});
