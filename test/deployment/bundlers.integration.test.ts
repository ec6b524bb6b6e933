// The packed package under each bundler of docs/deploying.md, with no settings.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { build, createServer, preview } from "vite";
import { describe, expect, onTestFinished, test } from "vitest";
import { useChromium } from "../support/browser.ts";
import { scratch } from "../support/cli.ts";
import { freePort, start } from "../support/processes.ts";
import { EXPECTED, TEXTS, tagging, useProject } from "./project.ts";

const project = useProject({ esbuild: "0.28", next: "16", react: "19", "react-dom": "19" });
const visit = useChromium();

test("the package holds the studio's page, and its types pass a strict check without its internals", () => {
  expect(EXPECTED.flat().length).toBeGreaterThan(0);
  expect(readFileSync(project.path("node_modules/mixtag/dist/studio/index.html"), "utf8")).toContain("mixtag studio");
  project.write({
    "typed.ts": `import { load, tagStream } from "mixtag";
      const tagger = await load();
      tagger.tag("hola").filter((entity) => entity.score > 0.5);
      for await (const { entities } of tagStream(["hola"])) entities.filter((entity) => entity.score > 0.5);
      // @ts-expect-error: internal
      tagger.data;`,
  });
  const flags = "--strict --noEmit --module nodenext --types node --typeRoots".split(" ");
  project.run(`${process.cwd()}/node_modules/.bin/tsc`, [...flags, `${process.cwd()}/node_modules/@types`, "typed.ts"]);
});

describe.each([
  ["esm", "out.mjs"],
  ["cjs", "out.cjs"],
])("esbuild, as %s,", (format, name) => {
  /** Bundles a program into a folder that has no node_modules. */
  function bundle(program: string) {
    const file = scratch()(`dist/${name}`);
    project.write({ "program.js": program });
    project.run("esbuild", ["program.js", "--bundle", "--platform=node", `--format=${format}`, `--outfile=${file}`]);
    const run = (...args: string[]) => execFileSync(process.execPath, [file, ...args], { encoding: "utf8" });
    return { code: readFileSync(file, "utf8"), run };
  }
  const PRINT = ".then(JSON.stringify, (error) => error.message).then(console.log);";

  test("tags with a model's path, says what to do without one, and carries no server, SQLite or queue", () => {
    const { code, run } = bundle(`import { load } from "mixtag"; ${tagging("process.argv[2]")}${PRINT}`);
    expect(JSON.parse(run(project.path("node_modules/mixtag/models/bundled.mixtag")))).toEqual(EXPECTED);
    expect(run()).toContain("Ship a copy of node_modules/mixtag/models/bundled.mixtag and give `load` its path");
    expect(code.match(/node_modules\/(hono|@hono|libsql|piscina|prom-client)\/|QueueRunner/)).toBeNull();
  });

  test("builds every export, and a job that needs the package's files says so", () => {
    const { run } = bundle(`import * as mixtag from "mixtag"; mixtag[process.argv[2]]({ port: 0 })${PRINT}`);
    expect(run("serve")).toContain("--external:mixtag");
  });
});

test("Vite serves the model to a page, built and in development", async () => {
  project.write({
    "index.html": '<!doctype html><script type="module" src="./main.js"></script>',
    "main.js": `import { load } from "mixtag"; window.found = ${tagging()};`,
  });
  const address = { host: "127.0.0.1", port: 0 };
  const config = { root: project.path(), configFile: false, logLevel: "warn", preview: address, server: address };
  await build(config);
  for (const server of [await preview(config), await (await createServer(config)).listen()]) {
    onTestFinished(() => server.close());
    const page = await visit(server.resolvedUrls.local[0]);
    expect(await page.evaluate(() => window.found)).toEqual(EXPECTED);
  }
});

test("Next.js tags in a route handler and in a client component", { timeout: 600_000 }, async () => {
  project.write({
    "app/layout.js": "export default ({ children }) => <html><body>{children}</body></html>;",
    "app/tag/route.js": `import { load } from "mixtag";
      export const POST = async (request) => Response.json(await (await load()).tagAll(await request.json()));`,
    "app/page.js": `"use client";
      import { load } from "mixtag";
      import { useEffect, useState } from "react";
      export default function Page() {
        const [found, setFound] = useState();
        useEffect(() => void ${tagging()}.then(setFound), []);
        return found && <output>{JSON.stringify(found)}</output>;
      }`,
  });
  const env = { NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: "production" };
  project.run("next", ["build"], env);
  // The list from which a standalone or serverless deployment is assembled.
  expect(readFileSync(project.path(".next/server/app/tag/route.js.nft.json"), "utf8")).toContain("bundled.mixtag");

  const port = await freePort();
  const args = ["start", project.path(), "--hostname", "127.0.0.1", "--port", `${port}`];
  await start(project.path("node_modules/.bin/next"), args, env).printed(/Ready/);
  const response = await fetch(`http://127.0.0.1:${port}/tag`, { method: "POST", body: JSON.stringify(TEXTS) });
  expect(await response.json()).toEqual(EXPECTED);
  const page = await visit(`http://127.0.0.1:${port}/`);
  expect(JSON.parse(await page.locator("output").textContent())).toEqual(EXPECTED);
});
