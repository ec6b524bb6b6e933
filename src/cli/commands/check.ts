import type { Command } from "commander";
import type { FileCounts } from "../../corpus/check.ts";
import { readOptions } from "../../corpus/options.ts";
import { describeProblem, type Problem, type ProblemKind } from "../../corpus/problems.ts";
import { check } from "../../node/api/corpus-tools.ts";
import { addFlags } from "../flags.ts";
import { printable, textTable } from "../table.ts";
import { terminalControl } from "../terminal.ts";

const SHOWN = 10;

const HEADINGS: Record<ProblemKind, string> = {
  invalid: "Records that cannot be read",
  encoding: "Text that is not UTF-8",
  repaired: "Repaired on reading",
  absent: "Names that are not in their post",
  ambiguous: "Names that could be in several places",
  misaligned: "Spans that cut a token",
  overlapping: "Overlapping spans",
  illegal: "Illegal tag sequences",
  "label-case": "Labels that differ only in case",
  "mixed-markers": "Mixed tokenization of @ and #",
  duplicate: "Duplicate posts",
  leak: "Posts that an earlier file also has",
  lossy: "Left out",
};

function countsTable(files: FileCounts[]): string {
  const labels = [...new Set(files.flatMap((file) => Object.keys(file.labels)))];
  const row = (name: string, cell: (file: FileCounts) => string | number): (string | number)[] => [
    name,
    ...files.map(cell),
  ];
  return textTable(
    ["", ...files.map(({ file }) => file)],
    [
      row("format", ({ format, scheme }) => [format, scheme].filter(Boolean).join(", ")),
      row("posts", ({ posts }) => posts),
      row("tokens", ({ tokens }) => tokens || "-"),
      row("entities", ({ entities }) => entities),
      ...labels.map((label) =>
        row(`  ${label}`, (file) => (Object.hasOwn(file.labels, label) ? file.labels[label] : 0)),
      ),
    ],
  );
}

function problemList(problems: Problem[], shown: number): string {
  const sections = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const found = problems.filter((problem) => problem.kind === kind);
    const lines = found.slice(0, shown).map((problem) => `  ${printable(describeProblem(problem))}`);
    if (found.length > shown) lines.push(`  and ${found.length - shown} more, which --all lists`);
    return found.length > 0 ? [[`${heading}: ${found.length}`, ...lines].join("\n")] : [];
  });
  return sections.join("\n\n") || "No problems found.";
}

export function define(command: Command): void {
  command
    .argument("<file...>", "corpora; give the training and test sets together to find posts that they share")
    .option("--json", "print the counts and every problem as JSON")
    .option("--all", `list every problem, not only ${SHOWN} of each kind`)
    .option("--strict", "exit with 1 on any problem, not only on a record that cannot be read");
  addFlags(command, readOptions.omit({ skipInvalid: true })).action(
    async (files: string[], { json, all, strict, ...flags }) => {
      const report = await check(files, { ...flags, ...terminalControl() });
      if (json) console.log(JSON.stringify(report, undefined, 2));
      else
        console.log(
          `${countsTable(report.files)}\n\n${problemList(report.problems, all ? Number.POSITIVE_INFINITY : SHOWN)}`,
        );
      if (report.problems.some(({ kind }) => strict || kind === "invalid")) process.exitCode = 1;
    },
  );
}
