import type { Confusion } from "../../evaluate/confusion.ts";
import { ratio } from "../../evaluate/score.ts";
import { described, ownTest, type Result } from "../results.ts";
import { beside, html, type Markup, points, section, table } from "./markup.ts";

function confusionTable({ labels, counts }: Confusion): Markup {
  const rows = counts.map((row, gold) => {
    const total = row.reduce((sum, count) => sum + count, 0);
    const cells = row.map((count, found) => {
      const kind = found === gold ? "series0" : "series1";
      return html`<span class="heat ${kind}" style="--share:${Math.round(60 * ratio(count, total))}%">${count || "·"}</span>`;
    });
    return [labels[gold], ...cells];
  });
  return table({
    caption: "Gold in rows, predicted in columns; shaded by share of the row",
    head: ["", ...labels],
    rows,
  });
}

/** The winner's confusion matrix and scores by type, and how many `rivals` never predict each type. */
export function classSection(winner: Result, rivals: readonly Result[], setup: string): Markup {
  const { labels, confusion } = described(winner);
  const silentOn = (label: string): number => rivals.filter((row) => !described(row).labels[label]?.predicted).length;
  const never = Object.keys(labels).filter((label) => labels[label].predicted === 0);
  const scores = table({
    caption: "Scores by type",
    head: ["type", "precision", "recall", "F1", "gold", "predicted", "setups that never predict it"],
    rows: Object.entries(labels).map(([label, { precision, recall, f1, gold, predicted }]) => [
      label,
      ...[precision, recall, f1].map(points),
      gold,
      predicted,
      `${silentOn(label)} of ${rivals.length}`,
    ]),
  });
  return section(
    `${winner.corpus}: the winner by type`,
    `${setup}, on the ${ownTest(winner) ? "test set" : "development data"}. ${never.length > 0 ? `Never predicted: ${never.join(", ")}.` : "It predicts every type."}`,
    beside([confusionTable(confusion), scores]),
  );
}
