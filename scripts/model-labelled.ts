// Joins the offsets in data/model-labelled back to their posts. Run alone, it prints them as JSON lines.
import { createHash } from "node:crypto";
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Document, entityAt } from "../src/core/document.ts";
import { MixtagError } from "../src/core/errors.ts";
import { readBytes } from "../src/node/io/files.ts";

const LABELS = fileURLToPath(new URL("../data/model-labelled", import.meta.url));

export type Split = "train" | "dev";

interface LabelledPost {
  hash: string;
  split: Split;
  entities: [start: number, end: number, label: string][];
}

/** Offsets hold only for the exact text, so this hash, unlike a fingerprint, forgives nothing. */
export function hashOfPost(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

async function readText(path: string): Promise<string> {
  return new TextDecoder().decode(await readBytes(path));
}

async function postsOf(origin: string, data: string): Promise<string[]> {
  if (origin !== "hiner") return (await readText(join(data, "unlabelled", `${origin}.txt`))).split("\n");
  // Only the words are kept: HiNER's own labels are under terms that the bundled model cannot take on.
  const sentences = (await readText(join(data, "hiner", "train.conll"))).split("\n\n");
  return sentences.map((sentence) => sentence.match(/^\S+/gm)?.join(" ") ?? "");
}

/** The model-labelled posts of the folder `data`. Each names the file that it came from in `fields.origin`. */
export async function modelLabelled(
  data = process.env.MIXTAG_DATA ?? "../shared/data",
  labels = LABELS,
): Promise<Record<Split, Document[]>> {
  const splits: Record<Split, Document[]> = { train: [], dev: [] };
  for (const name of (await readdir(labels)).filter((entry) => entry.endsWith(".jsonl")).sort()) {
    const file = join(labels, name);
    const origin = basename(name, ".jsonl");
    const posts = new Map((await postsOf(origin, data)).map((text) => [hashOfPost(text), text]));
    for (const [index, line] of (await readText(file)).trimEnd().split("\n").entries()) {
      const { hash, split, entities }: LabelledPost = JSON.parse(line);
      const source = { file, line: index + 1 };
      const text = posts.get(hash);
      if (text === undefined) {
        throw new MixtagError("resource", `No post of ${origin} has the hash ${hash}.`, `Check ${data}.`, source);
      }
      splits[split].push({
        text,
        entities: entities.map(([start, end, label]) => entityAt(text, { start, end }, label)),
        fields: { origin },
        source,
      });
    }
  }
  return splits;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [split, documents] of Object.entries(await modelLabelled())) {
    for (const { text, entities, fields } of documents) {
      console.log(JSON.stringify({ ...fields, split, text, entities }));
    }
  }
}
