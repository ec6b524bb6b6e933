// `mixtag tag` on one thread and on every core, from start to exit, on a large input and a small one.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { CLI, dataPath, printTable, seconds, unlabelledPosts, workPath } from "./harness.ts";

const posts = readdirSync(dataPath("unlabelled")).flatMap((file) => unlabelledPosts(file.replace(".txt", "")));
const rows = [];
for (const [count, runs] of [
  [1000, 5],
  [400_000, 1],
]) {
  const input = workPath("threads.txt");
  writeFileSync(input, `${posts.slice(0, count).join("\n")}\n`);
  const ways = [["--threads", "1"], []].map((flags, index) => ({
    flags,
    output: workPath(`threads-${index}.jsonl`),
    best: Number.POSITIVE_INFINITY,
  }));
  for (let run = 0; run < runs; run++) {
    for (const way of ways) {
      const args = [CLI, "tag", input, "--from", "lines", "-o", way.output, ...way.flags];
      way.best = Math.min(way.best, await seconds(() => execFileSync(process.execPath, args, { stdio: "pipe" })));
    }
  }
  const [one, all] = ways;
  if (!readFileSync(one.output).equals(readFileSync(all.output))) throw new Error("Threads changed the output.");
  rows.push({
    posts: count,
    "1 thread, s": one.best,
    "default, s": all.best,
    "posts/s": count / all.best,
    "speed-up": one.best / all.best,
  });
}
printTable(`mixtag tag on ${availableParallelism()} cores (the outputs are identical)`, rows);
