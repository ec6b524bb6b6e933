// Keeps each step's result in a folder, so that a killed build resumes. Delete a file to redo its step.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { decodeModel, encodeModel } from "../../src/core/model/file.ts";
import type { ModelData } from "../../src/core/model/model.ts";
import { readBytes } from "../../src/node/io/files.ts";
import { writeAtomically } from "../../src/node/io/streams.ts";

export const WORK = process.env.MIXTAG_WORK ?? ".cache/bundled";
/** The files that fine-tune.py reads and writes. */
export const TEACHER = join(WORK, "teacher");

/** A result is JSON with typed arrays, which is what a model file holds. */
export async function once<Result>(step: string, make: () => Result | Promise<Result>): Promise<Result> {
  const file = join(WORK, step);
  if (existsSync(file)) return (await decodeModel(await readBytes(file), { file })) as Result;
  const result = await make();
  await writeAtomically(file, await encodeModel(result as ModelData));
  console.error(`${step} is done`);
  return result;
}

export function required(variable: string, meaning: string): string {
  const value = process.env[variable];
  if (value) return value;
  throw new Error(`Set ${variable} to ${meaning}; see docs/model-card.md.`);
}
