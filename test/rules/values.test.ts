import fc from "fast-check";
import { expect, test } from "vitest";
import { fromTokens } from "../../src/core/document.ts";
import { tokenize } from "../../src/core/text/tokenize.ts";
import { findValues } from "../../src/rules/values.ts";

/** The post with each value written as `[text LABEL]`. */
function marked(text: string): string {
  return findValues(text).reduceRight(
    (post, { start, end, label }) => `${post.slice(0, start)}[${post.slice(start, end)} ${label}]${post.slice(end)}`,
    text,
  );
}

test.each([
  "train at [4.20 pm TIME], back by [11:30 TIME] or [5PM EST TIME]",
  "[subah 7 baje TIME] milte hain, nos vemos a las [8 TIME], [4-30 pm TIME], [9 a.m. TIME]",
  "chai [Rs. 5 MONEY], jhalmuri [5 taka MONEY], [$1,200.50 MONEY], [20€ MONEY], [₹2 lakh MONEY], [500/- MONEY]",
  "[dos millones de pesos MONEY] y [15k tk MONEY], [५०० रुपये MONEY]",
  "[22km DISTANCE] then [3000 ft DISTANCE], [10-15 miles DISTANCE], [दस किलोमीटर DISTANCE]",
  "[2 kg QUANTITY] rice, [50% QUANTITY] off, [45°C QUANTITY], [8gb QUANTITY]",
  "[March 3rd, 2016 DATE] or [21 de mayo DATE] or [12/08/2015 DATE] or [2015-08-12 DATE] or [२६ नवंबर DATE]",
  "on [Friday DAY], el [sábado DAY], next [sat DAY], in [May MONTH], [October MONTH]",
  "since [1947 YEAR], [2019 YEAR] saale, [১৯৭১ YEAR]",
  "[do din PERIOD] baad, [an hour PERIOD], [tres años PERIOD], [5sal PERIOD], a [3-day PERIOD] trip, [2000 years PERIOD]",
  "[3 COUNT] cats, [twenty-five COUNT] dogs, [1.5M COUNT] views, my [2nd COUNT] try",
  "going 2 bed, thanks 4 watching, iPhone 6 rocks, Channel 5 news, won 3-1 again, at first I cried",
  "[2 COUNT] tickets, at least [11 COUNT] confirmed, [dos COUNT] policías, [4 COUNT] ta phone, the [first COUNT] time",
  "7:26 he laughs, Mark 6:35, one day I will, twice a week, Ant and Dec, budget 2000 only",
  "on the [24th DATE] or the [4th COUNT] floor, [6:30-8:30pm TIME], for [one day PERIOD], a [5-year-old PERIOD]",
  "[13 to 18 inches DISTANCE] in [6 - 7 days PERIOD], [2013 YEAR] saal theke, on one foot, [$45+ billion MONEY]",
  "saw 21 Pilots at 115 Ryans Road, on 7th Ave and 17-Mile Drive, Amd 7000 series, Nine news, Carr. 837 km 2.2",
  "the [two COUNT] Milan clubs, [8 COUNT] Other Stars, [5 to 15 COUNT] people, [1590 COUNT] casos, [cinco mil 195 COUNT] muertes",
  "[six foot three DISTANCE], [१० , ००० फीट DISTANCE], [10 से 15 किमी DISTANCE], [900 sq ft DISTANCE], [2 more miles DISTANCE]",
  "[213 kilómetros por hora QUANTITY], [90 km/h QUANTITY], [6 more hrs PERIOD], [US$ 100 MONEY], [Friday DAY] the [13th DATE]",
  "I may march, he sat in the sun, do it once, no one, I am here",
  "gr8 2day b4 s23 <3 24/7 @user123 #top10 http://a.co/12/08/2015 call 9876543210 now",
])("%s", (expected) => {
  expect(marked(expected.replace(/\[(.+?) [A-Z]+\]/g, "$1"))).toBe(expected);
});

test("follows a corpus's own tokens", () => {
  const { text, tokens } = fromTokens(["only", "Rs", ".", "5", "for", "$20"]);
  expect(findValues(text, tokens).map((value) => value.text)).toEqual(["Rs . 5", "$20"]);
});

test("values are in order, apart and on token edges", () => {
  const piece = fc.constantFrom(..."5 2016 4:30 pm Rs . $ km may de - , th 😍 a las two / % x".split(" "), " ", " ");
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 20 }), (text) => {
      const tokens = tokenize(text);
      let reached = 0;
      for (const { start, end } of findValues(text)) {
        expect(start).toBeGreaterThanOrEqual(reached);
        expect(tokens.some((token) => token.start === start) && tokens.some((token) => token.end === end)).toBe(true);
        reached = end;
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
