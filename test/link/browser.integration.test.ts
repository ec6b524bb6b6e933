import { resolve } from "node:path";
import { build, preview } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { load } from "../../src/node.ts";
import { useChromium } from "../support/browser.ts";
import { scratch } from "../support/cli.ts";

const visit = useChromium();

test("a page built by Vite gives the links that Node gives", async () => {
  const text = "Obama flew to London, Ontario #abflood";
  const root = scratch({
    "index.html": '<!doctype html><script type="module" src="./main.js"></script>',
    "main.js": `import { load } from ${JSON.stringify(resolve("dist/index.js"))};
      window.found = load().then(async (tagger) => {
        await tagger.linker();
        return tagger.tag(${JSON.stringify(text)}, { link: true });
      });`,
  })();
  const config = { root, configFile: false, logLevel: "warn", preview: { host: "127.0.0.1", port: 0 } };
  await build(config);
  const server = await preview(config);
  onTestFinished(() => server.close());
  const page = await visit(server.resolvedUrls.local[0]);
  const found = await page.evaluate(() => window.found);
  expect(found).toEqual((await load()).tag(text, { link: true }));
  expect(found.at(-1).link.name).toBe("Alberta");
});
