import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "./chromium.ts";

/** Starts Chromium for a test file. Gives a function that opens a page. */
export function useChromium() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** Each page has its own storage, and fails the test if its script throws. */
  return async (url, storage = {}, settings = {}) => {
    const localStorage = Object.entries(storage).map(([name, value]) => ({ name, value: `${value}` }));
    const origins = localStorage.length > 0 ? [{ origin: new URL(url).origin, localStorage }] : [];
    const context = await browser.newContext({
      ...settings,
      storageState: { cookies: [], origins },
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
