import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Document } from "../../core/document.ts";
import { markReader } from "../../corpus/marks.ts";
import { Reporter } from "../../corpus/problems.ts";
import { packageFile } from "./package-files.ts";
import { readText } from "./resources.ts";

const readMarks = markReader([], true, new Reporter({}));

/** A post from a line such as `see [Lisbon](LOCATION)`, in which `\n` stands for a line break. */
export function markedPost(line: string): Document {
  return readMarks({ text: line.replaceAll("\\n", "\n") });
}

/** The texts of the varied posts that ship for training. */
export async function readBackground(): Promise<string[]> {
  const folder = packageFile("data/model-written/posts");
  const files = await Promise.all((await readdir(folder)).sort().map((name) => readText(join(folder, name))));
  return files.flatMap((file) => file.split(/\r?\n/).filter(Boolean)).map((line) => markedPost(line).text);
}
