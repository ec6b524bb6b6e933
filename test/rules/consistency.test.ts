import { expect, test } from "vitest";
import { entityAt } from "../../src/core/document.ts";
import { learnSegmenter } from "../../src/core/text/segmenter.ts";
import { tokenize } from "../../src/core/text/tokenize.ts";
import { withRepeats } from "../../src/rules/consistency.ts";
import { fakeTagger, shown } from "./fake.ts";

const segmenter = learnSegmenter(Array(20).fill("we will see the green light"));

function repeated(text, name, label, score = 0.9) {
  const start = text.indexOf(name);
  const found = [{ ...entityAt(text, { start, end: start + name.length }, label), score }];
  return shown(text, withRepeats({ text, tokens: tokenize(text) }, found, segmenter));
}

test("no name runs over a line break", () => {
  const text = "London\r\nParis \n\n London is next";
  expect(shown(text, fakeTagger().tag(text))).toEqual(["London/LOCATION", "Paris/LOCATION", "London/LOCATION"]);
});

test("a name, or a person's last name, is found again in any case", () => {
  expect(repeated("Ada Lovelace wrote it, and lovelace knew", "Ada Lovelace", "PERSON")).toEqual([
    "Ada Lovelace/PERSON",
    "lovelace/PERSON",
  ]);
  expect(repeated("san marino? yes, San Marino, not marino", "San Marino", "LOCATION")).toEqual([
    "san marino/LOCATION",
    "San Marino/LOCATION",
  ]);
});

test("an ordinary word needs its capital, and an uncertain name is not spread", () => {
  expect(repeated("Al Green saw green, said Green", "Al Green", "PERSON")).toEqual(["Al Green/PERSON", "Green/PERSON"]);
  expect(repeated("Zorba or Zorba", "Zorba", "WORK", 0.5)).toEqual(["Zorba/WORK"]);
});
