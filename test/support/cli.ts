import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const CLI = resolve("dist/cli.cjs");

/** Runs the built command. */
export function mixtag(args, options = {}) {
  return spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8", maxBuffer: 2 ** 28, ...options });
}

/** A folder holding `files`, removed after the test. The result maps a name to its path there. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "mixtag-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
  return (name = "") => join(folder, name);
}
