// How far hub classifiers agree with the transformers pipeline. Python needs torch, transformers and onnx.
import { readdirSync, writeFileSync } from "node:fs";
import type { Entity } from "../src/core/document.ts";
import { scoreEntities } from "../src/evaluate/score.ts";
import { dataPath, mixtag, peer, percent, printTable, unlabelledPosts, workPath } from "./harness.ts";

const POSTS_PER_FILE = 20;

const written = readdirSync(dataPath("unlabelled"))
  .filter((file) => file.endsWith(".txt"))
  .flatMap((file) =>
    unlabelledPosts(file.slice(0, -4))
      .filter(({ length }) => length < 400)
      .slice(0, POSTS_PER_FILE),
  );
// Without WordPiece the pipeline tells words only by spaces, so here it sees the words that mixtag sees.
const spaced = written.map((text) => (text.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*|[!-~]/gu) ?? []).join(" "));
const posts = [...written, ...spaced];

writeFileSync(workPath("pipeline-posts.json"), JSON.stringify(posts));
const answers = peer<Record<string, Entity[][]>>(
  "transformers_pipeline.py",
  workPath("pipeline-posts.json"),
  workPath("classifiers"),
);

/** SentencePiece's offsets take in the space before a word. */
const trimmed = (entity: Entity, text: string): Entity =>
  text[entity.start] === " " ? { ...entity, start: entity.start + 1 } : entity;

const rows = [];
for (const [model, theirs] of Object.entries(answers)) {
  const expected = theirs.map((entities, post) => entities.map((entity) => trimmed(entity, posts[post])));
  const found = await (await mixtag.load(model)).tagAll(posts);
  const agreement = (from: number, to?: number): string =>
    percent(scoreEntities(expected.slice(from, to), found.slice(from, to)).f1);
  rows.push({
    model: model.replace(workPath("classifiers"), "random"),
    entities: `${expected.slice(0, written.length).flat().length}`,
    "as written": agreement(0, written.length),
    "marks spaced out": agreement(written.length),
  });
}
printTable(`F1 against the pipeline's entities, on ${written.length} posts`, rows);
