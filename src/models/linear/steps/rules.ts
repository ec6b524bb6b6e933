// Steps that learn nothing and need no file.
import * as z from "zod";
import { layerOf, type StepKind, stepFields } from "../step.ts";

export const patternSpec = z.strictObject({
  ...stepFields,
  type: z.literal("pattern"),
  /** Named regular expressions, case ignored. A word's value is the first name that matches it. */
  patterns: z.record(z.string(), z.string().refine(isPattern, "expected a regular expression")),
});

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source, "iu"));
  } catch {
    return false;
  }
}

export const pattern: StepKind<z.output<typeof patternSpec>, undefined> = {
  open({ patterns }) {
    const compiled = Object.entries(patterns).map(([name, source]) => ({ name, regex: new RegExp(source, "iu") }));
    return { gives: "view", view: (word) => compiled.find(({ regex }) => regex.test(word))?.name };
  },
};

export const stemSpec = z.strictObject({
  ...stepFields,
  type: z.literal("stem"),
  language: z.enum(["english", "spanish"]),
});

export const stem: StepKind<z.output<typeof stemSpec>, undefined> = {
  async open({ language }) {
    const stemmer = (await import("snowball-stemmers")).newStemmer(language);
    return { gives: "view", view: (word) => stemmer.stem(word.slice(0, 64).toLowerCase()) };
  },
};

export const valuesSpec = z.strictObject({
  ...stepFields,
  type: z.literal("values"),
  /** The kinds of value to find, each with its label. Without it, all are found under their own names. */
  map: z.record(z.string(), z.string()).optional(),
});

export const values: StepKind<z.output<typeof valuesSpec>, undefined> = {
  async open({ map }) {
    const { findValues, VALUE_LABELS } = await import("../../../rules/values.ts");
    return {
      gives: "tags",
      labels: [...new Set(map ? Object.values(map) : VALUE_LABELS)],
      annotate(sentence, _wanted, read) {
        const found = findValues(sentence.document.text, sentence.document.tokens);
        return layerOf(
          sentence,
          map ? found.filter(({ label }) => map[label]).map((value) => ({ ...value, label: map[value.label] })) : found,
          read,
        );
      },
    };
  },
};
