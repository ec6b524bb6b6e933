import fc from "fast-check";
import { expect, test } from "vitest";
import { HashtagSplitter } from "../../../src/core/text/hashtags.ts";
import { learnSegmenter } from "../../../src/core/text/segmenter.ts";
import { tokenize } from "../../../src/core/text/tokenize.ts";

const posts = Array(20).fill("we pray for you, viva España, the rapist and the therapist, दिल्ली चलो #prayforparis");
const splitter = new HashtagSplitter(learnSegmenter(posts, ["Paris", "Paris Hilton"]));

function words(text: string, by = splitter): string {
  return by
    .split(text, tokenize(text))
    .map(({ start, end }) => text.slice(start, end))
    .join(" ");
}

test.each([
  ["#PrayForParis", "# Pray For Paris"],
  ["😍 #DonaldTrump2016!", "😍 # Donald Trump 2016 !"],
  ["#NYCMarathon #BJP4India", "# NYC Marathon # BJP 4 India"],
  ["#new_york #McDonalds #iPhone7 #21stCentury", "# new york # McDonalds # iPhone 7 # 21st Century"],
  ["＃VivaMéxico # alone C#", "＃ Viva México # alone C #"],
])("case, digits and underscores cut %s", (text, expected) => {
  expect(words(text, new HashtagSplitter())).toBe(expected);
});

test.each([
  ["#prayforparis", "# pray for paris"],
  ["#PRAYFORPARIS", "# PRAY FOR PARIS"],
  ["#PrayforParis", "# Pray for Paris"],
  ["#vivaespana #vivaespaña", "# viva espana # viva españa"],
  ["#prayforkathmandu", "# pray for kathmandu"],
  ["#therapist", "# therapist"],
  ["#दिल्लीचलो", "# दिल्ली चलो"],
])("word frequencies cut %s", (text, expected) => {
  expect(words(text)).toBe(expected);
});

test("nothing but underscores is lost, and no character is cut in two", () => {
  const unit = fc.constantFrom(..."pray For PARIS 7 _ s é e\u0301 İ ǅ 𝐏 दि 晏".split(" "));
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1, maxLength: 40 }), (body) => {
      const cut = words(`#${body}`);
      expect(cut.replaceAll(" ", "")).toBe(`#${body.replaceAll("_", "")}`);
      expect(cut).not.toMatch(/ [\p{M}\udc00-\udfff]/u);
    }),
    { seed: 1, numRuns: 300 },
  );
});
