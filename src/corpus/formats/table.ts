// Tables with a header: a row for each post, for each entity or for each token.

import { type Document, fromTokens } from "../../core/document.ts";
import type { Source } from "../../core/errors.ts";
import { noTextField, setField, textNames } from "../fields.ts";
import { findDelimiter, findHeader, hasTokenRows, namesColumns, roleColumn, TITLE_ROWS } from "../header.ts";
import { type Input, isBlank, type Reader } from "../input.ts";
import { badInput, quote } from "../problems.ts";
import { needsGuard, type Row, rowsOf, unguard } from "../rows.ts";
import { detectScheme, type Scheme } from "../schemes.ts";
import { applyTags } from "../tagged.ts";
import { resolveSpans } from "../units.ts";
import { parseSpan } from "./records.ts";
import { ENTITY_COLUMNS } from "./table-writers.ts";

/** Says which rows make one post, and makes it. Without `keyOf`, each row is a post. */
interface Shape {
  /** Neighbouring rows with one key are a post. No key means that of the row before. */
  keyOf?(cells: string[]): string | undefined;
  read(rows: Row[]): Document;
}

function textColumn(names: string[], { options: { textField } }: Input, source: Source): number {
  const found = textField
    ? [textField]
    : names.includes("entity") && names.includes("text")
      ? ["text"]
      : textNames(names);
  const column = found.length === 1 ? names.indexOf(found[0]) : -1;
  if (column < 0) throw noTextField(names, textField, source);
  return column;
}

function postReader(names: string[], text: number, ours: readonly string[]): (row: Row) => Document {
  const kept = [...names.keys()].filter((at) => !ours.includes(names[at]) && (at !== text || names[at] !== "text"));
  return ({ cells, source }) => {
    const post: Document = { text: cells[text], source };
    if (kept.length === 0) return post;
    post.fields = {};
    for (const at of kept) setField(post.fields, names[at], cells[at]);
    return post;
  };
}

function entityShape(names: string[], input: Input, header: Source): Shape {
  const { inputOffsets, ignoreLabels } = input.options;
  const own = [...names.keys()].filter((at) => !ENTITY_COLUMNS.includes(names[at]));
  const readPost = postReader(names, textColumn(names, input, header), ["post", ...ENTITY_COLUMNS]);
  const [entity, label, start, end, score] = ENTITY_COLUMNS.map((name) => names.indexOf(name));
  const number = (cell = ""): number | undefined => (cell.trim() === "" ? undefined : Number(cell.replace(",", ".")));
  return {
    keyOf: (cells) => own.map((at) => cells[at]).join("\0"),
    read(rows) {
      const post = readPost(rows[0]);
      if (ignoreLabels) return post;
      const spans = rows
        .filter(({ cells }) => cells[label] || cells[start])
        .map(({ cells, source }) => {
          const span = { start: number(cells[start]), end: number(cells[end]), label: cells[label] };
          return parseSpan({ ...span, text: cells[entity], score: number(cells[score]) || undefined }, source);
        });
      const units = inputOffsets ? [inputOffsets] : (["utf16", "codepoint", "utf8"] as const);
      if (needsGuard(post.text)) for (const span of spans) [span.start, span.end] = [span.start - 1, span.end - 1];
      return { ...post, entities: resolveSpans(post.text, spans, units, post.source).entities };
    },
  };
}

function tokenShape(names: string[], { options }: Input, header: Source, sample: Row[]): Shape {
  const { tokenColumn, tagColumn, inputScheme, ignoreLabels } = options;
  const token = roleColumn(names, "token", tokenColumn);
  const tag = tagColumn === "none" ? -1 : roleColumn(names, "tag", tagColumn);
  if (token < 0 || (tag < 0 && tagColumn && tagColumn !== "none")) {
    const [what, flag] = token < 0 ? ["tokens", "--token-column"] : ["tags", "--tag-column"];
    throw badInput(
      `The column of ${what} was not found.`,
      `Choose ${flag} from ${names.map(quote).join(", ")}.`,
      header,
    );
  }
  const key = roleColumn(names, "post");
  const others = [...names.keys()].filter((at) => ![token, tag, key].includes(at));
  const scheme: Scheme = inputScheme ?? detectScheme([sample.map(({ cells }) => cells[tag]?.trim()).filter(Boolean)]);
  return {
    keyOf: (cells) => cells[key] || undefined,
    read(rows) {
      const valuesOf = (at: number): string[] => rows.map(({ cells }) => cells[at].trim());
      const post = fromTokens(rows.map(({ cells }) => cells[token].trim() || cells[token]));
      post.source = rows[0].source;
      if (others.length > 0) post.columns = Object.fromEntries(others.map((at) => [names[at], valuesOf(at)]));
      if (tag < 0 || ignoreLabels || !valuesOf(tag).some(Boolean)) return post;
      const empty = applyTags(post, valuesOf(tag), scheme, (index) => rows[index].source).entities?.find(
        ({ text }) => !text,
      );
      if (!empty || post.plain) return post;
      const { source } = rows[post.tokens.findIndex(({ start }) => start === empty.start)];
      throw badInput(`This ${empty.label} has no word.`, "Fill in the word, or give --skip-invalid.", source);
    },
  };
}

/** Gives a nameless column its position for a name, and a repeated name a number. */
function columnNames(cells: readonly string[]): string[] {
  const names = new Set<string>();
  for (const [index, cell] of cells.slice(0, cells.findLastIndex((name) => name.trim()) + 1).entries()) {
    let name = unguard(cell).trim() || `column${index + 1}`;
    while (names.has(name)) name = `${name}_${index + 1}`;
    names.add(name);
  }
  return [...names];
}

const isEmpty = (cells: readonly string[]): boolean => cells.every(isBlank);

/** Makes the function that turns the rows under `header` into posts. It is called last with no rows. */
function bodyReader(input: Input, header: Row, sample: Row[]): (rows?: Row[]) => Document[] {
  const { options, report } = input;
  const names = columnNames(header.cells);
  const byToken = hasTokenRows(names, options);
  let shape: Shape;
  if (byToken) shape = tokenShape(names, input, header.source, sample);
  else if (ENTITY_COLUMNS.slice(0, 4).every((name) => names.includes(name)))
    shape = entityShape(names, input, header.source);
  else {
    const readPost = postReader(names, textColumn(names, input, header.source), []);
    shape = { read: (rows) => readPost(rows[0]) };
  }
  const endsAtEmptyRow = byToken && roleColumn(names, "post") < 0;
  let group: Row[] = [];
  let groupKey: string | undefined;

  return (rows) => {
    const documents: Document[] = [];
    const close = (): void => {
      if (group.length > 0) report.attempt(() => documents.push(shape.read(group)));
      group = [];
    };
    for (const { cells, source } of rows ?? []) {
      if (isEmpty(cells)) {
        if (endsAtEmptyRow) close();
      } else if (cells.length < names.length || !isEmpty(cells.slice(names.length))) {
        const cause = `This row has ${cells.length} cell${cells.length === 1 ? "" : "s"}, and the header ${names.length}.`;
        report.reject(badInput(cause, "Quote a text that holds the delimiter, or give --skip-invalid.", source));
      } else {
        const key = shape.keyOf?.(cells) ?? groupKey;
        if (key !== groupKey) close();
        groupKey = key;
        group.push({ cells: cells.map(unguard), source });
        if (!shape.keyOf) close();
      }
    }
    if (!rows) close();
    return documents;
  };
}

export async function* readRows(
  input: Input,
  batches: Iterable<Row[]> | AsyncIterable<Row[]>,
): AsyncGenerator<Document[]> {
  let top: Row[] = [];
  let readBody: ReturnType<typeof bodyReader> | undefined;
  const begin = (): Document[] => {
    const at = findHeader(
      top.map(({ cells }) => cells),
      input.options,
    );
    const width = (cells: string[]): number => cells.filter(Boolean).length;
    if (top.slice(0, at).some(({ cells }) => width(cells) >= width(top[at].cells))) {
      input.report.note("lossy", "This row was taken for the header, and those above it for a title.", top[at].source);
    }
    readBody = bodyReader(input, top[at], top.slice(at + 1));
    return readBody(top.slice(at + 1));
  };
  for await (const rows of batches) {
    if (readBody) yield readBody(rows);
    else {
      top =
        top.length > 0
          ? top.concat(rows)
          : rows.slice(
              Math.max(
                0,
                rows.findIndex(({ cells }) => !isEmpty(cells)),
              ),
            );
      if (top.length >= TITLE_ROWS || top.some(({ cells }) => namesColumns(cells, input.options))) yield begin();
    }
  }
  if (!readBody && top.some(({ cells }) => !isEmpty(cells))) yield begin();
  yield readBody?.() ?? [];
}

export function delimitedReader(usual: string): Reader {
  return (input) => {
    const delimiter = findDelimiter(input.head, input.options, usual);
    // Many tab-separated files never quote. Ours do.
    const quotesMayBeText = delimiter === "\t" && !input.head[0].endsWith(ENTITY_COLUMNS.join("\t"));
    return readRows(input, rowsOf(input, delimiter, quotesMayBeText));
  };
}
