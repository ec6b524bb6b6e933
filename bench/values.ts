// The value rules on model-labelled posts. `dev` as the argument keeps off the test set, and lists the errors.
import { fileURLToPath } from "node:url";
import { modelLabelled } from "../scripts/model-labelled.ts";
import type { Document } from "../src/core/document.ts";
import { type Evaluation, evaluate } from "../src/evaluate/evaluate.ts";
import { findValues } from "../src/rules/values.ts";
import { dataPath, percent, printTable } from "./harness.ts";

const split = process.argv[2] === "dev" ? "dev" : "test";

function drawn(how: "random" | "found"): Document[] {
  const folder = fileURLToPath(new URL(`../data/model-labelled/values/${how}`, import.meta.url));
  return modelLabelled(dataPath(), folder)[split];
}

function score(posts: Document[]): Promise<Evaluation> {
  const predictions = posts.map(({ text }) => ({ text, entities: findValues(text) }));
  return evaluate(posts, { predictions, allLabels: true, errors: true, samples: 0 });
}

// Posts drawn for holding a find would flatter recall, so that is measured on the random ones alone.
const random = drawn("random");
const posts = [...random, ...drawn("found")];
const [all, fair] = [await score(posts), await score(random)];
printTable(
  `Values in ${posts.length} ${split} posts, ${random.length} of them random`,
  [...Object.keys(all.labels), "all"].map((label) => {
    const [found, wanted] = label === "all" ? [all, fair] : [all.labels[label], fair.labels[label]];
    return {
      label,
      precision: percent(found.precision),
      "of finds": `${found.predicted}`,
      recall: wanted?.gold ? percent(wanted.recall) : "",
      "of values": `${wanted?.gold ?? 0}`,
    };
  }),
);
for (const { kind, gold, predicted, text } of split === "dev" ? (all.errors ?? []) : []) {
  console.log([kind, gold?.text, gold?.label, predicted?.text, predicted?.label, JSON.stringify(text)].join("\t"));
}
