// The table of formats. Each one's code is loaded only when it is used.
import type { Reader } from "./input.ts";
import type { WriterFactory } from "./write.ts";

const READERS = {
  lines: async () => (await import("./formats/lines.ts")).readLines,
  jsonl: async () => (await import("./formats/json.ts")).jsonReader(),
  json: async () => (await import("./formats/json.ts")).jsonReader(),
  conll: async () => (await import("./formats/conll.ts")).readConll,
  conllu: async () => (await import("./formats/conllu.ts")).readConllu,
  crfsuite: async () => (await import("./formats/crfsuite.ts")).readCrfsuite,
} satisfies Record<string, () => Promise<Reader>>;

const WRITERS = {
  jsonl: async () => (await import("./formats/records.ts")).writeJsonLines,
  lines: async () => (await import("./formats/lines.ts")).writeLines,
  conll: async () => (await import("./formats/conll.ts")).writeConll,
  conllu: async () => (await import("./formats/conllu.ts")).writeConllu,
  crfsuite: async () => (await import("./formats/crfsuite.ts")).writeCrfsuite,
} satisfies Record<string, () => Promise<WriterFactory>>;

export type InputFormat = keyof typeof READERS;
export type OutputFormat = keyof typeof WRITERS;
export const READABLE = Object.keys(READERS) as InputFormat[];
export const WRITABLE = Object.keys(WRITERS) as OutputFormat[];

export function readerOf(format: InputFormat): Promise<Reader> {
  return READERS[format]();
}

export function writerOf(format: OutputFormat): Promise<WriterFactory> {
  return WRITERS[format]();
}

/** The lower-case extension of a file's name, looking past `.gz`. */
export function extensionOf(name: string): string {
  return /\.(\w+)$/.exec(name.toLowerCase().replace(/\.gz$/, ""))?.[1] ?? "";
}

/** The format that an output file's name asks for, if any. */
export function formatNamedBy(name: string): OutputFormat | undefined {
  const extension = extensionOf(name);
  return WRITABLE.find((format) => format === extension);
}
