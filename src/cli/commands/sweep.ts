import { join } from "node:path";
import type { Command } from "commander";
import { readOptions } from "../../corpus/options.ts";
import { RANK_NAMES } from "../../experiment/report/markup.ts";
import { byCorpus, isTrained, ownTest, ranked, type Sweep, standings } from "../../experiment/results.ts";
import { sweepOptions } from "../../node/api/sweep/options.ts";
import { SWEEP_FILES, type SweepOptions, sweep } from "../../node/api/sweep/sweep.ts";
import { runnerOptions } from "../../node/parallel/options.ts";
import { addFlags, gather } from "../flags.ts";
import { percent, textTable } from "../table.ts";
import { say, terminalControl } from "../terminal.ts";

const SHOWN = 5;

/** The best few setups of each corpus, and the baselines. */
function summary({ results, rank }: Sweep): string {
  const rows = byCorpus(standings(results)).flatMap(([, setups]) => [
    ...ranked(setups.filter(isTrained), rank).slice(0, SHOWN),
    ...setups.filter((row) => !isTrained(row)),
  ]);
  const cells = rows.map((row) => {
    const scores = [row.dev, ownTest(row)].flatMap((set) => (set ? [set.macroF1, set.f1].map(percent) : ["", ""]));
    return [row.corpus, row.split, row.recipe, row.learner, row.groups.join(","), ...scores];
  });
  const head = ["corpus", "split", "recipe", "learner", "groups", "dev macro", "dev micro", "test macro", "test micro"];
  return `${textTable(head, cells, 5)}\nEach corpus's winner comes first, by ${RANK_NAMES[rank]} on development data.`;
}

export function define(command: Command): void {
  command
    .argument("<files...>", "the training file of each corpus")
    .option("--dev <file>", "a development file; repeat it for each corpus", gather)
    .option("--test <file>", "a test file; repeat it for each corpus", gather)
    .option("-o, --output <folder>", "where the journal and the report go", "sweep")
    .option("--json", "print every result as JSON");
  addFlags(command, sweepOptions, runnerOptions, readOptions).action(
    async (files: string[], { json, ...options }: SweepOptions & { json?: boolean; output: string }) => {
      const done = await sweep(files, { ...options, ...terminalControl() });
      console.log(json ? JSON.stringify(done) : summary(done));
      const written = [SWEEP_FILES.csv, SWEEP_FILES.page].map((name) => join(options.output, name));
      say(`Wrote ${done.results.length} results to ${written.join(" and ")}.`);
    },
  );
}
