// Usage: transformers-js.mjs INSTALLATION MODEL POSTS.json THREADS. Prints the seconds that transformers.js takes over
// the posts, in its default precision for Node, which is 32-bit floats.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const [installation, model, file, threads] = process.argv.slice(2);
const { pipeline } = createRequire(resolve(installation, "index.js"))("@huggingface/transformers");
const posts = JSON.parse(readFileSync(file, "utf8"));
const settings = { dtype: "fp32", local_files_only: true, session_options: { intraOpNumThreads: Number(threads) } };
const tagger = await pipeline("token-classification", model, settings);
await tagger("Warming up in London.");

async function seconds(texts, size) {
  const start = performance.now();
  for (let first = 0; first < texts.length; first += size) await tagger(texts.slice(first, first + size));
  return (performance.now() - start) / 1000;
}

const lengths = new Map(posts.map((post) => [post, tagger.tokenizer.encode(post).length]));
const byLength = posts.toSorted((a, b) => lengths.get(a) - lengths.get(b));
const times = { "one at a time": await seconds(posts, 1), "sorted by length, in eights": await seconds(byLength, 8) };
console.log(JSON.stringify(times));
