// The sections about feature groups. Each takes the results of one recipe.
import { byCorpus, described, groupBy, mean, ownTest, type Rank, type Result } from "../results.ts";
import { barChart, type Row, stripChart } from "./charts.ts";
import { beside, gain, type Markup, points, RANK_NAMES, section, table } from "./markup.ts";

type Figure = Rank | "precision" | "recall" | "macroPrecision" | "macroRecall";

const FIGURES: Record<Rank, [name: string, figure: Figure][]> = {
  f1: [
    ["precision", "precision"],
    ["recall", "recall"],
    ["F1", "f1"],
  ],
  macroF1: [
    ["precision", "macroPrecision"],
    ["recall", "macroRecall"],
    ["F1", "macroF1"],
  ],
};

const scoresOf = (rows: readonly Result[], figure: Figure): number[] => rows.map((row) => described(row)[figure]);
const average = (rows: readonly Result[], figure: Figure): number | undefined => mean(scoresOf(rows, figure));

function setsNote(rows: readonly Result[]): string {
  if (rows.every(ownTest)) return "on the test sets";
  return rows.some(ownTest) ? "on each corpus's test set, or else its development data" : "on development data";
}

/** The results with a group, and those without it. */
const parted = (rows: readonly Result[], group: string): Result[][] =>
  [true, false].map((present) => rows.filter(({ groups }) => groups.includes(group) === present));

/** The groups of a recipe whose every subset was tried, or nothing. */
function exhausted(rows: readonly Result[]): string[] | undefined {
  const { groups } = rows[0];
  const sets = new Set(rows.map((row) => JSON.stringify(row.groups)));
  return groups.length > 1 && sets.size === 2 ** groups.length - 1 ? groups : undefined;
}

/** The group that the others are set beside: the cosine, or else the one whose presence adds most. */
function pivotOf(rows: readonly Result[], rank: Rank): string | undefined {
  const groups = exhausted(rows);
  const effect = (group: string): number => {
    const [present = 0, absent = 0] = parted(rows, group).map((part) => average(part, rank));
    return present - absent;
  };
  return groups?.find((group) => /^cos(?:ine)?$/.test(group)) ?? groups?.toSorted((a, b) => effect(b) - effect(a))[0];
}

/** A row for each name, and for each corpus its average with `group`, without it, and the difference. */
function contrast(
  caption: string,
  head: [kind: string, present: string, absent: string],
  rows: readonly Result[],
  names: readonly string[],
  part: (rows: Result[], name: string) => Result[][],
  rank: Rank,
): Markup {
  const corpora = byCorpus(rows);
  const cells = (name: string): string[] =>
    corpora.flatMap(([, ofCorpus]) => {
      const [present, absent] = part(ofCorpus, name).map((side) => average(side, rank));
      return [points(present), points(absent), gain(present, absent)];
    });
  return table({
    caption,
    over: corpora.map(([corpus]) => corpus),
    head: [head[0], ...corpora.flatMap(() => [head[1], head[2], "gain"])],
    rows: names.map((name) => [name, ...cells(name)]),
  });
}

function withAndWithout(rows: readonly Result[], pivot: string, rank: Rank): Markup {
  const series = [`with ${pivot}`, `without ${pivot}`];
  const learners = groupBy(rows, ({ learner }) => learner)
    .sort(([, a], [, b]) => (average(b, rank) ?? 0) - (average(a, rank) ?? 0))
    .map(([learner]) => learner);
  const ofLearner = (all: Result[], name: string): Result[][] =>
    parted(
      all.filter(({ learner }) => learner === name),
      pivot,
    );
  const averages = byCorpus(rows).map(([corpus, ofCorpus]) => {
    const bars = FIGURES[rank].map(([name, figure]): Row<number | undefined> => {
      return [name, parted(ofCorpus, pivot).map((side) => average(side, figure))];
    });
    return barChart(`${corpus}: mean of all setups`, series, bars);
  });
  const strips = byCorpus(rows).map(([corpus, ofCorpus]) => {
    const dots = learners.map((name): Row<number[]> => {
      return [name, ofLearner(ofCorpus, name).map((side) => scoresOf(side, rank))];
    });
    return stripChart(`${corpus}: ${RANK_NAMES[rank]} of each feature set`, series, dots);
  });
  return section(
    `With and without ${pivot}`,
    `Recipe ${rows[0].recipe}, ${setsNote(rows)}. Each dot is one feature set, and the stroke is their mean.`,
    beside(averages),
    beside(strips),
    contrast(`Mean ${RANK_NAMES[rank]} by learner`, ["learner", "with", "without"], rows, learners, ofLearner, rank),
  );
}

function eachGroup(rows: readonly Result[], pivot: string, rank: Rank): Markup {
  const { groups, recipe } = rows[0];
  const others = groups.filter((group) => group !== pivot);
  const head: [string, string, string] = ["group", "present", "absent"];
  return section(
    "Each feature group, present against absent",
    `Recipe ${recipe}: mean ${RANK_NAMES[rank]} over learners and feature sets, ${setsNote(rows)}.`,
    contrast("In all feature sets", head, rows, groups, parted, rank),
    contrast(`In the feature sets that have ${pivot}`, head, parted(rows, pivot)[0], others, parted, rank),
  );
}

function aloneAndLeftOut(rows: readonly Result[], rank: Rank): Markup[] {
  const { groups, recipe } = rows[0];
  if (rows.every((row) => row.groups.length === groups.length)) return [];
  const tables = byCorpus(rows).map(([corpus, ofCorpus]) => {
    const score = (wanted: readonly string[]): number | undefined =>
      average(
        ofCorpus.filter((row) => `${row.groups}` === `${wanted}`),
        rank,
      );
    const whole = score(groups);
    return table({
      caption: `${corpus}: all groups score ${points(whole)}`,
      head: ["group", "alone", "left out", "change"],
      rows: groups.map((group) => {
        const without = score(groups.filter((other) => other !== group));
        return [group, points(score([group])), points(without), gain(without, whole)];
      }),
    });
  });
  const note = `Recipe ${recipe}: ${RANK_NAMES[rank]}, averaged over learners, ${setsNote(rows)}.`;
  return [section("Feature groups alone and left out", note, beside(tables))];
}

export function featureSections(rows: readonly Result[], rank: Rank): Markup[] {
  const pivot = pivotOf(rows, rank);
  const contrasts = pivot === undefined ? [] : [withAndWithout(rows, pivot, rank), eachGroup(rows, pivot, rank)];
  return [...contrasts, ...aloneAndLeftOut(rows, rank)];
}

/** The split ratios of one recipe on one corpus; `best` is the best result at each ratio. */
export function ratioCharts(rows: readonly Result[], best: readonly Result[], rank: Rank): Markup {
  const pivot = pivotOf(rows, rank);
  const ratios = groupBy(rows, ({ split }) => split);
  const sides = (atRatio: Result[]): Result[][] => (pivot === undefined ? [atRatio] : parted(atRatio, pivot));
  const series = pivot === undefined ? ["all setups"] : [`with ${pivot}`, `without ${pivot}`];
  const means = FIGURES[rank].map(([name, figure]) =>
    barChart(
      `Mean ${name}`,
      series,
      ratios.map(([ratio, atRatio]) => [ratio, sides(atRatio).map((side) => average(side, figure))]),
    ),
  );
  const bests = barChart(
    "The best setup at each ratio",
    FIGURES[rank].map(([name]) => name),
    best.map((row) => [row.split, FIGURES[rank].map(([, figure]) => row.dev?.[figure])]),
  );
  return beside(ratios[0][1].length > 1 ? [...means, bests] : [bests]);
}
