import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const PYTHON = process.env.PYTHON ?? "python3";
export const CLI = resolve("dist/cli.js");

/** A path in the data folder (see docs/benchmarks.md). */
export function dataPath(path = ""): string {
  return resolve(process.env.MIXTAG_DATA ?? "../shared/data", path);
}

/** A path for a benchmark's own files. */
export function workPath(name: string): string {
  mkdirSync(".cache/bench", { recursive: true });
  return resolve(".cache/bench", name);
}

export function unlabelledPosts(name: string, count = Number.POSITIVE_INFINITY): string[] {
  return readFileSync(dataPath(`unlabelled/${name}.txt`), "utf8")
    .trimEnd()
    .split("\n")
    .slice(0, count);
}

/** Wall-clock seconds. */
export async function seconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Runs a script of bench/peers/ on one thread and parses the JSON that it prints. */
export function peer<Result>(script: string, ...args: string[]): Result {
  const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  return JSON.parse(
    execFileSync(PYTHON, [join("bench/peers", script), ...args], { encoding: "utf8", env, maxBuffer: 2 ** 30 }),
  );
}

/** Prints rows as a Markdown table, numbers to three significant digits. */
export function printTable(title: string, rows: Record<string, string | number>[]): void {
  const cell = (value: string | number): string =>
    typeof value === "number" ? value.toLocaleString("en", { maximumSignificantDigits: 3 }) : value;
  const columns = Object.keys(rows[0]);
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((name) => cell(row[name] ?? "")))];
  console.log(`\n### ${title}\n\n${lines.map((line) => `| ${line.join(" | ")} |`).join("\n")}`);
}
