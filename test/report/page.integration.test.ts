import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { report } from "../../src/node.ts";
import { post } from "../corpus/support.ts";
import { useChromium } from "../support/browser.ts";
import { scratch } from "../support/cli.ts";

const open = useChromium();
const MARKUP = "</script><!--<img src=x onerror=document.title=1>";

async function pageOf(posts, options?) {
  const output = scratch()("report.html");
  await report(posts, { tagged: true, output, ...options });
  return open(pathToFileURL(output).href);
}

test("the page ranks, charts and maps the names, fetches nothing, and shows users' text as text", async () => {
  const posts = Array.from({ length: 100 }, (_, at) => ({
    ...post(at < 85 ? `${at} in [Calgary](LOCATION)` : `${at} [${MARKUP}](LOCATION)`),
    fields: { date: 1.7e9 + 7200 * at, app: MARKUP },
  }));
  for (const { entities } of posts.slice(85)) entities[0].link = { id: "own", name: MARKUP, lat: 49, lon: -118 };
  const page = await pageOf(posts, { by: ["app"], title: MARKUP });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.reload();

  await page.locator(".map .label", { hasText: MARKUP }).waitFor();
  await page.getByLabel("Timeline").locator("g[aria-label=line]").first().waitFor();
  expect(await page.locator(".ranking bdi").allTextContents()).toEqual(["Calgary", MARKUP]);
  await page.getByLabel("Rising").getByRole("button").click();
  await page.locator(".details h2", { hasText: MARKUP }).waitFor();
  expect(await page.locator(".posts mark").allTextContents()).toEqual(Array(15).fill(MARKUP));
  await page.getByLabel("Find a name").fill("calg");
  await expect.poll(() => page.locator(".ranking li").count()).toBe(1);
  expect([await page.title(), await page.locator("img").count()]).toEqual([MARKUP, 0]);
  expect(requests).toEqual([page.url()]);
});

test("posts with no names or dates make a page that says so", async () => {
  const page = await pageOf([post("nothing here")]);
  expect(await page.getByLabel("Names").textContent()).toContain("No name was found.");
});
