// A page that uses the built package, bundled by Vite and served to Chromium.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build, preview } from "vite";
import { launchChromium } from "../../test/support/chromium.ts";
import { workPath } from "../harness.ts";

export interface Network {
  megabits: number;
  /** Milliseconds. */
  latency: number;
}

/** Opens the page as a first-time visitor, with nothing cached, and gives the value of `expression` there. */
export type Visit = <Value>(expression: string, query?: string, network?: Network) => Promise<Value>;

/** `files` are served beside the page, each under its key. */
export async function withPage<Result>(
  script: string,
  files: Record<string, string>,
  use: (visit: Visit) => Promise<Result>,
): Promise<Result> {
  const root = workPath("page");
  mkdirSync(root, { recursive: true });
  writeFileSync(join(root, "page.js"), script);
  writeFileSync(join(root, "index.html"), '<!doctype html><script type="module" src="./page.js"></script>');
  const alias = { mixtag: resolve("dist/index.js") };
  const config = { root, configFile: false, logLevel: "error", resolve: { alias } } as const;
  await build(config);
  for (const [name, path] of Object.entries(files)) copyFileSync(path, join(root, "dist", name));
  const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
  const browser = await launchChromium();
  try {
    return await use(async (expression, query = "", network) => {
      const page = await browser.newPage();
      if (network) {
        const session = await page.context().newCDPSession(page);
        const bytes = (network.megabits * 1e6) / 8;
        const limits = { latency: network.latency, downloadThroughput: bytes, uploadThroughput: bytes };
        await session.send("Network.emulateNetworkConditions", { offline: false, ...limits });
      }
      await page.goto(`${server.resolvedUrls?.local[0]}${query}`);
      return page.evaluate<never>(expression).finally(() => page.close());
    });
  } finally {
    await browser.close();
    await server.close();
  }
}
