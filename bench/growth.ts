// The commands that read a corpus, at the usual size and at ten times that, from start to exit. CASES is a pattern that
// picks rows.
import { writeFileSync } from "node:fs";
import type { Document } from "../src/core/document.ts";
import { command, counted, dataPath, mixtag, printTable, scaled, workPath } from "./harness.ts";

const FORMATS = ["conll", "jsonl", "csv", "xlsx", "spacy", "label-studio", "huggingface"];
/** Posts at the usual size. Training takes far longer for each. */
const [READ, TRAINED] = [2500, 500].map(scaled);
/** A type that the bundled model lacks. */
const NEW_TYPE = "EVENT";

const posts = await mixtag.readCorpus(dataPath("calcs18-spa-eng/train.txt"));
const file = (size: number, name: string): string => workPath(`growth-${size}-${name}`);
const corpus = (size: number): string => file(size, "corpus.conll");
const model = (size: number): string[] => ["-o", file(size, "model.mixtag")];

const withoutOffsets = ({ text, entities = [] }: Document): string =>
  JSON.stringify({ text, entities: entities.map((entity) => ({ text: entity.text, label: entity.label })) });

for (const size of [READ, TRAINED].flatMap((usual) => [usual, 10 * usual])) {
  const sample = posts.slice(0, size);
  await mixtag.writeCorpus(sample, corpus(size));
  await mixtag.writeCorpus(sample, file(size, "posts.txt"), { to: "lines", onWarning() {} });
  await mixtag.writeCorpus(sample, file(size, "marked.txt"), { to: "highlight" });
  writeFileSync(file(size, "answers.jsonl"), sample.map(withoutOffsets).join("\n"));
}
const names = posts.flatMap(({ entities = [] }) => entities.filter(({ label }) => label === NEW_TYPE));
const list = workPath(`${NEW_TYPE}.txt`);
writeFileSync(list, [...new Set(names.map(({ text }) => text))].slice(0, 100).join("\n"));

const JOBS: Record<string, (size: number) => string[]> = {
  train: (size) => ["train", corpus(size), ...model(size)],
  "train --extend": (size) => ["train", corpus(size), "--labels", NEW_TYPE, "--extend", ...model(size)],
  "train --names": (size) => ["train", file(size, "posts.txt"), "--names", list, ...model(size)],
  "train --recipe linear": (size) => ["train", corpus(size), "--recipe", "linear", ...model(size)],
  eval: (size) => ["eval", corpus(size)],
  report: (size) => ["report", file(size, "posts.txt"), "-o", file(size, "report.html")],
  check: (size) => ["check", corpus(size)],
  split: (size) => ["split", corpus(size), "-o", file(size, "parts")],
  "convert --from inline": (size) => ["convert", file(size, "marked.txt"), "--from", "inline", "--to", "jsonl"],
  "convert, names without offsets": (size) => ["convert", file(size, "answers.jsonl"), "--to", "jsonl"],
};
for (const format of FORMATS) {
  const converted = (size: number): string => file(size, `${format}.out`);
  JOBS[`convert --to ${format}`] = (size) => ["convert", corpus(size), "--to", format, "-o", converted(size)];
  JOBS[`convert --from ${format}`] = (size) => ["convert", converted(size), "--from", format, "--to", "jsonl"];
}

const rows = Object.entries(JOBS)
  .filter(([job]) => job.match(process.env.CASES ?? ""))
  .map(([job, argumentsFor]) => {
    const size = job.startsWith("train") ? TRAINED : READ;
    const [usual, large] = [size, 10 * size].map((count) => command(...argumentsFor(count)));
    return {
      "": job.replace(/^[^,]+/, "`$&`"),
      Posts: counted(size),
      Seconds: usual.seconds,
      "On ten times the posts": large.seconds,
      "Peak MB, each": [usual, large].map(({ megabytes }) => Math.round(megabytes)).join(", "),
    };
  });
printTable("Posts of CALCS 2018, from start to exit", rows);
