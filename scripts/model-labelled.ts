// Joins the offsets in data/model-labelled back to their posts. Run alone, it prints them as JSON lines.
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { type Document, entityAt } from "../src/core/document.ts";
import { DATA, linesOf, postsOf } from "./post-sources.ts";

const LABELS = fileURLToPath(new URL("../data/model-labelled", import.meta.url));

export type Split = "train" | "dev" | "test";

interface LabelledPost {
  hash: string;
  split: Split;
  entities: [start: number, end: number, label: string][];
}

/** Offsets hold only for the exact text, so this hash, unlike a fingerprint, forgives nothing. */
export function hashOfPost(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

/**
 * The labelled posts that the folder `data` holds; the others are counted and skipped. Each names the file that it came
 * from in `fields.origin`.
 */
export function modelLabelled(data = DATA, labels = LABELS): Record<Split, Document[]> {
  const splits: Record<Split, Document[]> = { train: [], dev: [], test: [] };
  for (const name of readdirSync(labels)
    .filter((entry) => entry.endsWith(".jsonl"))
    .sort()) {
    const origin = basename(name, ".jsonl");
    const posts = new Map(postsOf(origin, data).map((text) => [hashOfPost(text), text]));
    let missing = 0;
    for (const line of linesOf(name, labels)) {
      const { hash, split, entities }: LabelledPost = JSON.parse(line);
      const text = posts.get(hash);
      if (text === undefined) {
        missing++;
        continue;
      }
      const spans = entities.map(([start, end, label]) => entityAt(text, { start, end }, label));
      splits[split].push({ text, entities: spans, fields: { origin } });
    }
    if (missing > 0) console.error(`${missing} labelled posts of ${origin} are not in ${data}, and are left out.`);
  }
  return splits;
}

/** The development and test sets that were drawn at random from every variety. */
export function heldOut(data = DATA): Record<Split, Document[]> {
  return modelLabelled(data, `${LABELS}/held-out`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [split, documents] of Object.entries(process.argv.includes("--held-out") ? heldOut() : modelLabelled())) {
    for (const { text, entities, fields } of documents) {
      console.log(JSON.stringify({ ...fields, split, text, entities }));
    }
  }
}
