// The default model (or MIXTAG_MODEL) beside the released one, spaCy and compromise: raw text to entities on one thread.
// Each reads the same posts once, from an empty cache. mixtag and spaCy do so in a new process.
import { writeFileSync } from "node:fs";
import nlp from "compromise";
import {
  BUILD,
  medians,
  mixedPosts,
  nodeScript,
  peer,
  printTable,
  RELEASED,
  scaled,
  seconds,
  workPath,
} from "./harness.ts";

const COUNTS = [4000, 20_000].map(scaled);
const RUNS = 3;

const posts = mixedPosts(COUNTS[1]);
const input = [workPath("compact-posts.json"), JSON.stringify(COUNTS)];
writeFileSync(input[0], JSON.stringify(posts));

const timer =
  (folder: string, ...model: string[]) =>
  (): number[] =>
    nodeScript("support/tag-speed.mjs", folder, ...input, ...model);
const times = await medians(RUNS, {
  mixtag: process.env.MIXTAG_MODEL ? timer(BUILD, process.env.MIXTAG_MODEL) : timer(BUILD),
  "mixtag, `small`": timer(BUILD, "small"),
  ...(RELEASED && { [RELEASED.name]: timer(RELEASED.folder) }),
});
times["spaCy `en_core_web_lg`, NER alone"] = peer("spacy_speed.py", ...input);
nlp("Warming up in London.").topics();
times.compromise = [await seconds(() => posts.slice(0, COUNTS[0]).map((post) => nlp(post).topics().out("array")))];

printTable(
  "Raw text to entities, one thread, from an empty cache",
  Object.entries(times).map(([tagger, spent]) => {
    const cells = spent.flatMap((time, at) => [
      [`Posts a second, on ${COUNTS[at].toLocaleString("en")}`, COUNTS[at] / time],
      [
        `mixtag is faster by, on ${COUNTS[at].toLocaleString("en")}`,
        tagger === "mixtag" ? "" : time / times.mixtag[at],
      ],
    ]);
    return { "": tagger, ...Object.fromEntries(cells) };
  }),
);
