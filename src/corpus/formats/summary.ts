// The most-mentioned names, for people or for a spreadsheet.
import type { Document } from "../../core/document.ts";
import { inert } from "../highlight.ts";
import { EntityCounter, type LabelSummary } from "../summary.ts";
import type { WriterFactory } from "../writer.ts";
import { tableWriter } from "./table-writers.ts";

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

const oneLine = (text: string): string => inert(text).replaceAll("\n", " ");

function summaryText(posts: number, summaries: LabelSummary[]): string {
  const sections = summaries.map(({ label, mentions, names }) => {
    const rows = names.map(({ name, count, spellings }) => {
      const others = spellings.length > 1 ? ` (also ${spellings.slice(1, 4).join(", ")})` : "";
      return `  ${`${count}`.padStart(`${names[0].count}`.length)}  ${oneLine(name + others)}\n`;
    });
    return `\n${oneLine(label)}: ${counted(mentions, "mention")}\n${rows.join("")}`;
  });
  return `${counted(posts, "post")}\n${sections.join("")}`;
}

/** Plain text, unless the output's extension asks for a table or JSON. */
export const writeSummary: WriterFactory = ({ top, extension = "" }, report) => {
  const counter = new EntityCounter();
  const add = (post: Document): [] => {
    counter.add(post);
    return [];
  };
  const summaries = (): LabelSummary[] => {
    if (counter.approximate)
      report.note("lossy", "Rare names were forgotten on the way, so counts may be a little low.");
    return counter.summary(top);
  };
  if (/^(?:csv|tsv|xlsx)$/.test(extension)) {
    return tableWriter(extension, ["label", "name", "count", "spellings"], add, () =>
      summaries().flatMap(({ label, names }) =>
        names.map(({ name, count, spellings }) => [label, name, count, spellings.join(" | ")]),
      ),
    );
  }
  return {
    write: (post) => add(post).join(""),
    end: () =>
      extension.startsWith("json")
        ? `${JSON.stringify({ posts: counter.posts, labels: summaries() })}\n`
        : summaryText(counter.posts, summaries()),
  };
};
