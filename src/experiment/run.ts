// The one loop behind every experiment: each split of each corpus (splits.ts), with each setup of each recipe
// (setups.ts). A split has one round, or one for each fold. A trial (trial.ts) trains one setup on one round and gives
// tallies, which are counts of right and wrong entities. results.ts pools and ranks them, and report/ draws them.

import type { Control } from "../core/options.ts";
import { mapInOrder } from "../core/util/in-order.ts";
import { groupBy, measureOf, type Result, type Tally } from "./results.ts";
import type { Setup } from "./setups.ts";
import type { Round, Split } from "./splits.ts";

/** A recipe or a ready-made model, as an experiment sees it. */
export interface Method<Trial> {
  recipe: string;
  setups: Setup[];
  /** Does once what all the setups of a round share, and gives the way to describe each one's trial. */
  prepare(round: Round, split: Split): Promise<(setup: Setup) => Trial>;
}

/** Where trials are run. Each gives one tally for each of its round's scored sets. */
export interface TrialRunner<Trial> {
  /** How many trials to keep in flight. */
  readonly window: number;
  /** The outcome, if an earlier run finished this trial. */
  recall(trial: Trial): Tally[] | undefined;
  run(trial: Trial): Promise<Tally[]>;
}

/** The tallies of one result, a list for each round. */
interface Pending extends Setup {
  split: Split;
  recipe: string;
  rounds: Tally[][];
}

function resultOf({ split, recipe, learner, groups, rounds }: Pending): Result {
  const sets = split.rounds[0].scored.map(({ test }, set) => ({
    test,
    measure: measureOf(rounds.map((tallies) => tallies[set])),
  }));
  const dev = sets.find(({ test }) => test === undefined)?.measure;
  const tests = Object.fromEntries(sets.flatMap(({ test, measure }) => (test === undefined ? [] : [[test, measure]])));
  return { corpus: split.corpus, split: split.name, recipe, learner, groups, dev, tests };
}

function warnOfOverlap(results: readonly Result[], warn: (message: string) => void): void {
  for (const [, [{ corpus, split, recipe, dev, tests }]] of groupBy(results, (row) =>
    JSON.stringify([row.corpus, row.split, row.recipe]),
  )) {
    const sets = [
      ["held-out", dev] as const,
      ...Object.entries(tests).map(([name, test]) => [`${name} test`, test] as const),
    ];
    const counts = sets.flatMap(([name, measure]) => (measure?.overlap ? [`${measure.overlap} ${name} posts`] : []));
    if (counts.length > 0) warn(`${corpus} (${split}): ${recipe} was trained on ${counts.join(" and ")}.`);
  }
}

export async function runExperiment<Trial>(
  splits: readonly Split[],
  methods: readonly Method<Trial>[],
  runner: TrialRunner<Trial>,
  { signal, onProgress, onWarning }: Control = {},
): Promise<Result[]> {
  const pending: Pending[] = [];
  async function* trials(): AsyncGenerator<[Pending, Trial]> {
    for (const split of splits) {
      for (const method of methods) {
        const rows = method.setups.map((setup): Pending => ({ ...setup, split, recipe: method.recipe, rounds: [] }));
        for (const row of rows) pending.push(row);
        for (const round of split.rounds) {
          const trialOf = await method.prepare(round, split);
          for (const [at, row] of rows.entries()) yield [row, trialOf(method.setups[at])];
        }
      }
    }
  }

  const total = splits.flatMap(({ rounds }) => rounds).length * methods.flatMap(({ setups }) => setups).length;
  let [done, recalled] = [0, 0];
  const outcomes = mapInOrder(trials(), runner, async ([row, trial]) => {
    signal?.throwIfAborted();
    const earlier = runner.recall(trial);
    const tallies = earlier ?? (await runner.run(trial));
    earlier ? recalled++ : done++;
    const detail = `${row.split.corpus} ${row.split.name}${recalled > 0 ? `, ${recalled} more done earlier` : ""}`;
    onProgress?.({ task: "trials", done, total: total - recalled, detail });
    return { row, tallies };
  });
  for await (const { row, tallies } of outcomes) row.rounds.push(tallies);

  const results = pending.map(resultOf);
  if (onWarning) warnOfOverlap(results, onWarning);
  return results;
}
