// The commands that read a labelled corpus, at the usual size and at ten times that, from start to exit.
import { command, dataPath, mixtag, printTable, workPath } from "./harness.ts";

const SIZES = [2500, 25_000];
const FORMATS = [
  "conll",
  "conllu",
  "token-csv",
  "jsonl",
  "csv",
  "spacy",
  "prodigy",
  "doccano",
  "label-studio",
  "huggingface",
];

const posts = await mixtag.readCorpus(dataPath("calcs18-spa-eng/train.txt"));
const corpus = (size: number): string => workPath(`growth-${size}.conll`);
const converted = (size: number, format: string): string => workPath(`growth-${size}-${format}.out`);
const model = (size: number): string => workPath(`growth-${size}.mixtag`);
for (const size of SIZES) await mixtag.writeCorpus(posts.slice(0, size), corpus(size));

const JOBS: Record<string, (size: number) => string[]> = {
  train: (size) => ["train", corpus(size), "-o", model(size)],
  eval: (size) => ["eval", corpus(size), "--model", model(SIZES[0])],
  "train --recipe linear": (size) => ["train", corpus(size), "--recipe", "linear", "-o", model(size)],
  check: (size) => ["check", corpus(size)],
  split: (size) => ["split", corpus(size), "--ratio", "80,10,10", "-o", workPath(`growth-${size}-parts`)],
};
for (const format of FORMATS) {
  JOBS[`convert --to ${format}`] = (size) => ["convert", corpus(size), "--to", format, "-o", converted(size, format)];
  JOBS[`convert --from ${format}`] = (size) => ["convert", converted(size, format), "--from", format, "--to", "jsonl"];
}

const rows = Object.entries(JOBS).map(([job, argumentsFor]) => {
  const [usual, large] = SIZES.map((size) => command(...argumentsFor(size)));
  return {
    job,
    "usual, s": usual.seconds,
    "ten times, s": large.seconds,
    "usual, MB": usual.megabytes,
    "ten times, MB": large.megabytes,
  };
});
printTable(`${SIZES.join(" and ")} posts of calcs18-spa-eng`, rows);
