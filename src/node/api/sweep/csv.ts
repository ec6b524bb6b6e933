import { formatRow } from "../../../corpus/rows.ts";
import { foldDeviation, groupBy, type Measure, ranked, type Sweep } from "../../../experiment/results.ts";

const FIGURES = ["precision", "recall", "f1", "macroPrecision", "macroRecall", "macroF1", "gold", "overlap"] as const;

const rounded = (value?: number): number | undefined => (value === undefined ? value : Number(value.toFixed(6)));

function columnsOf(set: string, measure?: Measure): Record<string, number | string | undefined> {
  const never = Object.entries(measure?.labels ?? {}).filter(([, { predicted }]) => predicted === 0);
  return {
    ...Object.fromEntries(FIGURES.map((figure) => [`${set}.${figure}`, rounded(measure?.[figure])])),
    [`${set}.neverPredicted`]: never.map(([label]) => label).join(" "),
  };
}

/** A row for each result and test set, best first within each split of each corpus. */
export function resultsCsv({ results, rank }: Sweep): string {
  const rows = groupBy(results, ({ corpus, split }) => JSON.stringify([corpus, split])).flatMap(([, ofSplit]) =>
    ranked(ofSplit, rank).flatMap(({ corpus, split, recipe, learner, groups, dev, tests }, at) => {
      const setup = { corpus, split, place: dev && at + 1, recipe, learner, groups: groups.join(" ") };
      const held = { ...columnsOf("dev", dev), "dev.f1Deviation": rounded(foldDeviation(dev)) };
      const tested: [string, Measure?][] = Object.keys(tests).length > 0 ? Object.entries(tests) : [[""]];
      return tested.map(([test, measure]) => ({ ...setup, ...held, test, ...columnsOf("test", measure) }));
    }),
  );
  const table = [Object.keys(rows[0] ?? {}), ...rows.map((row) => Object.values(row).map((cell) => `${cell ?? ""}`))];
  return table.map((cells) => formatRow(cells, ",")).join("");
}
