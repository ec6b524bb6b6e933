import fc from "fast-check";
import { expect, test } from "vitest";
import { tokenize } from "../../../src/api.ts";
import { fold, shapeOf } from "../../../src/core/text/words.ts";
import { naiveTokens } from "../../support/naive-tokenizer.ts";

const words = (text) => tokenize(text).map(({ start, end }) => text.slice(start, end));

test.each([
  ["see https://t.co/a1?x=1&y=2, ok", "see https://t.co/a1?x=1&y=2 , ok"],
  ["(www.bbc.co.uk) pic.twitter.com/xYz amazon.com.", "( www.bbc.co.uk ) pic.twitter.com/xYz amazon.com ."],
  ["RT @a_b: mail me@x.org #PrayForParis#now $AAPL $5", "RT @a_b : mail me@x.org #PrayForParis #now $AAPL $ 5"],
  ["hi👨‍👩‍👧‍👦🇮🇳👍🏽❤1️⃣", "hi 👨‍👩‍👧‍👦 🇮🇳 👍🏽 ❤ 1️⃣"],
  ["ok:) :-D ;P <3 ^_^ o.O", "ok :) :-D ;P <3 ^_^ o.O"],
  ["note:Paris", "note : Paris"],
  ["Tom&amp;Jerry &lt;3 AT&T", "Tom &amp; Jerry &lt;3 AT&T"],
  ["Obama's don’t O'Neil JAY-Z’S", "Obama 's don’t O'Neil JAY-Z ’S"],
  ["Delhi'll Messi'd I'll we've", "Delhi 'll Messi 'd I'll we've"],
  ["at 4:30pm or 4.20 p.m. for 1,000.50", "at 4:30pm or 4.20 p.m. for 1,000.50"],
  ["Mr.Singh of the U.S.A. at 3 a.m", "Mr. Singh of the U.S.A. at 3 a.m"],
  ["delhi..kal jaana.Phir!!?", "delhi .. kal jaana . Phir !!?"],
  ["मोदीजी दिल्ली में।। ||", "मोदीजी दिल्ली में ।। ||"],
  ["কলকাতা র‍্যাব مُحَمَّد", "কলকাতা র‍্যাব مُحَمَّد"],
  ["¿Jose\u0301 o 𝐌𝐢𝐚𝐦𝐢?", "¿ Jose\u0301 o 𝐌𝐢𝐚𝐦𝐢 ?"],
  ["  a\r\n\u00a0b\u200f ", "a b"],
])("%s", (text, expected) => {
  expect(words(text).join(" ")).toBe(expected);
});

test("tokens are in order, cut no character, and leave out only white space", () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary", maxLength: 3 }),
    fc.constantFrom(..."a A 1 . ' @ # : / & ; - http:// 😀 ि \u200d".split(" "), " "),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join("");
      let at = 0;
      for (const { start, end } of [...tokenize(text), { start: text.length, end: text.length + 1 }]) {
        expect(start >= at && end > start && text.slice(start, end).isWellFormed()).toBe(true);
        expect(text.slice(at, start)).toMatch(/^[\s\p{Cc}\p{Cf}]*$/u);
        at = end;
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

const PIECES =
  String.raw`a b A s S d m ll ve re o O 0 T D P p x 1 3 . . , : ; / \ @ ＠ # ＃ $ & &lt; &# amp ' ’ - _ + = < > ( ) [ | * ^ ~ % ! ¡ … । " http HTTPS :// www com social Mrs vs Delhi é É ि क ٣ ² 𝐀 𝟏 😀 🇮 🇳 🏽 ℹ ❤ 中 a.a.a.`
    .split(" ")
    .concat(..." \n\u00a0\u0001\ufe0f\u20e3\u200d\u200b\u0301", "\ud83d", "\ude00", "a".repeat(31), "1".repeat(19));

test("cuts as the grammar's regular expressions do", () => {
  // Each text draws on a few pieces, so that long tokens of one kind arise.
  const texts = fc
    .shuffledSubarray(PIECES, { minLength: 3, maxLength: 9 })
    .chain((some) => fc.array(fc.constantFrom(...some), { minLength: 30, maxLength: 60 }));
  fc.assert(
    fc.property(texts, (pieces) => {
      const text = pieces.join("");
      expect(JSON.stringify(tokenize(text))).toBe(JSON.stringify(naiveTokens(text)));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test.each([300, 30_000])("cuts a text of %d sentences as it cuts each", (count) => {
  const sentence = "I'm in São Paulo 😀, @a! ";
  expect(words(sentence.repeat(count)).join(" ")).toBe(Array(count).fill(words(sentence).join(" ")).join(" "));
});

test("features see through styled letters, curly quotes, entities and normal forms", () => {
  expect(["𝐌𝐢𝐚𝐦𝐢", "don’t", "&amp;", "Jose\u0301", "दिल्ली"].map(fold)).toEqual([
    "Miami",
    "don't",
    "&",
    "José",
    "दिल्ली",
  ]);
  expect(["McDonald2", "Ñandú", "दिल"].map(shapeOf)).toEqual(["AaAaaaaa0", "Aaaaa", "xxx"]);
});
