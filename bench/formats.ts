// What reading and writing add to tagging: each input format beside plain lines.
import { writeFileSync } from "node:fs";
import type { Document } from "../src/core/document.ts";
import { command, mixtag, printTable, type Usage, unlabelledPosts, workPath } from "./harness.ts";

const texts = [...unlabelledPosts("en-semeval"), ...unlabelledPosts("en-emoji")].slice(
  0,
  Number(process.env.POSTS ?? 50_000),
);

/** Posts as an export has them, with a 19-digit id and a user. */
async function* exported(copies: number): AsyncGenerator<Document[]> {
  for (let at = 0; at < copies * texts.length; at += 1000) {
    const batch = texts.slice(at % texts.length).slice(0, 1000);
    yield batch.map((text, index) => ({ text, fields: { id: 10n ** 18n + BigInt(at + index), user: `user${index}` } }));
  }
}

async function inputFile(name: string, copies = 1): Promise<string> {
  const path = workPath(`formats-${copies}-${name}`);
  await mixtag.writeCorpus(exported(copies), path, name.includes(".txt") ? { to: "lines" } : {});
  return path;
}

const tag = (path: string, ...flags: string[]): Usage => command("tag", path, "--threads", "1", ...flags);

const rows = [];
let lines: number | undefined;
for (const name of [
  "posts.txt",
  "posts.txt.gz",
  "posts.csv",
  "posts.csv.gz",
  "posts.tsv",
  "posts.jsonl",
  "posts.json",
]) {
  const { seconds, megabytes } = tag(await inputFile(name));
  lines ??= seconds;
  rows.push({ input: name, seconds, "time against lines": seconds / lines, "peak MB": megabytes });
}
for (const to of ["csv", "conll", "html", "summary"]) {
  const { seconds, megabytes } = tag(workPath("formats-1-posts.txt"), "--to", to);
  rows.push({
    input: `posts.txt, --to ${to}`,
    seconds,
    "time against lines": seconds / (lines as number),
    "peak MB": megabytes,
  });
}
printTable(`\`mixtag tag\` on ${texts.length.toLocaleString("en")} posts, one thread`, rows);

const memory = [];
for (const copies of [2, 8]) {
  memory.push({ posts: copies * texts.length, "peak MB": tag(await inputFile("posts.csv.gz", copies)).megabytes });
}
printTable("Memory when tagging gzipped CSV", memory);

const long = Object.entries({ "real text": texts.slice(0, 20_000).join(" "), "one letter": "a", "one mark": "#" }).map(
  ([post, piece]) => {
    const [short, long] = [100_000, 1_000_000].map((size) => {
      writeFileSync(workPath("formats-long.txt"), `${"".padEnd(size, piece)}\n`);
      return tag(workPath("formats-long.txt")).seconds;
    });
    return { post, "100,000 characters, s": short, "1,000,000, s": long };
  },
);
printTable("One very long post", long);
