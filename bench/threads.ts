// `mixtag tag` on one thread and on two, from start to exit. Two processes that each tag half of the posts show how much
// this machine's second core can give at all.
import { readFileSync, writeFileSync } from "node:fs";
import { seededRandom, shuffle } from "../src/core/util/random.ts";
import { allPosts, BUILD, BUILDS, commandOf, printTable, scaled, seconds, workPath } from "./harness.ts";

const posts = shuffle(allPosts(), seededRandom(1)).slice(0, scaled(400_000));
const half = posts.length >> 1;
const [whole, ...halves] = [posts, posts.slice(0, half), posts.slice(half)].map((part, index) => {
  writeFileSync(workPath(`threads-${index}.txt`), `${part.join("\n")}\n`);
  return workPath(`threads-${index}.txt`);
});
const outputOf = (input: string, threads: number): string => `${input}.${threads}.jsonl`;
const tag = (folder: string, input: string, threads: number) =>
  commandOf(folder, "tag", input, "--from", "lines", "--threads", `${threads}`, "-o", outputOf(input, threads));

const rows = [];
for (const { name, folder } of BUILDS) {
  const [one, two] = [await tag(folder, whole, 1), await tag(folder, whole, 2)];
  if (!readFileSync(outputOf(whole, 1)).equals(readFileSync(outputOf(whole, 2)))) {
    throw new Error("Threads changed the output.");
  }
  const apart = folder === BUILD && (await seconds(() => Promise.all(halves.map((input) => tag(folder, input, 1)))));
  rows.push({
    "": name,
    "One thread, s": one.seconds,
    "Two threads, s": two.seconds,
    "Times as fast": one.seconds / two.seconds,
    "The same for two processes": apart ? one.seconds / apart : "",
    "Cores kept busy": two.cpuSeconds / two.seconds,
    "Peak MB, one and two": [one, two].map(({ megabytes }) => Math.round(megabytes)).join(", "),
  });
}
printTable(`\`mixtag tag\` on ${posts.length.toLocaleString("en")} posts (the outputs are identical)`, rows);
