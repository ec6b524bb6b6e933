// Reads data/model-written: see its README.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Document, type Entity, entityAt } from "../src/core/document.ts";
import { linesOf } from "./post-sources.ts";

const FOLDER = fileURLToPath(new URL("../data/model-written", import.meta.url));

export const LABELS = ["LOCATION", "ORGANIZATION", "PERSON", "PRODUCT", "WORK"];

export interface WrittenName {
  label: string;
  topic: string;
  /** Its line in the topic's file, from 0. The best known come first. */
  rank: number;
  /** The usual name, then its nicknames and other spellings. */
  spellings: string[];
}

const filesIn = (folder: string): string[] => readdirSync(join(FOLDER, folder)).sort();

export function writtenNames(): WrittenName[] {
  return LABELS.flatMap((label) =>
    filesIn(`names/${label}`).flatMap((file) =>
      linesOf(`names/${label}/${file}`, FOLDER).map((line, rank) => ({
        label,
        topic: file.replace(/\.txt$/, ""),
        rank,
        spellings: line.split("|"),
      })),
    ),
  );
}

/** A post from a line such as `see [Lisbon](LOCATION)`, in which `\n` stands for a line break. */
export function markedPost(line: string): Document & { entities: Entity[] } {
  const entities: Entity[] = [];
  let text = "";
  // Splitting leaves plain text, a name and its label, in turn.
  const parts = line.replaceAll("\\n", "\n").split(/\[([^[\]]+)\]\(([A-Z]+)\)/);
  for (let at = 0; at < parts.length; at += 3) {
    const start = text.length + parts[at].length;
    text += parts[at] + (parts[at + 1] ?? "");
    if (parts[at + 1]) entities.push(entityAt(text, { start, end: text.length }, parts[at + 2]));
  }
  return { text, entities };
}

export function writtenPosts(): Document[] {
  return filesIn("posts").flatMap((file) => linesOf(`posts/${file}`, FOLDER).map(markedPost));
}
