// The report of a sweep. This file orders its sections; features.ts and classes.ts write some, from charts.ts and
// markup.ts.

import {
  byCorpus,
  FULL,
  foldDeviation,
  groupBy,
  isRatio,
  isTrained,
  ownTest,
  type Rank,
  type Result,
  ranked,
  type Sweep,
  standings,
} from "../results.ts";
import { classSection } from "./classes.ts";
import { featureSections, ratioCharts } from "./features.ts";
import { beside, html, type Markup, points, RANK_NAMES, section, table } from "./markup.ts";

const BEST_SHOWN = 10;

const STYLE = html`<style>
:root { color-scheme: light dark; --ink: light-dark(#1c2128, #e6e9ee); --soft: light-dark(#59636e, #a3adb8);
  --rule: light-dark(#d9dee4, #39414b); }
.series0 { --hue: #2b7bc2 } .series1 { --hue: #dd7a1f } .series2 { --hue: #3d9970 }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); max-width: 1190px; margin: 2rem auto; padding: 0 1rem }
h1 { margin: 0 } h2 { font-size: 1.2rem; margin: 2.5rem 0 0; padding-top: 1rem; border-top: 1px solid var(--rule) }
p { color: var(--soft); margin: .25rem 0; max-width: 60rem }
figure { margin: 1rem 0 0; max-width: 100%; overflow-x: auto } figcaption { font-weight: 600; font-size: 14px }
.beside { display: flex; flex-wrap: wrap; gap: 0 2rem; align-items: start }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; font-weight: 400; unicode-bidi: isolate } tbody tr { border-top: 1px solid var(--rule) }
thead th { color: var(--soft); vertical-align: bottom } .text { text-align: left } .figure { text-align: right }
td.figure { white-space: nowrap } .over { border-bottom: 1px solid var(--rule); color: var(--ink) }
.heat { display: block; margin: -.2rem -.6rem; padding: .2rem .6rem; background: color-mix(in srgb, var(--hue) var(--share), transparent) }
.legend { font-size: 13px; color: var(--soft) } .legend span { margin-right: 1rem }
.legend i { display: inline-block; width: .7em; height: .7em; margin-right: .35em; background: var(--hue) }
svg { max-width: 100% } text { font-size: 11.5px; fill: var(--ink) } .grid { stroke: var(--rule) } .bar { fill: var(--hue) }
.dots { stroke: var(--hue); stroke-width: 2.5; stroke-linecap: round; opacity: .6 } .mean { stroke: var(--ink); stroke-width: 1.5 }
</style>`;

function setupTable(
  caption: string,
  [kind, nameOf]: [string, (row: Result, at: number) => string],
  rows: readonly Result[],
): Markup {
  const tested = rows.some(ownTest);
  const sets = (row: Result) => (tested ? [row.dev, ownTest(row)] : [row.dev]);
  const cells = (row: Result): (string | number)[] =>
    sets(row).flatMap((measure) => {
      const deviation = foldDeviation(measure);
      const micro = `${points(measure?.f1)}${deviation === undefined ? "" : ` ± ${points(deviation)}`}`;
      return [points(measure?.macroF1), micro, measure?.overlap ?? "–"];
    });
  const over = tested ? ["development", "test"] : ["development"];
  return table({
    caption,
    over,
    head: [kind, "recipe", "learner", "feature groups", ...over.flatMap(() => ["macro F1", "micro F1", "seen"])],
    rows: rows.map((row, at) => [nameOf(row, at), row.recipe, row.learner, row.groups.join(", "), ...cells(row)]),
    left: 4,
  });
}

const corpusColumn: [string, (row: Result) => string] = [
  "corpus",
  ({ corpus, split }) => (split === FULL ? corpus : `${corpus} (${split})`),
];

/** Each recipe and learner with all of its feature groups, and the baselines. */
function wholeSetups(rows: readonly Result[]): Result[] {
  const key = ({ corpus, split, recipe, learner }: Result): string => JSON.stringify([corpus, split, recipe, learner]);
  return groupBy(rows, key).map(([, [whole]]) => whole);
}

function learnerSection(rows: readonly Result[], rank: Rank): Markup[] {
  const groups = groupBy(wholeSetups(rows.filter((row) => row.dev && !isRatio(row))), corpusColumn[1]);
  if (groups.every(([, { length }]) => length < 2)) return [];
  const tables = groups.map(([name, setups]) =>
    setupTable(name, ["place", (_, at) => `${at + 1}`], ranked(setups, rank)),
  );
  return [section("Learner against learner", "Each with all feature groups. A baseline is only scored.", tables)];
}

function crossSection(rows: readonly Result[], rank: Rank): Markup[] {
  const tests = [...new Set(rows.flatMap((row) => Object.keys(row.tests)))];
  if (!rows.some(({ corpus, tests: own }) => Object.keys(own).some((name) => name !== corpus))) return [];
  const matrices = groupBy(wholeSetups(rows), ({ recipe, learner }) => `${recipe}, ${learner}`).map(
    ([caption, setups]) =>
      table({
        caption,
        head: ["trained on", ...tests],
        rows: setups.map((row) => [row.corpus, ...tests.map((name) => points(row.tests[name]?.[rank]))]),
      }),
  );
  const note = `${RANK_NAMES[rank]} on each test set, with all feature groups.`;
  return [section("Every training set against every test set", note, beside(matrices))];
}

function ratioSections(results: readonly Result[], rank: Rank): Markup[] {
  const rows = results.filter((row) => isTrained(row) && isRatio(row));
  return groupBy(rows, ({ corpus, recipe }) => `${corpus}, recipe ${recipe}`).map(([name, ofCorpus]) => {
    const best = groupBy(ofCorpus, ({ split }) => split).map(([, atRatio]) => ranked(atRatio, rank)[0]);
    return section(
      `Split ratios: ${name}`,
      `The training file is divided by post, and ${RANK_NAMES[rank]} and its precision and recall are measured on the part held out. ` +
        "The best setup is chosen on that same part, which flatters it.",
      ratioCharts(ofCorpus, best, rank),
      setupTable("The best setup at each ratio", ["ratio", ({ split }) => split], best),
    );
  });
}

function bestSection(trained: readonly Result[], rank: Rank): Markup[] {
  const corpora = byCorpus(trained).filter(([, { length }]) => length > 1);
  const tables = corpora.map(([corpus, rows]) =>
    setupTable(corpus, ["place", (_, at) => `${at + 1}`], ranked(rows, rank).slice(0, BEST_SHOWN)),
  );
  return tables.length > 0 ? [section("The best setups", `By development ${RANK_NAMES[rank]}.`, tables)] : [];
}

/** A sweep as one HTML page, with no script and nothing to fetch. */
export function reportPage({ rank, results, winners }: Sweep): string {
  const rows = standings(results);
  const trained = rows.filter(isTrained);
  const types = winners.map((winner) => {
    const setup = [winner.recipe, winner.learner, winner.groups.join(" + ")].filter(Boolean).join(", ");
    const rivals = trained.filter(({ corpus }) => corpus === winner.corpus);
    return classSection(winner, rivals, setup);
  });
  const sections = [
    section(
      "Winners",
      `Each is the setup with the best ${RANK_NAMES[rank]} on development data; its test score took no part in the choice. ` +
        "“Seen” counts scored posts that were also trained on, and ± is the standard deviation over folds.",
      setupTable("", corpusColumn, [...winners, ...rows.filter((row) => !isTrained(row))]),
    ),
    groupBy(trained, ({ recipe }) => recipe).map(([, ofRecipe]) => featureSections(ofRecipe, rank)),
    learnerSection(results, rank),
    crossSection(rows, rank),
    ratioSections(results, rank),
    bestSection(trained, rank),
    types,
  ];
  const corpora = byCorpus(results).map(([corpus]) => corpus);
  return `${html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>mixtag sweep: ${corpora.join(", ")}</title>${STYLE}</head>
<body><h1>mixtag sweep</h1><p>${results.length.toLocaleString("en")} results on ${corpora.join(", ")}. Scores are percentages.</p>
${sections}</body></html>`}\n`;
}
