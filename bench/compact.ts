// The bundled model (or MIXTAG_MODEL) beside spaCy and compromise: raw text to entities on one thread; size, start, memory.
import { execFileSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import nlp from "compromise";
import { seededRandom, shuffle } from "../src/core/util/random.ts";
import { CLI, command, median, mixtag, peer, printTable, seconds, unlabelledPosts, workPath } from "./harness.ts";

const MODEL = process.env.MIXTAG_MODEL ?? "models/bundled.mixtag";
/** The peers are slow, so they read the start of the same shuffled posts. */
const [POSTS, PEER_POSTS] = [100_000, 4000];
const SOURCES = ["en-semeval", "en-tweeteval", "en-crisislex", "es-en", "hi-en", "bn-en"];

const posts = shuffle([...new Set(SOURCES.flatMap((name) => unlabelledPosts(name)))], seededRandom(1)).slice(0, POSTS);
const sample = posts.slice(0, PEER_POSTS);
writeFileSync(workPath("compact-sample.txt"), sample.join("\n"));
writeFileSync(workPath("compact-posts.txt"), posts.join("\n"));

// Each post is tagged once, by a tagger that starts with an empty cache.
const tagger = await mixtag.load(MODEL);
const ours = POSTS / (await seconds(() => posts.reduce((total, post) => total + tagger.tag(post).length, 0)));
const spacy = PEER_POSTS / peer<{ seconds: number }>("spacy_speed.py", workPath("compact-sample.txt")).seconds;
nlp("Warming up in London.").topics();
const compromise = PEER_POSTS / (await seconds(() => sample.map((post) => nlp(post).topics().out("array"))));
printTable(
  "Raw text to entities, one thread",
  Object.entries({ mixtag: ours, "spaCy en_core_web_lg, NER alone": spacy, compromise }).map(([tagger, speed]) => ({
    tagger,
    "posts a second": speed,
    "mixtag is faster by": ours / speed,
  })),
);

const tag = ["tag", "--model", MODEL];
const oneText = [...tag, "--text", "omg shakira en #Miami 😍"];
const [bare, start]: number[][] = [[], []];
for (let run = 0; run < 21; run++) {
  bare.push(await seconds(() => execFileSync(process.execPath, ["-e", "0"])));
  start.push(await seconds(() => execFileSync(process.execPath, [CLI, ...oneText])));
}
printTable("Size and start of the compact model", [
  {
    "file, MB": statSync(MODEL).size / 1e6,
    "`tag --text`, ms": 1000 * median(start),
    "times `node -e 0`": median(start) / median(bare),
    "peak MB, one text": command(...oneText).megabytes,
    "peak MB, 100,000 posts": command(...tag, "--threads", "1", workPath("compact-posts.txt")).megabytes,
  },
]);
