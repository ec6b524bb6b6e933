// Reads a file of corrections: a table with a column of spellings, or a report's merges with its last columns filled in.

import type { Document } from "../../core/document.ts";
import type { Control } from "../../core/options.ts";
import { plainName } from "../../corpus/fields.ts";
import type { ReadOptions } from "../../corpus/options.ts";
import { badInput } from "../../corpus/problems.ts";
import { sheetName } from "../../report/write.ts";
import type { Correction } from "../../things/corrections.ts";
import { readCorpus } from "./corpus.ts";

type Options = Control & Pick<ReadOptions, "skipInvalid">;

const REMEDY = 'Give a table whose columns are headed "spelling", "name" and, if you like, "type".';

/** The rows of the file's column of spellings, from the sheet of merges if it has one. */
async function rowsOf(file: string, { signal, skipInvalid, onWarning }: Options): Promise<Document[]> {
  const choice: ReadOptions = { textField: "spelling" };
  let headings: readonly string[] | undefined;
  const read = (more?: ReadOptions): Promise<Document[]> =>
    readCorpus(file, {
      ...choice,
      ...more,
      ignoreLabels: true,
      signal,
      onOutline({ sheets, columns }) {
        headings = columns;
        choice.sheet ??= sheets?.find((name) => name === sheetName("merges"));
        choice.textField = columns?.find((name) => plainName(name) === "spelling") ?? choice.textField;
      },
    });
  // Only a first reading can tell how the file spells its sheets and headings.
  await read().catch(() => {});
  return read({ skipInvalid, onWarning }).catch((error) => {
    const hasSpellings = !headings || headings.includes(choice.textField as string);
    throw hasSpellings ? error : badInput('No column is headed "spelling".', REMEDY, { file });
  });
}

export async function readCorrections(file: string, options: Options): Promise<Correction[]> {
  const rows = await rowsOf(file, options);
  const corrections = rows.flatMap(({ text, fields = {}, source }) => {
    const cells = new Map(Object.entries(fields).map(([name, value]) => [plainName(name), `${value ?? ""}`.trim()]));
    const headings = cells.has("correctname") ? ["correctname", "correcttype"] : ["name", "type", "id", "label"];
    if (!headings.some((heading) => cells.has(heading))) throw badInput("This row corrects nothing.", REMEDY, source);
    const [name, type, id, label] = headings.map((heading) => cells.get(heading) || undefined);
    const correction = { name: id ?? name, type: type ?? label, foundAs: cells.get("foundas") || undefined, source };
    return correction.name || correction.type ? { spelling: text.trim(), ...correction } : [];
  });
  if (corrections.length === 0) options.onWarning?.(`${file}: No correction is filled in.`);
  return corrections;
}
