// What a reader is given, and the loops over lines and blocks that most readers share.

import type { Document } from "../core/document.ts";
import type { Source } from "../core/errors.ts";
import { LIMITS, recordTooLong } from "./limits.ts";
import type { ReadOptions } from "./options.ts";
import type { Reporter } from "./problems.ts";

/** The name of standard input, which may well be empty and has no file beside it. */
export const STDIN = "stdin";

/** A named stream of bytes. Its name hints at its format and appears in messages. */
export interface ByteSource {
  name: string;
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
  /** Opens the file of posts that an annotation file points into. */
  open?(name: string): ByteSource;
}

/** One file, opened. Its `text` or its `bytes` can be consumed, once. */
export interface Input {
  file: string;
  options: ReadOptions;
  report: Reporter;
  /** The first lines, from which a reader learns the layout. They also come in `text`. */
  head: string[];
  text: AsyncIterable<string>;
  bytes: AsyncIterable<Uint8Array>;
  /** The posts of another file. */
  companion(name: string, options: ReadOptions): Promise<Document[]>;
}

/** Gives one array for each piece of the file, so that waiting costs little and nothing is held back. */
export type Reader = (input: Input) => AsyncIterable<Document[]>;

export interface Lines {
  lines: string[];
  /** The number of `lines[0]`, from 1. */
  first: number;
}

/** Lines without their ends: LF, CRLF or, in a file with nothing else, CR. `keepReturns` leaves the CR of a CRLF. */
export async function* linesOf({ text, file, report }: Input, keepReturns = false): AsyncGenerator<Lines> {
  let separator = "";
  let rest = "";
  let first = 1;
  let skipping = false;
  for await (const piece of text) {
    separator ||= piece.includes("\n") ? "\n" : /\r./.test(piece) ? "\r" : "";
    const lines = piece.split(separator || "\n");
    if (skipping || rest.length + lines[0].length > LIMITS.record) {
      if (!skipping) report.reject(recordTooLong({ file, line: first }));
      rest = "";
      skipping = lines.length === 1;
      if (skipping) continue;
      lines.shift();
      first++;
    }
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    for (let index = 0; index < lines.length && !keepReturns; index++) {
      if (lines[index].endsWith("\r")) lines[index] = lines[index].slice(0, -1);
    }
    if (lines.length > 0) yield { lines, first };
    first += lines.length;
  }
  if (rest) yield { lines: [rest.replace(/\r$/, "")], first };
}

export function isBlank(line: string): boolean {
  return !(line.charCodeAt(0) > 32 && line.charCodeAt(0) < 127) && line.trim() === "";
}

/** Reads a format with a record on each line that is not blank. */
export async function* mapLines<Item>(
  input: Input,
  parse: (line: string, source: Source) => Item | undefined,
): AsyncGenerator<Item[]> {
  const { file, report } = input;
  for await (const { lines, first } of linesOf(input)) {
    const items: Item[] = [];
    for (let index = 0; index < lines.length; index++) {
      if (isBlank(lines[index])) continue;
      const item = report.attempt(() => parse(lines[index], { file, line: first + index }));
      if (item !== undefined) items.push(item);
    }
    yield items;
  }
}

/** Reads a format with blank lines between posts. `parse` is given a post's lines and the number of the first. */
export async function* mapBlocks(
  input: Input,
  parse: (lines: string[], first: number) => Document | undefined,
): AsyncGenerator<Document[]> {
  let documents: Document[] = [];
  let block: string[] = [];
  let size = 0;
  let start = 0;
  let afterSpaces = false;
  const close = (): void => {
    const document = block.length > 0 ? input.report.attempt(() => parse(block, start)) : undefined;
    if (document) documents.push(document);
    block = [];
    size = 0;
  };
  for await (const { lines, first } of linesOf(input)) {
    for (let index = 0; index < lines.length; index++) {
      const line = lines[index];
      const blank = isBlank(line);
      // A line of spaces ends a post, unless it is the start of a token whose tag follows on the next line.
      if (afterSpaces && (blank || line[0] !== "\t")) close();
      afterSpaces = blank && line[0] === " ";
      if (blank && !afterSpaces) close();
      if (blank) continue;
      if (block.push(line) === 1) start = first + index;
      size += line.length;
      if (size > LIMITS.record) throw recordTooLong({ file: input.file, line: start });
    }
    yield documents;
    documents = [];
  }
  close();
  yield documents;
}

/** Cuts lines into blocks at the blank ones. */
export function blocksOf(lines: readonly string[]): string[][] {
  const blocks: string[][] = [[]];
  for (const line of lines) {
    if (isBlank(line)) blocks.push([]);
    else blocks[blocks.length - 1].push(line);
  }
  return blocks.filter(({ length }) => length > 0);
}

export async function collect<Item>(
  batches: AsyncIterable<readonly Item[]> | Iterable<readonly Item[]>,
): Promise<Item[]> {
  const items: Item[] = [];
  for await (const batch of batches) for (const item of batch) items.push(item);
  return items;
}
