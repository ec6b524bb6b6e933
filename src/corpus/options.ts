import * as z from "zod";
import type { Document } from "../core/document.ts";
import type { Control } from "../core/options.ts";
import { OFFSET_UNITS } from "../core/text/offsets.ts";
import { type InputFormat, READABLE, WRITABLE } from "./format-names.ts";
import type { Problem } from "./problems.ts";
import { SCHEMES } from "./schemes.ts";

/** A position counted from 1, or a name. */
const column = z.union([z.int().min(1), z.string().min(1)]);

export const readOptions = z.object({
  from: z.enum(READABLE).optional().describe("the input's format (default: told from its name and first lines)"),
  textField: z.string().optional().describe("the column or field that holds the text; a.b names a nested field"),
  tokenColumn: column.optional().describe("the column of tokens, by name or position from 1"),
  tagColumn: column.optional().describe('the column or field of labels, by name or position from 1, or "none"'),
  inputScheme: z.enum(SCHEMES).optional().describe("the input's tag scheme (default: detected)"),
  tagNames: z.array(z.string()).optional().describe("the tags that the numbers 0, 1, 2… stand for"),
  inputOffsets: z
    .enum([...OFFSET_UNITS, "grapheme"])
    .optional()
    .describe("what the input's offsets count (default: the format's own unit)"),
  misaligned: z
    .enum(["split", "expand", "contract", "drop", "error"])
    .optional()
    .describe("what to do with a span that cuts a token (default: split the token)"),
  acceptPredictions: z.boolean().optional().describe("take a model's predictions for labels"),
  posts: z.string().optional().describe("the file of posts that a NEEL, FIRE or CALCS annotation file points into"),
  sheet: z.string().optional().describe("the sheet of an xlsx file, by name (default: the first)"),
  encoding: z.string().optional().describe("the input's encoding, if it is not UTF-8, UTF-16 or Windows-1252"),
  keepBlank: z.boolean().optional().describe("take a blank line of a text file for an empty post"),
  skipInvalid: z.boolean().optional().describe("report each bad record and go on"),
});

export const writeOptions = z.object({
  to: z.enum(WRITABLE).optional().describe("the output's format (default: told from its name, or jsonl)"),
  scheme: z.enum(SCHEMES).optional().describe("the tag scheme to write (default: iob2)"),
  offsets: z.enum(OFFSET_UNITS).optional().describe("what start and end count (default: the format's own unit)"),
  tokens: z.boolean().optional().describe("also write each post's tokens, and the columns known for them"),
  allPosts: z
    .boolean()
    .optional()
    .describe("in a table, also give a row to a post with no entities (default, except in tag)"),
  bom: z.boolean().optional().describe("start with a byte-order mark, which Excel needs to read CSV as UTF-8"),
  top: z.int().min(1).optional().describe("how many entities of each type a summary lists (default: 20)"),
});

export interface CorpusControl extends Control {
  /** Hears of every oddity, in place of `onWarning`, which is told of the first few of each kind. */
  onProblem?: (problem: Problem) => void;
}

/** What a file offers to choose from. */
export interface Outline {
  sheets?: string[];
  /** A table's columns, or the first record's fields that hold strings. */
  columns?: string[];
  /** The one of them that the text is taken from. */
  textField?: string;
}

export type ReadOptions = z.input<typeof readOptions> &
  CorpusControl & {
    /** The posts are about to be tagged: labels stay ordinary fields, and each line is passed on as it arrives. */
    ignoreLabels?: boolean;
    /** The file is a system's output: where it has both predictions and labels, only the predictions are read. */
    readPredictions?: boolean;
    /** Hears the format that each file proved to have. */
    onFormat?: (format: InputFormat) => void;
    /** Hears each part of a file's outline as it is learnt, before any fault that a choice might mend. */
    onOutline?: (outline: Outline) => void;
  };

export type WriteOptions = z.input<typeof writeOptions> &
  CorpusControl & {
    /** Highlight with a terminal's colours rather than with brackets. */
    colour?: boolean;
    /** Whether all the entities are a model's. By default their scores tell. */
    predicted?: boolean;
    /** Whether a table has columns for links. By default `sample` tells. */
    linked?: boolean;
    /** The output's extension, which can make a summary a table or JSON. */
    extension?: string;
    /** Posts that show every column of a table (default: the first array). */
    sample?: readonly Document[];
    skipInvalid?: boolean;
  };
