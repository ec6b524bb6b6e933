// `mixtag tag` on one thread and on every core, from start to exit, on a large input and a small one.
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { allPosts, command, printTable, workPath } from "./harness.ts";

const posts = allPosts();
const rows = [];
for (const [count, runs] of [
  [1000, 5],
  [400_000, 2],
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
      way.best = Math.min(way.best, command("tag", input, "-o", way.output, ...way.flags).seconds);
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
