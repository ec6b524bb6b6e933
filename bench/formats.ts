// What reading and writing add to tagging: each format beside plain lines.
import { writeFileSync } from "node:fs";
import type { Document } from "../src/core/document.ts";
import {
  batchesOf,
  command,
  counted,
  mixedPosts,
  mixtag,
  printTable,
  scaled,
  type Usage,
  workPath,
} from "./harness.ts";

const [USUAL, LARGE] = [10_000, 100_000].map(scaled);
const INPUTS = ["txt", "txt.gz", "csv", "csv.gz", "jsonl", "json", "xlsx"];
const OUTPUTS = ["csv", "xlsx", "conll", "html", "summary"];
const texts = mixedPosts(LARGE);

/** Posts as an export has them, with a 19-digit id and a user. */
async function* exported(count: number): AsyncGenerator<Document[]> {
  for (const batch of batchesOf([...Array(count).keys()], 1000)) {
    yield batch.map((at) => ({
      text: texts[at % texts.length],
      fields: { id: 10n ** 18n + BigInt(at), user: `user${at % 1000}` },
    }));
  }
}

async function inputFile(extension: string, count = USUAL): Promise<string> {
  const path = workPath(`formats-${count}.${extension}`);
  await mixtag.writeCorpus(exported(count), path, extension.startsWith("txt") ? { to: "lines" } : {});
  return path;
}

const tag = (path: string, ...flags: string[]): Usage => command("tag", path, "--threads", "1", ...flags);

const runs: Record<string, Usage> = {};
for (const extension of INPUTS) runs[`from \`.${extension}\``] = tag(await inputFile(extension));
const lines = await inputFile("txt");
for (const to of OUTPUTS) runs[`\`--to ${to}\``] = tag(lines, "--to", to, "-o", workPath("formats.out"));
const [plain] = Object.values(runs);
printTable(
  `\`mixtag tag\` on ${counted(USUAL)} posts, one thread`,
  Object.entries(runs).map(([format, { seconds, megabytes }]) => ({
    "": format,
    Seconds: seconds,
    "Times lines to JSON Lines": seconds / plain.seconds,
    "Peak MB": megabytes,
  })),
);

const tenfold = [];
for (const extension of ["csv.gz", "xlsx"]) {
  const [usual, large] = [runs[`from \`.${extension}\``], tag(await inputFile(extension, LARGE))];
  tenfold.push({
    "": `from \`.${extension}\``,
    "Times the seconds": large.seconds / usual.seconds,
    "Peak MB": large.megabytes,
  });
}
printTable(`The same on ${counted(LARGE)} posts`, tenfold);

const PIECES = { "real text": texts.slice(0, 20_000).join(" "), "one letter": "a", "one mark": "#" };
printTable(
  "Seconds for one very long post",
  Object.entries(PIECES).map(([name, piece]) => {
    const times = [100_000, 1_000_000].map(scaled).map((size) => {
      writeFileSync(workPath("formats-long.txt"), `${"".padEnd(size, piece)}\n`);
      return [`${counted(size)} characters`, tag(workPath("formats-long.txt")).seconds];
    });
    return { "": name, ...Object.fromEntries(times) };
  }),
);
