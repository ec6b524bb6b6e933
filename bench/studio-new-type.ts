// A person adds a type in the studio and labels posts, of which one in three holds it. What is suggested after the 20th?
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { Document, Entity } from "../src/core/document.ts";
import { seededRandom, shuffle } from "../src/core/util/random.ts";
import { scoreEntities } from "../src/evaluate/score.ts";
import type { PostView, Status } from "../src/server/studio/protocol.ts";
import { dataPath, mixtag, percent, printTable, studioCaller, workPath } from "./harness.ts";

const [HOLDING, NEXT, SAMPLES] = [20, 30, 3];
const TYPES = [
  ["wnut16/train", "sportsteam"],
  ["wnut16/train", "facility"],
  ["calcs18-spa-eng/train.txt", "TIME"],
  ["calcs18-spa-eng/train.txt", "EVENT"],
];

async function sample(corpus: Document[], type: string, seed: number): Promise<string> {
  const goldOf = ({ entities = [] }: Document): Entity[] => entities.filter(({ label }) => label === type);
  const shuffled = shuffle([...corpus], seededRandom(seed));
  const [holding, others] = [true, false].map((holds) => shuffled.filter((post) => goldOf(post).length > 0 === holds));
  const posts = holding.slice(0, HOLDING + NEXT).flatMap((post, at) => [others[2 * at], others[2 * at + 1], post]);

  const path = workPath("new-type.studio");
  rmSync(path, { force: true });
  const server = await mixtag.studio(path, { port: 0 });
  const call = studioCaller(server.url);
  const form = new FormData();
  form.set("file", new File([JSON.stringify(posts.map(({ text }) => ({ text })))], "posts.json"));
  await call("import", form);
  await call("types", { base: 0, types: [...(await call<Status>("status")).types, { name: type, key: "" }] });
  for (const [at, post] of posts.slice(0, 3 * HOLDING).entries()) {
    await call("saves", {
      id: randomUUID(),
      post: at + 1,
      person: "A",
      kind: "label",
      base: null,
      entities: goldOf(post),
    });
  }
  while ((await call<Status>("status")).activity) await setTimeout(200);
  const next = await call<PostView[]>("queue", { person: "A", order: "imported", count: 3 * NEXT });
  await server.close();
  rmSync(path);
  const { precision, recall } = scoreEntities(
    next.map(({ id }) => goldOf(posts[id - 1])),
    next.map(({ suggestions }) => suggestions.filter(({ label }) => label === type)),
  );
  return `${percent(precision)} / ${percent(recall)}`;
}

const rows = [];
for (const [file, type] of TYPES) {
  const corpus = await mixtag.readCorpus(dataPath(file));
  const row: Record<string, string> = { corpus: file, type };
  for (let seed = 1; seed <= SAMPLES; seed++) row[`sample ${seed}`] = await sample(corpus, type, seed);
  rows.push(row);
}
printTable(`Precision / recall of suggestions on the next ${3 * NEXT} posts`, rows);
