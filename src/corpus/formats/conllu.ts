// CoNLL-U. Entities are `NE=` tags in the last column; without them the tags are the universal parts of speech.

import type { Document, Span } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { blocksOf, type Input, mapBlocks } from "../input.ts";
import { NAMED_COMMENT } from "../layout.ts";
import { badInput } from "../problems.ts";
import { detectScheme } from "../schemes.ts";
import { applyTags, oneCell, type TokenizedPost, tokenTable } from "../tagged.ts";
import type { WriterFactory } from "../writer.ts";

const COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"];
const ANNOTATIONS = COLUMNS.slice(2, 9);
const MISC = 9;
const ENTITY_TAG = /(?:^|\|)(?:NE|NER|ner|name)=([^| ]*)/;
const ESCAPES: Record<string, string> = { " ": "s", "\t": "t", "\r": "r", "\n": "n", "|": "p", "\\": "\\" };
const UNESCAPES = Object.fromEntries(Object.entries(ESCAPES).map(([character, letter]) => [letter, character]));

const escapeValue = (text: string): string => text.replace(/[ \t\r\n|\\]/g, (character) => `\\${ESCAPES[character]}`);
const unescapeValue = (text: string): string => text.replace(/\\(.)/g, (all, letter) => UNESCAPES[letter] ?? all);
const isWord = (line: string): boolean => /^\d+\t/.test(line);

function miscValue(misc: string, name: string): string | undefined {
  const item = misc.split("|").find((pair) => pair.startsWith(`${name}=`));
  return item && unescapeValue(item.slice(name.length + 1));
}

/** The column of tags, from 0, or -1. */
function tagColumnOf({ options: { tagColumn }, head, file }: Input): number {
  if (tagColumn === "none") return -1;
  if (!tagColumn) return head.some((line) => ENTITY_TAG.test(line.split("\t")[MISC] ?? "")) ? MISC : 3;
  const column = COLUMNS.indexOf(COLUMNS[Number(tagColumn) - 1] ?? `${tagColumn}`.toLowerCase());
  if (column >= 0) return column;
  throw new MixtagError("usage", `There is no column ${tagColumn}.`, `Choose from ${COLUMNS.join(", ")}.`, { file });
}

/** Rebuilds the text from the words and the spacing that MISC records. */
function assemble(rows: readonly string[][], glued: ReadonlySet<string>): TokenizedPost {
  let text = miscValue(rows[0][MISC], "SpacesBefore") ?? "";
  const tokens = rows.map((cells, index): Span => {
    const token = { start: text.length, end: text.length + cells[1].length };
    const tight = index === rows.length - 1 || cells[MISC].includes("SpaceAfter=No") || glued.has(cells[0]);
    text += cells[1] + (miscValue(cells[MISC], "SpacesAfter") ?? (tight ? "" : " "));
    return token;
  });
  return { text, tokens };
}

export function readConllu(input: Input): AsyncIterable<Document[]> {
  const { file, options } = input;
  const column = tagColumnOf(input);
  const tagOf = (cells: string[]): string =>
    column === MISC ? unescapeValue(ENTITY_TAG.exec(cells[MISC] ?? "")?.[1] ?? "O") : (cells[column] ?? "");
  const sample = blocksOf(input.head).map((block) => block.filter(isWord).map((line) => tagOf(line.split("\t"))));
  const labelled = column >= 0 && !options.ignoreLabels && sample.flat().some((tag) => tag !== "_");
  const scheme = options.inputScheme ?? (column === MISC ? detectScheme(sample) : "plain");

  return mapBlocks(input, (lines, first) => {
    const rows: string[][] = [];
    const fields: [string, string][] = [];
    /** The last words of multi-word tokens that no space follows. */
    const glued = new Set<string>();
    for (const [index, line] of lines.entries()) {
      if (line[0] === "#") {
        const [, name, value] = NAMED_COMMENT.exec(line) ?? [];
        if (name && name !== "text") fields.push([name, value]);
        continue;
      }
      const cells = line.split("\t");
      if (cells.length !== COLUMNS.length || !/^\d+(?:[-.]\d+)?$/.test(cells[0])) {
        const cause = "A CoNLL-U line is a word's number and nine more columns, parted by tabs.";
        throw badInput(cause, "Correct it, or give --from conll.", { file, line: first + index });
      }
      if (isWord(line)) rows.push(cells);
      else if (cells[MISC].includes("SpaceAfter=No")) glued.add(cells[0].split("-")[1]);
    }
    if (rows.length === 0) return undefined;
    const post = assemble(rows, glued);
    post.source = { file, line: first };
    if (fields.length > 0) post.fields = Object.fromEntries(fields);
    for (const name of ANNOTATIONS) {
      const at = COLUMNS.indexOf(name);
      if ((labelled && at === column) || rows.every((cells) => cells[at] === "_")) continue;
      post.columns = { ...post.columns, [name]: rows.map((cells) => cells[at]) };
    }
    return labelled ? applyTags(post, rows.map(tagOf), scheme) : post;
  });
}

export const writeConllu: WriterFactory = (options, report) => ({
  write(document) {
    const { text, plain, columns = {}, fields = {} } = document;
    const { tokens, words, tags, origins } = tokenTable(document, options, report);
    if (words.length === 0) return "";
    const comments = Object.entries({ ...fields, text })
      .filter(([, value]) => typeof value !== "object")
      .map(([name, value]) => `# ${oneCell(`${name} = ${value}`)}`)
      .filter((line) => NAMED_COMMENT.test(line));
    const tagsAreUpos = plain && !columns.upos;
    const lines = tokens.map(({ start, end }, index) => {
      const isLast = index === tokens.length - 1;
      const gap = text.slice(end, tokens[index + 1]?.start);
      const misc = [
        tags && !tagsAreUpos && `NE=${escapeValue(tags[index])}`,
        index === 0 && start > 0 && `SpacesBefore=${escapeValue(text.slice(0, start))}`,
        gap !== (isLast ? "" : " ") && (gap ? `SpacesAfter=${escapeValue(gap)}` : "SpaceAfter=No"),
      ];
      const annotations = ANNOTATIONS.map(
        (name) => (name === "upos" && tagsAreUpos ? tags?.[index] : columns[name]?.[origins[index]]) || "_",
      );
      return [`${index + 1}`, words[index], ...annotations, misc.filter(Boolean).join("|") || "_"]
        .map(oneCell)
        .join("\t");
    });
    return `${[...comments, ...lines].join("\n")}\n\n`;
  },
});
