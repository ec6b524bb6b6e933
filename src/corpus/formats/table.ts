// Tables with a header: a row for each post, for each entity or for each token.

import { type Document, fromTokens } from "../../core/document.ts";
import type { Source } from "../../core/errors.ts";
import { fieldsWithout, noTextField, plainName, setField, textNames } from "../fields.ts";
import { findDelimiter, findHeader, namesColumns, roleColumn, TITLE_ROWS } from "../header.ts";
import { type Input, isBlank, type Reader } from "../input.ts";
import type { JsonObject } from "../json-text.ts";
import { LINK_COLUMNS, LINK_FIELDS } from "../links.ts";
import { badInput, quote } from "../problems.ts";
import { needsGuard, type Row, rowsOf } from "../rows.ts";
import { areEntityTags } from "../schemes.ts";
import { tagReader } from "../tagged.ts";
import type { InputUnit } from "../units.ts";
import { parseList } from "./list-cells.ts";
import { isFlatTask, LABEL_FIELDS, recordReader } from "./records.ts";
import { entitiesIn } from "./span-lists.ts";
import { ENTITY_COLUMNS } from "./table-writers.ts";
import { WORD_FIELDS } from "./token-records.ts";

interface Table {
  input: Input;
  names: string[];
  header: Source;
  /** The first rows' cells. */
  sample: string[][];
  /** Whether its format needs an apostrophe before a cell that looks like a formula. */
  isGuarded: boolean;
}

/** Says which rows make one post, and makes it. Without `keyOf`, each row is a post. */
interface Shape {
  /** Neighbouring rows with one key are a post. No key means that of the row before. */
  keyOf?(cells: string[]): string | undefined;
  endsAtEmptyRow?: boolean;
  read(rows: Row[]): Document | undefined;
}

const isEmpty = (cells: readonly string[]): boolean => cells.every(isBlank);
const valuesAt = ({ sample }: Table, column: number): string[] =>
  sample.map((cells) => cells[column]?.trim()).filter(Boolean);

function recordOf(names: readonly string[], cells: readonly string[]): JsonObject {
  const record: JsonObject = {};
  for (let at = 0; at < names.length; at++) setField(record, names[at], cells[at]);
  return record;
}

function textName({ input: { options }, names, header }: Table): string {
  const found = options.textField ? names.filter((name) => name === options.textField) : textNames(names);
  if (found.length !== 1)
    throw noTextField(names, options.textField, header, " If each line is a post, give --from lines.");
  options.onOutline?.({ textField: found[0] });
  return found[0];
}

/** Whether most of a column's cells are lists. */
function holdsLists(table: Table, column: number): boolean {
  const cells = valuesAt(table, column);
  return cells.filter((cell) => parseList(cell)).length * 2 >= Math.max(1, cells.length);
}

/** A row is read as a JSON record is, once the columns of tokens and labels have their usual names and are lists. */
function postShape(table: Table): Shape {
  const { input, names, sample } = table;
  const { ignoreLabels, tagColumn, textField } = input.options;
  const known = [...LABEL_FIELDS, ...WORD_FIELDS, "annotation_id", "annotator"];
  const usual = (name: string): string =>
    known.find((other) => plainName(other) === plainName(name) && !names.includes(other)) ?? name;
  const hasWords = names.some((name, at) => WORD_FIELDS.includes(usual(name)) && holdsLists(table, at));
  const text = hasWords && !textField && textNames(names).length === 0 ? undefined : textName(table);
  const keys = names.map((name) => (name === text || name === tagColumn ? name : usual(name)));
  const anyName = isFlatTask(recordOf(keys, []));
  const lists = keys.filter(
    (key) =>
      key !== text &&
      (ignoreLabels ? !text && WORD_FIELDS.includes(key) : anyName || known.includes(key) || key === tagColumn),
  );
  const parsed = (cells: string[], source?: Source): JsonObject => {
    const record = recordOf(keys, cells);
    for (const key of lists) {
      const cell = `${record[key] ?? ""}`.trim();
      const list = parseList(cell);
      if (list) setField(record, key, list);
      else if (source && /^\[\s*[{("']/.test(cell))
        throw badInput(`The list in ${quote(key)} is broken.`, "Correct it, or give --skip-invalid.", source);
    }
    return record;
  };
  const readRecord = recordReader(
    { ...input, options: { ...input.options, textField: text } },
    sample.map((cells) => parsed(cells)),
  );
  const isPlain = lists.length === 0 && keys.every((key, at) => key === names[at]);
  return {
    read([{ cells, source }]) {
      const post = readRecord(parsed(cells, source), source);
      if (isPlain || !post?.fields) return post;
      // What was not read passes through as it was written.
      const taken = names.filter((_, at) => !Object.hasOwn(post.fields ?? {}, keys[at]));
      return { ...post, fields: fieldsWithout(recordOf(names, cells), ...taken) };
    },
  };
}

/** A table that we wrote has its earlier result replaced in tagging. In another, such columns are the user's own. */
function entityShape(table: Table): Shape | undefined {
  const { input, names } = table;
  const { inputOffsets, ignoreLabels, tagColumn } = input.options;
  const [entity, label, start, end, score] = ENTITY_COLUMNS.map((name) =>
    names.findLastIndex((own) => plainName(own) === name),
  );
  const hasOffsets = [start, end].every(
    (at) => at >= 0 && valuesAt(table, at).every((cell) => /^\d{1,8}(?:\.0)?$/.test(cell)),
  );
  const counter = names.find((name) => plainName(name) === "post");
  const isOurs = counter !== undefined && score === end + 1;
  if (entity < 0 || label < 0 || !hasOffsets || (!isOurs && (ignoreLabels || tagColumn === "none"))) return undefined;
  const text = textName(table);
  const isLinked = isOurs && LINK_COLUMNS.every((name, at) => names[score + 1 + at] === name);
  const linkColumns = isLinked ? LINK_COLUMNS.map((_, at) => score + 1 + at) : [];
  const linkIn = (cells: string[]): object =>
    Object.fromEntries(linkColumns.map((column, at) => [LINK_FIELDS[at], cells[column]]));
  const spanColumns = [entity, label, start, end, score, ...linkColumns];
  const own = [...names.keys()].filter((at) => !spanColumns.includes(at));
  const taken = [
    ...spanColumns.map((at) => names[at]),
    isOurs ? counter : undefined,
    text === "text" ? text : undefined,
  ];
  const number = (cell = ""): number | undefined => (cell.trim() === "" ? undefined : Number(cell.replace(",", ".")));
  const units = (): InputUnit[] => (inputOffsets ? [inputOffsets] : ["utf16", "codepoint", "utf8"]);
  return {
    keyOf: (cells) => own.map((at) => cells[at]).join("\0"),
    read(rows) {
      const record = recordOf(names, rows[0].cells);
      const fields = fieldsWithout(record, ...taken);
      const post: Document = { text: record[text] as string, source: rows[0].source, ...(fields && { fields }) };
      if (ignoreLabels) return post;
      const shifted = (by: number): Document => {
        const spans = rows
          .filter(({ cells }) => cells[label] || cells[start])
          .map(({ cells }) => {
            const [from, to] = [start, end].map((at) => (cells[at].trim() ? Number(cells[at]) - by : undefined));
            return {
              start: from,
              end: to,
              text: cells[entity],
              label: cells[label],
              score: number(cells[score]),
              link: linkIn(cells),
            };
          });
        return { ...post, entities: entitiesIn(post, spans, units, input.report) };
      };
      if (!needsGuard(post.text)) return shifted(0);
      // Our offsets count the apostrophe that guarded the cell. Those of other programs, and of version 0.1, do not.
      // A workbook has none, unless it was saved from such a file.
      const fits = rows.every(({ cells }) => post.text.startsWith(cells[entity], Number(cells[start])));
      try {
        return shifted(Number(table.isGuarded || !fits));
      } catch {
        return shifted(0);
      }
    },
  };
}

/** A column named `word` or `form` makes a corpus of tokens only beside entity tags, or where no column may be posts. */
function tokenShape(table: Table): Shape | undefined {
  const { input, names, header, sample } = table;
  const { from, textField, tokenColumn, tagColumn, ignoreLabels } = input.options;
  const token = roleColumn(names, "token", tokenColumn);
  const key = roleColumn(names, "post");
  const named = tagColumn === "none" ? -1 : roleColumn(names, "tag", tagColumn);
  const holdsTags = (at: number): boolean => at !== token && areEntityTags(valuesAt(table, at));
  const tag = tagColumn ? named : ([named, ...[...names.keys()].reverse()].find(holdsTags) ?? named);
  if (from !== "token-csv" && !tokenColumn) {
    const holdsProse = (at: number): boolean =>
      valuesAt(table, at).filter((cell) => /\p{L}\s+\p{L}/u.test(cell)).length > sample.length / 4;
    const hasPosts = names.some((name, at) => holdsProse(at) || (at !== key && textNames([name]).length > 0));
    const hasParts = key >= 0 || sample.some(isEmpty) || tag >= 0;
    const areWords = token >= 0 && !holdsProse(token) && !holdsLists(table, token);
    if (textField || !areWords || !(holdsTags(tag) || (hasParts && !hasPosts))) return undefined;
  }
  if (token < 0 || (tag < 0 && tagColumn && tagColumn !== "none")) {
    const [what, flag] = token < 0 ? ["tokens", "--token-column"] : ["tags", "--tag-column"];
    throw badInput(
      `The column of ${what} was not found.`,
      `Choose ${flag} from ${names.map(quote).join(", ")}.`,
      header,
    );
  }
  const others = [...names.keys()].filter((at) => ![token, tag, key].includes(at));
  const readTags = tagReader([valuesAt(table, tag)], input.options);
  return {
    keyOf: (cells) => cells[key] || undefined,
    endsAtEmptyRow: key < 0,
    read(rows) {
      const valuesOf = (at: number): string[] => rows.map(({ cells }) => cells[at].trim());
      const post = fromTokens(rows.map(({ cells }) => cells[token].trim() || cells[token]));
      post.source = rows[0].source;
      if (others.length > 0) post.columns = Object.fromEntries(others.map((at) => [names[at], valuesOf(at)]));
      if (tag < 0 || ignoreLabels || !valuesOf(tag).some(Boolean)) return post;
      const empty = readTags(post, valuesOf(tag), (index) => rows[index].source).entities?.find(({ text }) => !text);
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
    let name = cell.trim() || `column${index + 1}`;
    while (names.has(name)) name = `${name}_${index + 1}`;
    names.add(name);
  }
  return [...names];
}

/** Makes the function that turns the rows under `header` into posts. It is called last with no rows. */
function bodyReader(input: Input, header: Row, first: Row[], isGuarded: boolean): (rows?: Row[]) => Document[] {
  const { report } = input;
  const names = columnNames(header.cells);
  input.options.onOutline?.({ columns: names });
  const sample = first.slice(0, 2000).map(({ cells }) => cells);
  const table = { input, names, header: header.source, sample, isGuarded };
  const shape = tokenShape(table) ?? entityShape(table) ?? postShape(table);
  let group: Row[] = [];
  let groupKey: string | undefined;

  return (rows) => {
    const documents: Document[] = [];
    const close = (): void => {
      const post = group.length > 0 ? report.attempt(() => shape.read(group)) : undefined;
      if (post) documents.push(post);
      group = [];
    };
    for (const row of rows ?? []) {
      const { cells, source } = row;
      if (isEmpty(cells)) {
        if (shape.endsAtEmptyRow) close();
      } else if (cells.length < names.length || !isEmpty(cells.slice(names.length))) {
        const cause = `This row has ${cells.length} cell${cells.length === 1 ? "" : "s"}, and the header ${names.length}.`;
        report.reject(badInput(cause, "Quote a text that holds the delimiter, or give --skip-invalid.", source));
      } else {
        const key = shape.keyOf?.(cells) ?? groupKey;
        if (key !== groupKey) close();
        groupKey = key;
        group.push(row);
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
  isGuarded = true,
): AsyncGenerator<Document[]> {
  let top: Row[] = [];
  let readBody: ReturnType<typeof bodyReader> | undefined;
  const begin = (): Document[] => {
    const at = findHeader(
      top.map(({ cells }) => cells),
      input.options,
    );
    readBody = bodyReader(input, top[at], top.slice(at + 1), isGuarded);
    return readBody(top.slice(at + 1));
  };
  for await (const rows of batches) {
    if (readBody) yield readBody(rows);
    else {
      top = top.concat(rows);
      const first = top.findIndex(({ cells }) => !isEmpty(cells));
      top = first < 0 ? [] : top.slice(first);
      // A row under the header is needed to tell the table's shape.
      if (top.length > TITLE_ROWS || top.slice(0, -1).some(({ cells }) => namesColumns(cells, input.options)))
        yield begin();
    }
  }
  if (!readBody && top.length > 0) yield begin();
  yield readBody?.() ?? [];
}

export function delimitedReader(usual: string): Reader {
  return (input) => {
    const delimiter = findDelimiter(input.head, input.options, usual);
    // Many tab-separated files never quote. Ours do.
    const quotesMayBeText = delimiter === "\t" && !input.head[0].includes(ENTITY_COLUMNS.join("\t"));
    return readRows(input, rowsOf(input, delimiter, quotesMayBeText));
  };
}
