// From nothing to one post's entities: the command from start to exit, and a page with its model's download.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { BUILDS, cliOf, commandOf, medians, printTable, scaled, seconds } from "./harness.ts";
import { withPage } from "./support/page.ts";

const POST = "omg shakira en #Miami 😍";
const ARGS = ["tag", "--text", POST];

/** Node reads these certificates at every start, which slows `node -e 0` too and so flatters the ratio. */
const { NODE_EXTRA_CA_CERTS, ...plain } = process.env;
const ENVIRONMENTS = {
  ...(NODE_EXTRA_CA_CERTS && { "with `NODE_EXTRA_CA_CERTS`": process.env }),
  plain,
  // No folder can be made under a file.
  "with no cached bytecode": { ...plain, MIXTAG_CACHE: "package.json/cache" },
};

const rows = [];
for (const [environment, env] of Object.entries(ENVIRONMENTS)) {
  const timer = (args: string[]) => async () => [await seconds(() => execFileSync(process.execPath, args, { env }))];
  const timers = BUILDS.map(({ name, folder }) => [name, timer([cliOf(folder), ...ARGS])]);
  const times = await medians(scaled(15), { bare: timer(["-e", "0"]), ...Object.fromEntries(timers) });
  for (const { name, folder } of BUILDS) {
    rows.push({
      "": name,
      Environment: environment,
      Milliseconds: 1000 * times[name][0],
      "Times `node -e 0`": times[name][0] / times.bare[0],
      "Peak MB": (await commandOf(folder, ...ARGS)).megabytes,
    });
  }
}
printTable("`mixtag tag --text`, from start to exit", rows);

/** Megabits a second, and milliseconds for a round trip. */
const NETWORKS = { "On the same machine": undefined, "50 Mbit/s, 20 ms": { megabits: 50, latency: 20 } };
const SCRIPT = `import { load } from "mixtag";
window.answered = load(location.search.slice(1) || undefined).then((tagger) => {
  tagger.tag(${JSON.stringify(POST)});
  return performance.now();
});`;

await withPage(SCRIPT, {}, async (visit) => {
  const table = [];
  for (const [network, conditions] of Object.entries(NETWORKS)) {
    const timer = (query: string) => async () => [await visit<number>("window.answered", query, conditions)];
    const { bundled, small } = await medians(scaled(3), { bundled: timer(""), small: timer("?small") });
    table.push({ Network: network, "Default, ms": bundled[0], "`small`, ms": small[0], Share: small[0] / bundled[0] });
  }
  const [bundled, small] = ["bundled", "small"].map((name) =>
    (statSync(`models/${name}.mixtag`).size / 1e6).toFixed(1),
  );
  printTable(`Chromium, from opening the page to the first answer (models of ${bundled} and ${small} MB)`, table);
});
