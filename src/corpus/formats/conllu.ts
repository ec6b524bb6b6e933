// CoNLL-U. Entities are `NE=` tags in the last column; without them the tags are the universal parts of speech.

import type { Document, Span } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { blocksOf, type Input, mapBlocks } from "../input.ts";
import { NAMED_COMMENT } from "../layout.ts";
import { badInput } from "../problems.ts";
import { detectScheme } from "../schemes.ts";
import { applyTags, locateTokens, oneCell, type TokenizedPost, tokenTable } from "../tagged.ts";
import type { WriterFactory } from "../writer.ts";

const COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"];
const ANNOTATIONS = COLUMNS.slice(2, 9);
const HEAD = 6;
const MISC = 9;
const ENTITY_TAG = /(?:^|\|)(?:NE|NER|ner|name)=([^| ]*)/;
const SPACY_TAG = /^(?:O|[BILU]-[A-Z_]+)$/;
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

/** Rebuilds the text from the tokens and the spacing that MISC records. Where that is only a space or none, `# text` rules. */
function assemble(rows: readonly string[][], stated: string | undefined): TokenizedPost {
  const isExact = rows.some((cells) => /Spaces(?:After|Before)=/.test(cells[MISC]));
  const found =
    stated === undefined || isExact
      ? undefined
      : locateTokens(
          stated,
          rows.map((cells) => cells[1]),
        );
  if (stated && found) return { text: stated, tokens: found };
  let text = miscValue(rows[0][MISC], "SpacesBefore") ?? "";
  const tokens = rows.map((cells, index): Span => {
    const token = { start: text.length, end: text.length + cells[1].length };
    const tight = index === rows.length - 1 || cells[MISC].includes("SpaceAfter=No");
    text += cells[1] + (miscValue(cells[MISC], "SpacesAfter") ?? (tight ? "" : " "));
    return token;
  });
  return { text, tokens };
}

/**
 * A row for each token as written. One of several words, such as "al" for "a el", takes the columns of the word that
 * depends on none of the others and the first entity tag among them. Heads are renumbered to match.
 */
function surfaceTokens(lines: readonly string[][]): string[][] {
  const words = lines.filter(([id]) => /^\d+$/.test(id));
  const ranges = new Map(lines.filter(([id]) => id.includes("-")).map((cells) => [cells[0].split("-")[0], cells]));
  if (ranges.size === 0) return words;
  const numbers = new Map<string, string>();
  const rows: string[][] = [];
  for (let at = 0; at < words.length; ) {
    const range = ranges.get(words[at][0]) ?? words[at];
    const [from, to = from] = range[0].split("-").map(Number);
    const parts = words.slice(at, at + Math.max(1, to - from + 1));
    const main = parts.find((cells) => !(Number(cells[HEAD]) >= from && Number(cells[HEAD]) <= to)) ?? parts[0];
    const tag = parts.map((cells) => ENTITY_TAG.exec(cells[MISC])?.[1]).find((name) => name && name !== "O");
    rows.push([main[0], range[1], ...main.slice(2, MISC - 1), "_", `${tag ? `NE=${tag}|` : ""}${range[MISC]}`]);
    for (const [id] of parts) numbers.set(id, `${rows.length}`);
    at += parts.length;
  }
  for (const cells of rows) cells[HEAD] = numbers.get(cells[HEAD]) ?? cells[HEAD];
  return rows;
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
    const all: string[][] = [];
    const comments: [string, string][] = [];
    for (const [index, line] of lines.entries()) {
      if (line[0] === "#") {
        const [, name, value] = NAMED_COMMENT.exec(line) ?? [];
        if (name) comments.push([name, value]);
        continue;
      }
      const cells = line.split("\t");
      if (cells.length !== COLUMNS.length || !/^\d+(?:[-.]\d+)?$/.test(cells[0])) {
        const cause = "A CoNLL-U line is a word's number and nine more columns, parted by tabs.";
        throw badInput(cause, "Correct it, or give --from conll.", { file, line: first + index });
      }
      if (column !== MISC && !options.tagColumn && !options.ignoreLabels && ENTITY_TAG.test(cells[MISC])) {
        const cause = "Entity tags start here, and the posts above were read for their parts of speech.";
        throw badInput(cause, "Give --tag-column misc or --tag-column upos.", { file, line: first + index });
      }
      all.push(cells);
    }
    const rows = surfaceTokens(all);
    const { text, ...fields }: Record<string, string> = Object.fromEntries(comments);
    if (rows.length === 0) return undefined;
    const post = assemble(rows, text);
    post.source = { file, line: first };
    if (Object.keys(fields).length > 0) post.fields = fields;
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
    if (!tagsAreUpos && tags?.some((tag) => !SPACY_TAG.test(tag))) {
      report.tally(
        "Posts with tags that `spacy convert` drops or cuts short (it takes B-, I-, L- or U-, then only A to Z and _; see --map)",
        document.source,
      );
    }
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
