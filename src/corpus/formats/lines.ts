// One post on each line.
import type { Document } from "../../core/document.ts";
import { type Input, isBlank, linesOf } from "../input.ts";
import type { WriterFactory } from "../writer.ts";

export async function* readLines(input: Input): AsyncGenerator<Document[]> {
  const { file, options } = input;
  for await (const { lines, first } of linesOf(input)) {
    const documents: Document[] = [];
    for (let index = 0; index < lines.length; index++) {
      const text = lines[index];
      if (options.keepBlank || !isBlank(text)) documents.push({ text, source: { file, line: first + index } });
    }
    yield documents;
  }
}

export const writeLines: WriterFactory = (_, report) => ({
  write({ text, entities, source }) {
    if (entities?.length) report.tally("Posts whose entities were left out, since lines hold only text", source);
    const line = text.replace(/[\r\n]/g, " ");
    if (line !== text) report.note("lossy", "Line breaks in this post were written as spaces.", source);
    return `${line}\n`;
  },
});
