import { execFileSync } from "node:child_process";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

/** Starts Chromium ($CHROMIUM, or `chromium` on the path) for a test file. Gives a function that opens a page. */
export function useChromium() {
  let browser: Browser;
  beforeAll(async () => {
    const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  /** Each page has its own storage, and fails the test if its script throws. */
  return async (url, storage = {}) => {
    const localStorage = Object.entries(storage).map(([name, value]) => ({ name, value: `${value}` }));
    const context = await browser.newContext({
      storageState: { cookies: [], origins: [{ origin: new URL(url).origin, localStorage }] },
    });
    const errors = [];
    context.on("weberror", (error) => errors.push(error.error()));
    onTestFinished(async () => {
      await context.close();
      expect(errors).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(url);
    return page;
  };
}
