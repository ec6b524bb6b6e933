import fc from "fast-check";
import { expect, test } from "vitest";
import { buildReport } from "../../src/report/build.ts";
import { tagged } from "../things/support.ts";

const report = (records, options?) =>
  buildReport(
    [
      records.map((fields, at) => ({
        ...tagged("[Goa](LOCATION)", typeof fields === "object" ? fields : { date: fields }),
        source: { file: "a.csv", line: at + 2 },
      })),
    ],
    options,
  );
const first = async (records, options?) => (await report(records, options)).things[0].firstSeen;

test.each([
  "2013-05-20T14:05:00Z",
  "2013-05-20 14:05",
  "2013-05-20T19:35:00.123+05:30",
  "2013-05-20 09:05:00-05",
  "20130520T140500Z",
  "2013/5/20 2:05 p.m.",
  "Mon May 20 14:05:00 +0000 2013",
  "Mon, 20 May 2013 10:05:00 EDT",
  "Mon May 20 2013 19:35:00 GMT+0530 (India Standard Time)",
  "2:05 PM · May 20, 2013",
  "Monday, May 20th, 2013 at 2:05pm",
  "20-May-13 14:05",
  "20/05/2013 14:05",
  "5/20/13 2:05\u202fPM",
  "20.05.2013 14:05:00",
  "20.05.13 14.05",
  "20 mai 2013, 14h05",
  "lunes, 20 de mayo de 2013, 14:05",
  "20 मई 2013 14:05",
  "২০ মে ২০১৩ ১৪:০৫",
  "20130520140500",
  "41414.586806",
  "1369058700.0",
  1369058700,
  1369058700000,
  1369058700000000n,
])("%s", async (date) => {
  expect(await first([date])).toBe("2013-05-20T14:05:00");
});

test("any instant is read back as JavaScript writes it", async () => {
  const instants = fc.date({ min: new Date("1980"), max: new Date("2060"), noInvalidDate: true });
  const check = fc.asyncProperty(instants, async (date) => {
    const forms = [date.toISOString(), date.toUTCString(), date.toString(), +date, date];
    const { things } = await report(forms.map((form) => ({ date: form })));
    const expected = date.toISOString().slice(0, 19);
    expect(things[0]).toMatchObject({ firstSeen: expected, lastSeen: expected, posts: 5 });
  });
  await fc.assert(check, { seed: 1, numRuns: 50 });
});

test("a later date settles the order of day and month, and otherwise the user does", async () => {
  expect(await first(["03/04/2013", "13/04/2013"])).toBe("2013-04-03");
  expect(await first(["03/04/2013", "04/13/2013"])).toBe("2013-03-04");
  expect(await first(["04/04/2013"])).toBe("2013-04-04");
  expect(await first(["03/04/2013"], { dateOrder: "mdy" })).toBe("2013-03-04");
  expect(await first(["13/04/03"], { dateOrder: "ymd" })).toBe("2013-04-03");
  await expect(first(["04/04/2013", "03/04/2013"])).rejects.toThrow(/a.csv:3: "03\/04\/2013" may.*--date-order/);
  await expect(first(["13/04/2013", "04/13/2013"])).rejects.toThrow(/a.csv:2\) has its day first.*a.csv:3/);
  await expect(first(["13/04/2013"], { dateOrder: "mdy" })).rejects.toThrow("not a date in the order mdy");
});

test("what is no date stops the run, or is left undated", async () => {
  for (const date of ["2013-02-30", "yesterday", "2013-05-20 25:00", "12", "May 20"]) {
    await expect(first(["2013-05-20", date])).rejects.toThrow(`a.csv:3: "${date}" in "date" is not a date`);
  }
  await expect(first(["week 21 of 2013"])).rejects.toThrow('a.csv:2: "week 21 of 2013" in "date" is not a date');
  expect(await first(["#N/A", "\\N", "2013-05-20"])).toBe("2013-05-20");
  const { timeline } = await report(["2013-05-20", "soon", "", "#N/A"], { skipInvalid: true });
  expect(timeline).toMatchObject({ undated: 3, posts: { "2013-05-20": 1 } });
});

test("the column is found by its name or its values, and never guessed", async () => {
  expect(await first([{ user_created: "2009-01-01", when: "20 May 2013", id: "1369058700" }])).toBe("2013-05-20");
  expect(await first([{ indexedAt: "2020-01-01", record: { createdAt: "2013-05-20" } }])).toBe("2013-05-20");
  expect(await first([{ created_at: { $date: { $numberLong: "1369058700000" } } }])).toBe("2013-05-20T14:05:00");
  expect(await first([{ Date: "2013-05-20", Time: "14:05" }])).toBe("2013-05-20T14:05:00");
  await expect(first([{ sent: "2013-05-20", read: "2013-05-21" }])).rejects.toThrow('"sent" or "read"');
  await expect(first([{ sent: "2013-05-20" }], { dateField: "snet" })).rejects.toThrow('Choose from "sent"');
});

test("periods begin in the report's zone, and empty ones are listed", async () => {
  const dates = ["2013-05-19T20:00:00Z", "2013-05-22T01:00:00Z"];
  const periods = async (options) => (await report(dates, options)).timeline.posts;
  const days = { "2013-05-20": 1, "2013-05-21": 0, "2013-05-22": 1 };
  expect(await periods({ interval: "day", timeZone: "Asia/Kolkata" })).toEqual(days);
  expect(await periods({ interval: "week" })).toEqual({ "2013-05-13": 1, "2013-05-20": 1 });
  expect(await periods({})).toMatchObject({ "2013-05-19T20:00": 1, "2013-05-19T21:00": 0 });
  expect((await report(["2021-01", "2021-02"])).timeline.posts).toEqual({ "2021-01-01": 1, "2021-02-01": 1 });
  await expect(report(["2013-05-20"], { interval: "hour" })).rejects.toThrow("only the day");
  await expect(report([{ id: 1 }], { interval: "day" })).rejects.toThrow("needs dates");
});
