import fc from "fast-check";
import { expect, test } from "vitest";
import { applyTokenStyle } from "../../../src/core/text/token-style.ts";
import { tokenize } from "../../../src/core/text/tokenize.ts";

const styled = (text, tokens = tokenize(text)) => applyTokenStyle(["posts"], text, tokens);

test.each([
  ["the Chile-Peru-Bolivia border", "the|Chile|-|Peru|-|Bolivia|border"],
  ["P&amp;G and Q&a, you&amp;everyone", "P&amp;G|and|Q&a|,|you|&amp;|everyone"],
  ["cc @ann@fosstodon.org and @paper.co.com.", "cc|@ann@fosstodon.org|and|@paper.co.com|."],
  ["ann-lee@example.com https://example.org/a-b?x=1&y=2", "ann-lee@example.com|https://example.org/a-b?x=1&y=2"],
  ["明日はOsakaに行く", "明日は|Osaka|に行く"],
])("%s", (text, expected) => {
  expect(styled(text).map(({ start, end }) => text.slice(start, end))).toEqual(expected.split("|"));
});

test("tokens stay in order, cover the same characters, and do not move when styled again", () => {
  const parts = fc.constantFrom(
    "a",
    "AT",
    "T",
    "-",
    "&",
    "&amp;",
    "@",
    ".com",
    ".social",
    " ",
    "\n",
    "中",
    "9",
    "#",
    "é",
  );
  const covered = (text, tokens) => tokens.map(({ start, end }) => text.slice(start, end)).join("");
  fc.assert(
    fc.property(fc.array(parts, { maxLength: 14 }), (pieces) => {
      const text = pieces.join("");
      const tokens = styled(text);
      expect(covered(text, tokens)).toBe(covered(text, tokenize(text)));
      expect(tokens.every(({ start, end }, at) => start < end && start >= (tokens[at - 1]?.end ?? 0))).toBe(true);
      expect(styled(text, tokens)).toEqual(tokens);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
