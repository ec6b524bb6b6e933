// `mixtag report` against `mixtag tag`, from start to exit, on one thread. `npx tsx bench/report.ts N…` sets the sizes.
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { seededRandom, shuffle } from "../src/core/util/random.ts";
import { allPosts, batchesOf, command, printTable, workPath } from "./harness.ts";

const DAYS = 90;
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100_000, 400_000];
const posts = shuffle(allPosts(), seededRandom(1));

/** Real posts bring new names for ever, so each time round, capitalised words change in a fifth of them. */
function textOf(index: number): string {
  const round = Math.floor(index / posts.length);
  const text = posts[index % posts.length];
  if (round === 0 || index % 5 > 0) return text;
  return text.replace(/\b[A-Z][a-z]{3,}/g, (word) => word + "bdgkmnprst"[round % 10] + "aiou"[round % 4]);
}

const rows = [];
for (const size of sizes) {
  const input = workPath("report.jsonl");
  writeFileSync(input, "");
  for (const batch of batchesOf([...Array(size).keys()], 50_000)) {
    const records = batch.map((index) => {
      const date = new Date(Date.UTC(2024, 0, 1) + (index / size) * DAYS * 86_400_000);
      return `${JSON.stringify({ created_at: date, forum: `forum${index % 50}`, text: textOf(index) })}\n`;
    });
    appendFileSync(input, records.join(""));
  }
  const tag = command("tag", input, "--threads", "1");
  const outputs = ["html", "xlsx"].flatMap((extension) => ["-o", workPath(`report.${extension}`)]);
  const report = command("report", input, "--threads", "1", "--by", "forum", ...outputs);
  rmSync(input);
  rows.push({
    posts: size,
    "tag, CPU s": tag.cpuSeconds,
    "report, CPU s": report.cpuSeconds,
    ratio: report.cpuSeconds / tag.cpuSeconds,
    "tag, MB": tag.megabytes,
    "report, MB": report.megabytes,
  });
}
printTable("A report, as a page and a workbook, against tagging without links", rows);
