// Linking: places against IDRISI-D, identity against NEEL 2016, and what it costs.
//   tsx bench/link.ts [--model M] [--training] [--development] [--errors] [places] [identity] [speed]
// --training scores the sets that the linker was tuned on, and only those can have their --errors listed.
// --development scores NEEL's development set, which shares many names with its test set and so is not for tuning.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import type { Entity, Link, Span } from "../src/core/document.ts";
import { indexer } from "../src/corpus/units.ts";
import type { Point } from "../src/link/geography.ts";
import { nameKey } from "../src/link/key.ts";
import { batchesOf, command, dataPath, median, mixtag, percent, printTable, unlabelledPosts } from "./harness.ts";

const { values: flags, positionals: parts } = parseArgs({
  options: {
    model: { type: "string" },
    training: { type: "boolean" },
    development: { type: "boolean" },
    errors: { type: "boolean" },
  },
  allowPositionals: true,
});
if (flags.errors && !flags.training) throw new Error("A test set's errors are not to be read. Add --training.");

const tagger = await mixtag.load(flags.model);
const linker = await tagger.linker();
const linesOf = (path: string): string[] => readFileSync(dataPath(path), "utf8").trimEnd().split(/\r?\n/);

/** The entity that shares most characters with a gold span. */
function entityOver(entities: Entity[], { start, end }: Span): Entity | undefined {
  const shared = (entity: Span): number => Math.min(end, entity.end) - Math.max(start, entity.start);
  return entities.filter((entity) => shared(entity) > 0).sort((a, b) => shared(b) - shared(a))[0];
}

function countsOf(items: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

function printErrors(errors: string[]): void {
  const commonest = [...countsOf(errors)].sort((a, b) => b[1] - a[1]);
  if (flags.errors) console.log(commonest.map(([error, count]) => `${count}\t${error}`).join("\n"));
}

interface GoldPlace extends Span {
  text: string;
  type: string;
  lat: string;
  lon: string;
  display_name: string;
  country_code: string;
}

/** Some offsets of the corpus are off: such a name is taken where it stands nearest. */
function spanOf(text: string, { text: name, start }: GoldPlace): Span {
  const starts = [text.indexOf(name, start), text.lastIndexOf(name, start)].filter((at) => at >= 0);
  const [found = start] = starts.sort((a, b) => Math.abs(a - start) - Math.abs(b - start));
  return { start: found, end: found + name.length };
}

/** Within 161 km, or the very country or region. A town in the right country is not enough. */
function isRight(link: Link, gold: GoldPlace): boolean {
  if (mixtag.kilometresBetween(link as Point, { lat: Number(gold.lat), lon: Number(gold.lon) }) <= 161) return true;
  if (link.region || link.country?.toLowerCase() !== gold.country_code) return false;
  const [name, ...outer] = gold.display_name.split(", ");
  const isCountry = linker.byId(link.country as string)?.id === link.id;
  return isCountry ? outer.length === 0 : nameKey(name) === nameKey(link.name);
}

async function places(): Promise<void> {
  const set = flags.training ? "en-train" : "en-dev";
  const posts: { text: string; mentions: GoldPlace[] }[] = linesOf(`idrisi-d/${set}.jsonl`).map((line) =>
    JSON.parse(line),
  );
  const texts = posts.map(({ text }) => text);
  const errors: string[] = [];
  function score(system: string, found: Entity[][], exact = false): Record<string, string> {
    let [all, linked, right] = [0, 0, 0];
    errors.length = 0;
    for (const [index, { text, mentions }] of posts.entries()) {
      for (const gold of mentions) {
        all++;
        const span = spanOf(text, gold);
        const entity = entityOver(found[index], span);
        const counts = !exact || (entity?.start === span.start && entity.end === span.end);
        const link = counts && entity?.link?.lat !== undefined ? entity.link : undefined;
        if (link) linked++;
        if (link && isRight(link, gold)) right++;
        else {
          const ours = link ? `WRONG ${link.name}, ${link.region}, ${link.country}` : (entity?.label ?? "missed");
          errors.push(`${gold.text} (${gold.display_name.slice(-30)})\t${entity?.text ?? ""}\t${ours}`);
        }
      }
    }
    return { system, "right, of all": percent(right / all), "of those linked": percent(right / linked) };
  }
  const likeliest = (await tagger.tagAll(texts)).map((entities) =>
    entities.map((entity) => {
      const [best] = entity.label === "LOCATION" ? linker.candidates(entity.text, entity.label) : [];
      return { ...entity, link: best?.link };
    }),
  );
  const found = await tagger.tagAll(texts, { link: true });
  printTable(`IDRISI-D ${set}: ${posts.flatMap(({ mentions }) => mentions).length} places, from raw text`, [
    score("the model's places, each given its likeliest namesake", likeliest),
    score("--link, counting only exact spans", found, true),
    score("--link", found),
  ]);
  printErrors(errors);
}

interface GoldMention extends Entity {
  gold: string;
}

/** NEEL's events and things have none of our labels. */
const NEEL_LABELS: Record<string, string | undefined> = {
  Person: "PERSON",
  Character: "PERSON",
  Location: "LOCATION",
  Organization: "ORGANIZATION",
  Product: "PRODUCT",
};

function neelPosts(set: string): { text: string; mentions: GoldMention[] }[] {
  const posts = new Map<string, { text: string; mentions: GoldMention[] }>();
  for (const line of linesOf(`neel2016/NEEL2016-${set}.tsv`)) {
    const [, id, text] = /^\|(\d+)\|,\|(.*)\|$/s.exec(line) ?? [];
    if (id) posts.set(id, { text, mentions: [] });
  }
  for (const line of linesOf(`neel2016/NEEL2016-${set}_neel.gs`)) {
    const [id, from, to, gold, , type] = line.split("\t");
    const post = posts.get(id);
    const [start, end] = [from, to].map(Number).map(indexer(post?.text ?? "", "codepoint"));
    if (!post || start === undefined || end === undefined) continue;
    post.mentions.push({ text: post.text.slice(start, end), label: NEEL_LABELS[type] ?? type, start, end, gold });
  }
  for (const { mentions } of posts.values()) mentions.sort((a, b) => a.start - b.start);
  return [...posts.values()].filter(({ mentions }) => mentions.length > 0);
}

async function identity(): Promise<void> {
  const set = flags.training ? "training" : flags.development ? "dev" : "test";
  const posts = neelPosts(set);
  const mentions = posts.flatMap((post) => post.mentions);
  const golds = mentions.map(({ gold }) => gold);
  /** For each mention, the others with its key. Their sum counts each pair twice. */
  function partners(keys: string[]): number[] {
    const counts = countsOf(keys);
    return keys.map((key) => (counts.get(key) as number) - 1);
  }
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  /** A name that n mentions have makes n² pairs, so one can decide the pairwise figures. B-cubed counts each mention once. */
  function score(system: string, ids: (string | undefined)[]): Record<string, string> {
    const given = ids.map((id, index) => id ?? `${index}`);
    const [right, ours, theirs] = [given.map((id, index) => `${id} ${golds[index]}`), given, golds].map(partners);
    const cubed = (all: number[]): number => sum(right.map((count, at) => (count + 1) / (all[at] + 1))) / all.length;
    const largest = given[ours.indexOf(Math.max(...ours))];
    const elsewhere = (counts: number[]): number => sum(counts.filter((_, at) => given[at] !== largest));
    return {
      system,
      precision: percent(sum(right) / sum(ours)),
      recall: percent(sum(right) / sum(theirs)),
      "pairs in the largest id": percent(1 - elsewhere(ours) / sum(ours)),
      "precision without it": percent(elsewhere(right) / elsewhere(ours)),
      "B³ precision": percent(cubed(ours)),
      "B³ recall": percent(cubed(theirs)),
    };
  }
  const idsIn = (found: Entity[][]): (string | undefined)[] =>
    posts.flatMap((post, index) =>
      post.mentions.map(
        (gold) => found[index].find(({ start, end }) => start === gold.start && end === gold.end)?.link?.id,
      ),
    );
  const spellings = mentions.map(({ text }) => `spelt ${text.toLowerCase()}`);
  // The best that a linker could do if it gave each spelling one id.
  const uses = partners(spellings.map((spelling, at) => `${spelling} ${golds[at]}`));
  const byUse = [...golds.keys()].sort((a, b) => uses[a] - uses[b]);
  const goldOf = new Map(byUse.map((at) => [spellings[at], golds[at]]));
  const commonestGold = spellings.map((spelling) => goldOf.get(spelling));
  const given = idsIn(
    posts.map(({ text, mentions: spans }) => linker.link({ text, tokens: mixtag.tokenize(text) }, spans)),
  );
  const texts = posts.map(({ text }) => text);
  const raw = idsIn(await tagger.tagAll(texts, { link: true, handles: true }));
  const orSpelling = given.map((id, index) => id ?? spellings[index]);
  printTable(`NEEL 2016 ${set}: pairs among ${mentions.length} mentions`, [
    score("the same spelling, in any case", spellings),
    score("the same spelling, given its commonest gold link", commonestGold),
    score("the same id, given the gold spans and types", given),
    score("the same id or, where there is none, spelling", orSpelling),
    score("the same id, from raw text with --handles", raw),
  ]);
  printErrors(mentions.map(({ text, label, gold }, at) => `${gold.split("/").pop()}\t${text}\t${label}\t${given[at]}`));
}

/**
 * CPU time, in turns of a few posts, so that other work on the machine disturbs both alike. The code is compiled on
 * other posts first, but the timed taggers are new, and their caches empty.
 */
async function speed(): Promise<void> {
  await tagger.tagAll(unlabelledPosts("multi-crisislex", 8000), { link: true });
  const rows = [];
  for (const name of ["en-crisislex", "en-semeval"]) {
    const posts = unlabelledPosts(name, 50_000);
    const taggers = [await mixtag.load(flags.model), await mixtag.load(flags.model)];
    const microseconds = [0, 0];
    for (const batch of batchesOf(posts, 1000)) {
      for (const [at, fresh] of taggers.entries()) {
        const before = process.cpuUsage();
        await fresh.tagAll(batch, { link: at === 1 });
        const { user, system } = process.cpuUsage(before);
        microseconds[at] += user + system;
      }
    }
    const [plain, linking] = microseconds.map((time) => (1e6 * posts.length) / time);
    rows.push({ posts: name, "a CPU second": plain, "with --link": linking, "%": percent(linking / plain) });
  }
  printTable("Speed on one thread", rows);

  const tag = ["tag", "--text", "floods in Calgary, Alberta", ...(flags.model ? ["--model", flags.model] : [])];
  const runs = Array.from({ length: 5 }, () => [command(...tag), command(...tag, "--link")]);
  printTable(
    "One post, from start to exit: the fastest of 5 runs",
    ["mixtag tag", "mixtag tag --link"].map((name, at) => ({
      command: name,
      ms: 1000 * Math.min(...runs.map((run) => run[at].seconds)),
      "CPU ms": 1000 * Math.min(...runs.map((run) => run[at].cpuSeconds)),
      MB: median(runs.map((run) => run[at].megabytes)),
    })),
  );
}

for (const part of [places, identity, speed]) if (parts.length === 0 || parts.includes(part.name)) await part();
