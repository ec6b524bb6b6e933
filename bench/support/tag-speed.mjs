// Usage: tag-speed.mjs PACKAGE POSTS.json COUNTS [MODEL]. Prints the seconds that a new process has spent on tagging
// when it reaches each of the counts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, file, counts, model] = process.argv.slice(2);
const { load } = await import(pathToFileURL(join(folder, "dist/node.js")).href);
const posts = JSON.parse(readFileSync(file, "utf8"));
const tagger = await load(model);
tagger.tag("Warming up in London.");

let done = 0;
const start = performance.now();
const seconds = JSON.parse(counts).map((count) => {
  while (done < count) tagger.tag(posts[done++]);
  return (performance.now() - start) / 1000;
});
console.log(JSON.stringify(seconds));
