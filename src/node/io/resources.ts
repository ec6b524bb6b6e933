import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { isAbsolute, join, resolve } from "node:path";
import { MixtagError } from "../../core/errors.ts";
import type { Control } from "../../core/options.ts";
import { decodeText } from "../../corpus/decode.ts";
import type { Resources } from "../../models/training/job.ts";
import { remedyForMissing } from "./catalogue.ts";
import { readCorpus } from "./corpus.ts";
import { fileError } from "./files.ts";
import { packageFile } from "./package-files.ts";
import { openSource } from "./streams.ts";

const PACKAGED = "mixtag:";

/** A whole text file, gzipped or not, in any encoding that corpora may have. */
export async function readText(path: string): Promise<string> {
  let text = "";
  for await (const piece of decodeText(openSource(path).chunks)) text += piece;
  return text;
}

/** A recipe's paths lie under `--resources`, unless they start with `./` (beside the recipe) or `mixtag:` (in the package). */
export const isUnderResources = (path: string): boolean =>
  !(path.startsWith(PACKAGED) || isAbsolute(path) || /^\.\.?\//.test(path));

export function openResources(
  folder: string | undefined,
  recipeFolder: string,
  control: Control,
): Omit<Resources, "model"> {
  const { signal } = control;
  function locate(path: string): string {
    if (path.startsWith(PACKAGED)) return join(packageFile("recipes"), path.slice(PACKAGED.length));
    if (!isUnderResources(path)) return resolve(recipeFolder, path);
    if (folder !== undefined && existsSync(join(folder, path))) return join(folder, path);
    const cause =
      folder === undefined
        ? "The recipe needs this file, and --resources names no folder."
        : `The recipe needs this file, and ${folder} lacks it.`;
    throw new MixtagError("resource", cause, remedyForMissing(path, folder ?? "data"), { file: path });
  }
  return {
    has: (path) =>
      isUnderResources(path) ? folder !== undefined && existsSync(join(folder, path)) : existsSync(locate(path)),
    locate,
    text: (path) => readText(locate(path)),
    async list(path) {
      const entries = await readdir(locate(path), { withFileTypes: true }).catch((error) =>
        Promise.reject(fileError(error, path)),
      );
      const names = entries.filter(
        (entry) => !entry.isDirectory() && !/^(?:\.|LICENSE|README)|\.conf$/.test(entry.name),
      );
      return names.map(({ name }) => `${path}/${name}`).sort();
    },
    vectors: async (path, selection) => (await import("./vectors.ts")).readVectors(path, { ...selection, ...control }),
    corpus: (paths, options) => readCorpus(paths.map(locate), { ...options, signal }),
  };
}
