import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { load } from "../../src/node.ts";

export const TEXTS = [
  "omg shakira en #Miami 😍",
  "kal Virat Kohli ne Mumbai mein century maari",
  "Obama is flying to London &amp; then Paris",
  "नरेंद्र मोदी आज दिल्ली में",
  "",
];
/** What every deployment must find in `TEXTS`. */
export const EXPECTED = await (await load()).tagAll(TEXTS);
/** An expression for a program that has imported `load`. */
export const tagging = (model = "") => `load(${model}).then((tagger) => tagger.tagAll(${JSON.stringify(TEXTS)}))`;

/** A user's project outside the checkout, with only the packed package and `tools` installed. */
export function useProject(tools: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), "mixtag-"));
  const path = (name = "") => join(root, name);
  const project = {
    path,
    write(files: Record<string, string>) {
      for (const [name, contents] of Object.entries(files)) {
        mkdirSync(dirname(path(name)), { recursive: true });
        writeFileSync(path(name), contents);
      }
    },
    /** Runs a program, such as one of the tools, and gives its output. */
    run(program: string, args: string[], env = {}): string {
      const PATH = `${path("node_modules/.bin")}:${process.env.PATH}`;
      return execFileSync(program, args, { cwd: root, encoding: "utf8", env: { ...process.env, PATH, ...env } });
    },
  };
  beforeAll(() => {
    const packed = project.run("npm", ["pack", "--ignore-scripts", "--silent", process.cwd()]);
    const dependencies = { ...tools, mixtag: `file:${packed.trim().split("\n").at(-1)}` };
    // These packages move their binaries into place with a script.
    const allowScripts = { bun: true, deno: true, esbuild: true, workerd: true };
    project.write({ "package.json": JSON.stringify({ type: "module", dependencies, allowScripts }) });
    project.run("npm", ["install", "--silent", "--no-audit"]);
  }, 600_000);
  afterAll(() => rmSync(root, { recursive: true }));
  return project;
}
