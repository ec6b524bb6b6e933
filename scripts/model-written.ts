// Reads data/model-written: see its README.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Document } from "../src/core/document.ts";
import { markedPost } from "../src/node/io/background.ts";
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

export function writtenPosts(): Document[] {
  return filesIn("posts").flatMap((file) => linesOf(`posts/${file}`, FOLDER).map(markedPost));
}
