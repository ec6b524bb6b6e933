// What reading and writing add to tagging: each input format beside plain lines, and the command beside the library.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import type { Document } from "../src/corpus/document.ts";
import { writeCorpus } from "../src/node/corpus.ts";
import { load } from "../src/node/models.ts";
import { CLI, printTable, seconds, unlabelledPosts, workPath } from "./harness.ts";

const texts = [...unlabelledPosts("en-semeval"), ...unlabelledPosts("en-emoji")].slice(
  0,
  Number(process.env.POSTS ?? 100_000),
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
  await writeCorpus(exported(copies), path, name.includes(".txt") ? { to: "lines" } : {});
  return path;
}

/** `mixtag tag` on one thread, with its output thrown away. */
async function tag(path: string, ...flags: string[]): Promise<{ wall: number; cpu: number; megabytes: number }> {
  const report =
    "data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))";
  let printed = "";
  const wall = await seconds(() => {
    const args = ["--import", report, CLI, "tag", path, "--threads", "1", ...flags];
    const { stderr, status } = spawnSync(process.execPath, args, {
      encoding: "utf8",
      stdio: ["ignore", "ignore", "pipe"],
    });
    if (status !== 0) throw new Error(stderr);
    printed = stderr;
  });
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(printed);
  return { wall, cpu: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1000 };
}

async function tagText(name: string, text: string): ReturnType<typeof tag> {
  writeFileSync(workPath(name), `${text}\n`);
  return tag(workPath(name));
}

const start = await tagText("formats-one.txt", "hello");
const tagger = await load();
const before = process.cpuUsage();
const library = await seconds(() => {
  for (const text of texts) tagger.tag(text);
});
const libraryCpu = process.cpuUsage(before).user / 1e6;

const rows: Record<string, string | number>[] = [];
let lines: number | undefined;
for (const [name, to] of [
  ["posts.txt"],
  ["posts.txt.gz"],
  ["posts.csv"],
  ["posts.csv.gz"],
  ["posts.jsonl"],
  ["posts.json"],
  ["posts.csv", "csv"],
]) {
  const { wall, cpu, megabytes } = await tag(await inputFile(name), "--to", to ?? "jsonl");
  lines ??= wall;
  rows.push({
    input: name,
    output: to ?? "jsonl",
    "posts/s after start": texts.length / (wall - start.wall),
    "time against lines": wall / lines,
    "CPU s after start": cpu - start.cpu,
    "peak MB": megabytes,
  });
}
rows.push({
  input: "`tagger.tag` in memory",
  "posts/s after start": texts.length / library,
  "CPU s after start": libraryCpu,
});
printTable(
  `\`mixtag tag\` on ${texts.length.toLocaleString("en")} posts, one thread (start: ${start.wall.toFixed(2)} s)`,
  rows,
);

const memory = [];
for (const copies of [2, 6]) {
  const { megabytes } = await tag(await inputFile("posts.csv.gz", copies));
  memory.push({ posts: copies * texts.length, "peak MB": megabytes });
}
printTable("Memory when tagging gzipped CSV", memory);

const long = [];
for (const [kind, piece] of [
  ["real text", texts.slice(0, 20_000).join(" ")],
  ["one letter", "a"],
  ["one mark", "#"],
]) {
  const times = [];
  for (const size of [250_000, 1_000_000]) {
    times.push((await tagText("formats-long.txt", "".padEnd(size, piece))).cpu - start.cpu);
  }
  long.push({ post: kind, "CPU s, 250,000 characters": times[0], "CPU s, 1,000,000": times[1] });
}
printTable("One very long post", long);
