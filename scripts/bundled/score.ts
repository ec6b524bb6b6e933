// Prints the scores of docs/model-card.md. Every system gets raw text.
// Usage: tsx scripts/bundled/score.ts [--dev] [--sets NAME,…] [--recase] SYSTEM…
// A system is a model, or `spacy:PIPELINE` (run by $PYTHON). Each later one is compared with the first.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import type { Entity } from "../../src/core/document.ts";
import { countsByPost, pairedBootstrap } from "../../src/evaluate/bootstrap.ts";
import { scoreEntities } from "../../src/evaluate/score.ts";
import { load } from "../../src/node/host/models.ts";
import { contentHash } from "../../src/node/io/content-hash.ts";
import { VARIETIES } from "../post-sources.ts";
import { asBundled } from "./conventions.ts";
import { publicLists, writtenLists } from "./lists.ts";
import { developmentSets, type Post, testSets } from "./score-sets.ts";
import { once } from "./work.ts";

const { values: flags, positionals: systems } = parseArgs({
  allowPositionals: true,
  options: { dev: { type: "boolean" }, sets: { type: "string" }, recase: { type: "boolean" } },
});
const listed = new Set(
  Object.values({ ...writtenLists(), ...publicLists() }).flatMap((names) => names.map((name) => name.toLowerCase())),
);

const percent = (ratio: number): string => (100 * ratio).toFixed(1);
const keepingLength = (text: string, recase: (letter: string) => string): string =>
  text.replace(/\p{L}/gu, (letter) => (recase(letter).length === letter.length ? recase(letter) : letter));

function spacy(pipeline: string, texts: string[]): Entity[][] {
  const script = fileURLToPath(new URL("spacy-entities.py", import.meta.url));
  const options = { input: JSON.stringify(texts), maxBuffer: 2 ** 28 };
  return JSON.parse(`${execFileSync(process.env.PYTHON ?? "python3", [script, pipeline], options)}`);
}

const taggers = new Map<string, ReturnType<typeof load>>();

/** Transformers and peers are slow, so their answers are kept. */
async function answers(system: string, texts: string[]): Promise<Entity[][]> {
  const run = async (): Promise<Entity[][]> => {
    if (!system.startsWith("spacy:") && !taggers.has(system)) taggers.set(system, load(system));
    const found = (await (await taggers.get(system))?.tagAll(texts)) ?? spacy(system.slice("spacy:".length), texts);
    return found.map((entities, post) => asBundled({ text: texts[post], entities }).entities);
  };
  if (!/^(?:spacy|hf):|accurate/.test(system)) return run();
  return once(
    `answers-${contentHash(JSON.stringify([existsSync(system) ? contentHash(readFileSync(system)) : system, texts]))}`,
    run,
  );
}

/** The held-out set by variety, on names that no list holds, and on posts without names. */
function printDetails(posts: Post[], found: Entity[][]): void {
  const scoreOf = (keep: (post: Post) => boolean) =>
    scoreEntities(
      posts.filter(keep).map(({ entities }) => entities),
      found.filter((_, post) => keep(posts[post])),
    );
  const varieties = Object.entries(VARIETIES).map(
    ([variety, origins]) => `${variety} ${percent(scoreOf(({ fields }) => origins.includes(`${fields?.origin}`)).f1)}`,
  );
  console.log(`    ${varieties.join(", ")}`);
  const isUnlisted = ({ text }: Entity): boolean => !listed.has(text.toLowerCase());
  const unlisted = scoreEntities(
    posts.map(({ entities }) => entities.filter(isUnlisted)),
    found.map((entities) => entities.filter(isUnlisted)),
  );
  const nameless = found.filter((_, post) => posts[post].entities.length === 0);
  console.log(
    `    unlisted names ${percent(unlisted.f1)} (${unlisted.gold} of them); ${nameless.flat().length} finds in ${nameless.length} posts without names`,
  );
}

for (const { name, posts, view = (entities: Entity[]) => entities } of await (flags.dev
  ? developmentSets()
  : testSets())) {
  if (flags.sets && !flags.sets.split(",").includes(name)) continue;
  const gold = posts.map((post) => view(post.entities, post));
  const run = async (system: string, recase?: (letter: string) => string): Promise<Entity[][]> => {
    const texts = posts.map(({ text }) => (recase ? keepingLength(text, recase) : text));
    return (await answers(system, texts)).map((entities, post) => view(entities, posts[post]));
  };
  console.log(`${name}: ${posts.length} posts, ${gold.flat().length} names`);
  let first: Entity[][] | undefined;
  for (const system of systems) {
    const found = await run(system);
    const { f1, precision, recall, labels } = scoreEntities(gold, found);
    const types = Object.entries(labels).map(([label, score]) => `${label} ${percent(score.f1)}`);
    console.log(`  ${system}: ${percent(f1)} (P ${percent(precision)}, R ${percent(recall)}); ${types.join(", ")}`);
    if (name === "held-out") printDetails(posts, found);
    if (first) {
      const { difference, interval } = pairedBootstrap(countsByPost(gold, first), countsByPost(gold, found));
      console.log(`    the first leads by ${percent(difference)} (${interval.map(percent).join(" to ")})`);
    } else if (flags.recase) {
      const lower = scoreEntities(gold, await run(system, (letter) => letter.toLowerCase()));
      const upper = scoreEntities(gold, await run(system, (letter) => letter.toUpperCase()));
      console.log(`    lower-cased ${percent(lower.f1)}, upper-cased ${percent(upper.f1)}`);
    }
    first ??= found;
  }
}
