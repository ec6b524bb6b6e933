// CSV and TSV that a spreadsheet opens safely.
import type { Document } from "../../core/document.ts";
import { besideFields } from "../fields.ts";
import { stringifyJson } from "../json-text.ts";
import { quote } from "../problems.ts";
import { formatRow } from "../rows.ts";
import { tokenTable } from "../tagged.ts";
import { inUnit } from "../units.ts";
import type { WriterFactory } from "../writer.ts";
import { ENTITY_COLUMNS } from "./table.ts";

function cellOf(value: unknown): string {
  return typeof value === "object" && value !== null ? stringifyJson(value) : `${value ?? ""}`;
}

/** Our columns with values that no field has, so that a field of the same name is always renamed. */
const reserved = (names: readonly string[]): Record<string, symbol> =>
  Object.fromEntries(names.map((name) => [name, Symbol(name)]));

/**
 * A row for each entity, under the post's number, fields and text; for unlabelled posts, a row for each post. The first
 * post decides the columns, since the rest have not been read yet.
 */
export function entityTableWriter(delimiter: string): WriterFactory {
  return ({ offsets, allPosts = true }, report) => {
    let ours = reserved(["post", "text", ...ENTITY_COLUMNS]);
    let names: string[] | undefined;
    let count = 0;
    const missed = new Set<string>();
    const header = (first?: Document): string => {
      if (first && !first.entities) ours = reserved(["text"]);
      names = Object.keys(besideFields(first?.fields, ours)).filter((name) => !Object.hasOwn(ours, name));
      return formatRow(ours.post ? ["post", ...names, "text", ...ENTITY_COLUMNS] : [...names, "text"], delimiter);
    };
    return {
      write(post) {
        const { text, entities = [], source } = post;
        const top = names ? "" : header(post);
        const columns = names as string[];
        count++;
        if (ours.post && entities.length === 0 && !allPosts) return top;
        const fields = besideFields(post.fields, ours);
        const lost = Object.keys(fields).filter((name) => !Object.hasOwn(ours, name) && !columns.includes(name));
        if (!ours.post && entities.length > 0) lost.push("entities");
        for (const name of lost.filter((other) => !missed.has(other))) {
          missed.add(name);
          report.note("lossy", `The first post has no ${quote(name)}, so no column holds it; jsonl would.`, source);
        }
        const own = [...columns.map((name) => cellOf(fields[name])), text];
        if (!ours.post) return top + formatRow(own, delimiter);
        const rows = inUnit(text, entities, offsets).map(({ text: name, label, start, end, score }) =>
          [name, label, start, end, score].map(cellOf),
        );
        if (rows.length === 0) rows.push(ENTITY_COLUMNS.map(() => ""));
        return top + rows.map((cells) => formatRow([`${count}`, ...own, ...cells], delimiter)).join("");
      },
      end: () => (names ? "" : header()),
    };
  };
}

export const writeTokenTable: WriterFactory = (options, report) => {
  let names: string[] | undefined;
  let count = 0;
  const header = (first?: Document): string => {
    names = Object.keys(first?.columns ?? {});
    return formatRow(["post", "token", ...names, "tag"], ",");
  };
  return {
    write(post) {
      const top = names ? "" : header(post);
      const { words, tags, origins } = tokenTable(post, options, report);
      count++;
      const rows = words.map((word, index) => {
        const columns = (names as string[]).map((name) => post.columns?.[name]?.[origins[index]] ?? "");
        return formatRow([`${count}`, word, ...columns, tags?.[index] ?? ""], ",");
      });
      return top + rows.join("");
    },
    end: () => (names ? "" : header()),
  };
};
