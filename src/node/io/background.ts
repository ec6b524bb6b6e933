import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { markReader } from "../../corpus/marks.ts";
import { Reporter } from "../../corpus/problems.ts";
import { packageFile } from "./package-files.ts";
import { readText } from "./resources.ts";

/** The texts of the varied posts that ship for training. In their files, names are marked and `\n` is a line break. */
export async function readBackground(): Promise<string[]> {
  const folder = packageFile("data/model-written/posts");
  const files = await Promise.all((await readdir(folder)).sort().map((name) => readText(join(folder, name))));
  const unmarked = markReader([], true, new Reporter({}));
  return files
    .flatMap((file) => file.split(/\r?\n/).filter(Boolean))
    .map((line) => unmarked({ text: line.replaceAll("\\n", "\n") }).text);
}
