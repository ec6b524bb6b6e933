// Prints the scores of docs/model-card.md. Every system gets raw text.
// Usage: PYTHON=… tsx scripts/bundled/score.ts [MODEL] [spaCy pipeline[:every Nth post]]…
import { execFileSync } from "node:child_process";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Document, type Entity, entityAt } from "../../src/core/document.ts";
import { countsByPost, pairedBootstrap } from "../../src/evaluate/bootstrap.ts";
import { scoreEntities } from "../../src/evaluate/score.ts";
import { load, readCorpus } from "../../src/node.ts";
import { DATA } from "../post-sources.ts";
import { asBundled, withSignsJoined } from "./conventions.ts";
import { once } from "./work.ts";

const [model, ...peers] = process.argv.slice(2);
const tagger = await load(model);
const SHARED = ["PERSON", "LOCATION", "ORGANIZATION"];

type Post = ReturnType<typeof asBundled>;
const percent = (ratio: number): string => (100 * ratio).toFixed(1);
const read = (...files: string[]): Promise<Document[]> => readCorpus(files.map((file) => join(DATA, file)));
const tag = (posts: Post[], recase = (text: string) => text): Entity[][] =>
  posts.map(({ text }) => tagger.tag(recase(text)));
const keepingLength = (recase: (letter: string) => string) => (text: string) =>
  text.replace(/\p{L}/gu, (letter) => (recase(letter).length === letter.length ? recase(letter) : letter));

/** W-NUT 16's `musicartist` is a person or a band, so a prediction on one counts neither way. */
function sharedTypes(posts: Post[], found = posts.map(({ entities }) => entities)): Entity[][] {
  return found.map((entities, post) => {
    const artists = posts[post].entities.filter(({ label }) => label === "musicartist");
    return entities.filter(
      ({ start, end, label }) =>
        SHARED.includes(label) && !artists.some((artist) => artist.start < end && start < artist.end),
    );
  });
}

function spacy(pipeline: string, posts: Post[]): Entity[][] {
  const script = fileURLToPath(new URL("spacy-entities.py", import.meta.url));
  const input = JSON.stringify(posts.map(({ text }) => text));
  const found: Entity[][] = JSON.parse(
    `${execFileSync(process.env.PYTHON ?? "python3", [script, pipeline], { input, maxBuffer: 2 ** 28 })}`,
  );
  return found.map((entities, post) => asBundled({ text: posts[post].text, entities }).entities);
}

for (const file of ["wnut16/test", "calcs18-spa-eng/validation.txt", "hin-eng-ner/test.conll"]) {
  const posts = (await read(file)).map(asBundled);
  const f1 = (some: Post[], found: Entity[][]): string =>
    percent(scoreEntities(sharedTypes(some), sharedTypes(some, found)).f1);
  const lower = tag(
    posts,
    keepingLength((letter) => letter.toLowerCase()),
  );
  const upper = tag(
    posts,
    keepingLength((letter) => letter.toUpperCase()),
  );
  console.log(`${file}: ${f1(posts, tag(posts))}, lower-cased ${f1(posts, lower)}, upper-cased ${f1(posts, upper)}`);
  for (const peer of peers) {
    const [pipeline, step = "1"] = peer.split(":");
    const some = posts.length < 1000 ? posts : posts.filter((_, index) => index % Number(step) === 0);
    const theirs = await once(`${basename(pipeline)}-${step}-${file.split("/")[0]}`, () => spacy(pipeline, some));
    const counts = (found: Entity[][]) => countsByPost(sharedTypes(some), sharedTypes(some, found));
    const { difference, interval } = pairedBootstrap(counts(tag(some)), counts(theirs));
    const lead = `${percent(difference)} (${interval.map(percent).join(" to ")})`;
    console.log(
      `  ${basename(pipeline)} on ${some.length} posts: ${f1(some, theirs)}; ours ${f1(some, tag(some))}; lead ${lead}`,
    );
  }
}

for (const file of ["wnut17/emerging.test.annotated", "btc/btc.test"]) {
  const posts = (await read(file)).map(withSignsJoined).map(asBundled);
  const found = file.startsWith("btc") ? sharedTypes(posts, tag(posts)) : tag(posts);
  const { f1, labels } = scoreEntities(
    posts.map(({ entities }) => entities),
    found,
  );
  console.log(
    `${file}: ${percent(f1)};`,
    Object.entries(labels)
      .map(([label, score]) => `${label} ${percent(score.f1)}`)
      .join(", "),
  );
}

/** Drops types. With `merge`, also joins neighbours, for a corpus that marks words and not where a name ends. */
function untyped(text: string, entities: Entity[], merge: boolean): Entity[] {
  const names: Entity[] = [];
  for (const { start, end } of entities) {
    const joins = merge && names.length > 0 && text.slice(names[names.length - 1].end, start).trim() === "";
    names.push(entityAt(text, { start: joins ? (names.pop() as Entity).start : start, end }, "NAME"));
  }
  return names;
}

const ICON = ["1_FB_BN_EN_CR.txt", "2_TWT_BN_EN_CR.txt", "3_WA_BN_EN_CR_CORRECTED.txt"];
const icon = await readCorpus(
  ICON.map((file) => join(DATA, "icon-ben-eng", file)),
  { tagColumn: 2 },
);
for (const [name, corpus, isName] of [
  ["icon-ben-eng", icon, /^ne\b/],
  ["hiner", await read("hiner/test.conll"), /^(?:PERSON|LOCATION|ORGANIZATION|WORK)$/],
] as const) {
  const posts = corpus.map(asBundled);
  const merge = corpus === icon;
  const gold = posts.map(({ text, entities }) =>
    untyped(
      text,
      entities.filter(({ label }) => isName.test(label)),
      merge,
    ),
  );
  const { precision, recall, f1 } = scoreEntities(
    gold,
    tag(posts).map((found, post) => untyped(posts[post].text, found, merge)),
  );
  console.log(
    `${name}, names of any type: ${percent(f1)} (precision ${percent(precision)}, recall ${percent(recall)})`,
  );
}
