// One row of the table in docs/neural.md: an encoder model and its compact student, from one corpus's labels alone.
// Usage: tsx scripts/bundled/corpus-table.ts CORPUS
import { join } from "node:path";
import type { TokenizedDocument } from "../../src/core/document.ts";
import { singleThreadPool } from "../../src/core/wasm/thread-pool.ts";
import { augmentOptions } from "../../src/models/neural/distill/options.ts";
import { teach, withSoftTargets } from "../../src/models/neural/distill/soft-targets.ts";
import { tokenizerFor, trainStudent, withHandlesMasked } from "../../src/models/neural/distill/student.ts";
import { encodeDocuments, wordsOfToken } from "../../src/models/neural/encoder/encoder.ts";
import { tagsOf } from "../../src/models/neural/network/decoder.ts";
import { nodeHost } from "../../src/node/host/host.ts";
import { openEncoder } from "../../src/node/onnx/encoder.ts";
import { evaluate, readCorpus, train } from "../../src/node.ts";
import { Tagger } from "../../src/tagger/tagger.ts";
import { knowledge } from "./knowledge.ts";
import { isEnglish, ORIGINS, type Origin, unlabelledParts } from "./sources.ts";
import { ENCODERS } from "./teacher.ts";
import { DATA, once } from "./work.ts";

const english = ORIGINS.filter(isEnglish);
const CORPORA: Record<string, { train: string[]; dev: string | number; test: string; posts: Origin[] }> = {
  wnut16: { train: ["train", "dev_2015"], dev: "dev", test: "test", posts: english },
  wnut17: { train: ["wnut17train.conll"], dev: "emerging.dev.conll", test: "emerging.test.annotated", posts: english },
  btc: { train: ["btc.train"], dev: "btc.dev", test: "btc.test", posts: english },
  "calcs18-spa-eng": { train: ["train.txt"], dev: 2500, test: "validation.txt", posts: ["es-en", "es"] },
  "hin-eng-ner": { train: ["train.conll"], dev: "dev.conll", test: "test.conll", posts: ["hi-en"] },
};

/** Posts with handles that the teacher reads, for a corpus that labels handles. */
const WITH_HANDLES = 4000;

const [name] = process.argv.slice(2);
const corpus = CORPORA[name];
const read = (...files: string[]) => readCorpus(files.map((file) => join(DATA, name, file)));
const labelled = await read(...corpus.train);
const dev = typeof corpus.dev === "number" ? labelled.splice(-corpus.dev) : await read(corpus.dev);
const test = await read(corpus.test);

/** The development score is for choosing; the test scores are for the table. */
async function report(model: Tagger): Promise<void> {
  for (const [split, posts] of Object.entries({ dev, test })) {
    // Keeps the vectors, so that another run encodes nothing.
    await encodeDocuments(transformer, posts.map(tokenizerFor(model.data)), { keep: true });
    const found = await model.tagAll(posts);
    const predictions = posts.map((post, index) => model.withEntities(post, found[index]));
    for (const options of [{}, { untyped: true }, { skipHandles: true }]) {
      const { f1, interval = [] } = await evaluate(posts, { predictions, ...options });
      const scores = [f1, ...interval].map((value) => (100 * value).toFixed(1));
      console.log(name, model.data.kind, split, JSON.stringify(options), ...scores);
    }
  }
}

const { name: encoder, ...layers } = corpus.posts === english ? ENCODERS.english : ENCODERS.multilingual;
const transformer = await openEncoder({ name: encoder, ...layers }, { threads: 1 });
const trained = async () => (await train(labelled, { recipe: "encoder", encoder, ...layers, dev, threads: 1 })).data;
const teacher = await Tagger.open(await once(`teacher-${name}`, trained), nodeHost);
await report(teacher);

// The bundled model's teachers have read the posts with hashtags split and handles masked. A post is used if this
// teacher would read it in just that form, which costs no encoding.
const cut = tokenizerFor(teacher.data);
const wordsOf = ({ text, tokens }: TokenizedDocument): string =>
  tokens.flatMap(({ start, end }) => wordsOfToken(text.slice(start, end))).join(" ");
const sources = (await Promise.all(corpus.posts.map(unlabelledParts))).flat(2);
const posts = sources.map(withHandlesMasked).flatMap((post) => {
  const own = cut({ text: post.text });
  return wordsOf(own) === wordsOf(post) ? [own] : [];
});
if (name === "btc") {
  const withHandles = sources.filter(({ text }) => /@(?!user)\w/.test(text));
  posts.push(...withHandles.slice(0, WITH_HANDLES).map(({ text }) => cut({ text })));
}
console.log(`${name}: ${posts.length} unlabelled posts`);

// In the code-mixed corpora a linear model knows much that the transformer does not, so it teaches too.
const targets = await once(`targets-${name}`, async () => {
  if (corpus.posts === english) return teach([teacher], posts);
  return teach([teacher, await train(labelled, { recipe: "linear", resources: DATA, dev, threads: 1 })], posts);
});
const gold = labelled.map((post) => ({ document: cut(post) }));
const student = await trainStudent({
  teachers: [teacher.data],
  taught: withSoftTargets(posts, targets, tagsOf(teacher.data)),
  labelled: gold.length < posts.length ? [...gold, ...gold] : gold,
  dev: dev.map((post) => ({ document: cut(post) })),
  augmentation: augmentOptions.parse({}),
  ...knowledge,
  pool: singleThreadPool(),
});
await report(await Tagger.open(student, nodeHost));
