// `accurate` and a hub classifier beside the transformers pipeline and transformers.js: the same posts, on every core.
// Python needs torch, transformers and onnx. TRANSFORMERS_JS is a folder where @huggingface/transformers is installed.
import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import type { TransformerData } from "../src/models/neural/transformer/model.ts";
import { mixedPosts, mixtag, nodeScript, peer, printTable, scaled, seconds, workPath } from "./harness.ts";

const HUB_MODEL = "dslim/bert-base-NER";
const THREADS = process.env.THREADS ?? `${availableParallelism()}`;

const posts = mixedPosts(scaled(100));
const input = workPath("transformer-posts.json");
writeFileSync(input, JSON.stringify(posts));

/** Seconds, by the system's name. */
type Times = Record<string, number>;

async function ours(model: string): Promise<Times> {
  const tagger = await mixtag.load(model, { threads: Number(THREADS) });
  await tagger.tagAll(["Warming up in London."]);
  return { [`mixtag, \`${model}\``]: await seconds(() => tagger.tagAll(posts)) };
}

const named = (peerName: string, times: Times): Times =>
  Object.fromEntries(Object.entries(times).map(([way, time]) => [`${peerName}, ${way}`, time]));

const pipeline = (...args: string[]): Times =>
  named("transformers", peer("transformers_speed.py", input, THREADS, ...args));

function print(title: string, times: Times): void {
  const [first] = Object.values(times);
  const rows = Object.entries(times).map(([system, time], at) => ({
    "": system,
    "Posts a second": posts.length / time,
    "The first is faster by": at === 0 ? "" : time / first,
  }));
  printTable(`${title}: ${posts.length} posts on ${THREADS} threads`, rows);
}

// The pipeline gets only the layers that `accurate` keeps. Its time does not depend on their weights.
const { base, depth } = (await mixtag.load("accurate")).data as TransformerData;
print(`${base.name}, ${depth} layers`, {
  ...(await ours("accurate")),
  ...(await ours("accurate-full")),
  ...pipeline(base.name, "--layers", `${depth}`),
});

const [library, exported] = [process.env.TRANSFORMERS_JS, workPath("transformers-js")];
print(HUB_MODEL, {
  ...(await ours(`hf:${HUB_MODEL}`)),
  ...pipeline(HUB_MODEL, ...(library ? ["--export", exported] : [])),
  ...(library && named("transformers.js", nodeScript("peers/transformers-js.mjs", library, exported, input, THREADS))),
});
