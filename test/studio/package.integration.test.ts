import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { build, preview } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { load } from "../../src/node.ts";
import { useChromium } from "../support/browser.ts";
import { scratch } from "../support/cli.ts";

const visit = useChromium();
const TEXTS = [
  "omg shakira en #Miami 😍",
  "kal Virat Kohli ne Mumbai mein century maari",
  "Obama is flying to London &amp; then Paris",
  "नरेंद्र मोदी आज दिल्ली में",
  "",
];

test("the packed package, bundled by Vite, loads the bundled model and finds what Node finds", async () => {
  const file = scratch({
    "index.html": '<!doctype html><script type="module" src="./main.js"></script>',
    "main.js": 'import { load } from "mixtag";\nwindow.tagging = load();',
  });
  // Installs the tarball, with links to its declared dependencies in place of a download.
  const installed = file("node_modules/mixtag");
  mkdirSync(installed, { recursive: true });
  const packed = execFileSync("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", file()], {
    encoding: "utf8",
  });
  execFileSync("tar", ["-xzf", file(packed.trim().split("\n").at(-1)), "-C", installed, "--strip-components=1"]);
  for (const name of Object.keys(JSON.parse(readFileSync(`${installed}/package.json`, "utf8")).dependencies)) {
    mkdirSync(dirname(file(`node_modules/${name}`)), { recursive: true });
    symlinkSync(resolve("node_modules", name), file(`node_modules/${name}`));
  }
  expect(readFileSync(`${installed}/dist/studio/index.html`, "utf8")).toContain("mixtag studio");

  const config = { root: file(), configFile: false, logLevel: "warn" } as const;
  await build(config);
  const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
  onTestFinished(() => server.close());
  const page = await visit(server.resolvedUrls.local[0]);
  const found = await page.evaluate(async (texts) => (await window.tagging).tagAll(texts), TEXTS);

  expect(found.flat().length).toBeGreaterThan(0);
  expect(found).toEqual(await (await load()).tagAll(TEXTS));
});
