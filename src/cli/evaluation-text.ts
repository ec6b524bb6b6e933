import { describeSource } from "../core/errors.ts";
import type { Interval } from "../evaluate/bootstrap.ts";
import type { Confusion } from "../evaluate/confusion.ts";
import type { Evaluation } from "../evaluate/evaluate.ts";
import type { Mistake } from "../evaluate/mistakes.ts";
import type { Score } from "../evaluate/score.ts";
import { percent, printable, textTable } from "./table.ts";

/** Characters shown on each side of an error. */
const CONTEXT = 40;

const range = ([low, high]: Interval): string => `95% interval ${percent(low)} to ${percent(high)}`;

function scoreTable(result: Evaluation): string {
  const row = (name: string, { precision, recall, f1, gold, predicted, correct }: Score): (string | number)[] => [
    name,
    ...[precision, recall, f1].map(percent),
    gold,
    predicted,
    correct,
  ];
  return textTable(
    ["type", "precision", "recall", "F1", "gold", "predicted", "correct"],
    [
      ...Object.entries(result.labels).map(([label, score]) => row(label, score)),
      ["macro average", ...[result.macroPrecision, result.macroRecall, result.macroF1].map(percent), "", "", ""],
      row("all (micro)", result),
    ],
  );
}

function summary(result: Evaluation): string {
  const { f1, interval, mode, untyped, posts, tokens, accuracy, unscored, baseline, overlap } = result;
  const reading = `${mode === "strict" ? "strict" : "lenient, as conlleval"}${untyped ? "; untyped" : ""}`;
  const lines = [
    `F1 ${percent(f1)}${interval ? `, ${range(interval)}` : ""} (${reading})`,
    `Token accuracy ${percent(accuracy)} on ${tokens} tokens in ${posts} posts`,
  ];
  const left = Object.entries(unscored).map(([label, count]) => `${count} ${printable(label)}`);
  if (left.length > 0)
    lines.push(`Not scored, as the gold file has no such type: ${left.join(", ")} (--all-labels counts them)`);
  if (baseline) {
    const gain = `${baseline.difference > 0 ? "+" : ""}${percent(baseline.difference)}`;
    const p = baseline.p.toPrecision(2);
    lines.push(`Baseline F1 ${percent(baseline.f1)}; difference ${gain}, ${range(baseline.interval)}, p = ${p}`);
  }
  if (overlap?.posts === posts) lines.push("The model was trained on every one of these posts");
  else if (overlap?.posts) {
    lines.push(`F1 ${percent(overlap.unseenF1)} without the ${overlap.posts} posts that the model was trained on`);
  }
  return lines.join("\n");
}

function matrix(unit: string, { labels, counts }: Confusion): string {
  const rows = counts.map((row, gold) => [labels[gold], ...row.map((count) => count || ".")]);
  return `${unit}: gold in rows, predicted in columns\n${textTable(["", ...labels], rows)}`;
}

function mistakeLine({ kind, post, text, source, gold, predicted }: Mistake): string {
  const spans = [gold, predicted].filter((entity) => entity !== undefined);
  const [start, end] = [Math.min(...spans.map((span) => span.start)), Math.max(...spans.map((span) => span.end))];
  const context = text.slice(Math.max(0, start - CONTEXT), end + CONTEXT).toWellFormed();
  const [wanted, found] = [gold, predicted].map((entity) => (entity ? `${entity.text} [${entity.label}]` : "-"));
  return [source ? describeSource(source) : `post ${post + 1}`, kind, wanted, found, context].map(printable).join("\t");
}

/** What `mixtag eval` prints for a person. */
export function evaluationText(result: Evaluation, withConfusion: boolean): string {
  const parts = [scoreTable(result), summary(result)];
  if (withConfusion)
    parts.push(matrix("Entities", result.confusion.entities), matrix("Tokens", result.confusion.tokens));
  if (result.errors)
    parts.push(["place\terror\tgold\tpredicted\tcontext", ...result.errors.map(mistakeLine)].join("\n"));
  return parts.join("\n\n");
}
