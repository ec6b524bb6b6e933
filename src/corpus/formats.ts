// The table of formats. Each one's code is loaded only when it is used.
import type { Reader } from "./input.ts";
import type { WriterFactory } from "./write.ts";

const json = async () => (await import("./formats/json.ts")).readJson;
const delimited = (usual: string) => async () => (await import("./formats/table.ts")).delimitedReader(usual);

const READERS = {
  lines: async () => (await import("./formats/lines.ts")).readLines,
  jsonl: json,
  json,
  csv: delimited(","),
  tsv: delimited("\t"),
  xlsx: async () => (await import("./formats/xlsx.ts")).readXlsx,
  x: json,
  bluesky: json,
  mastodon: json,
  conll: async () => (await import("./formats/conll.ts")).readConll,
  conllu: async () => (await import("./formats/conllu.ts")).readConllu,
  "token-csv": delimited(","),
  spacy: json,
  prodigy: json,
  doccano: json,
  "label-studio": json,
  huggingface: json,
  crfsuite: async () => (await import("./formats/crfsuite.ts")).readCrfsuite,
  mentions: async () => (await import("./formats/standoff.ts")).readMentions,
  fire: async () => (await import("./formats/standoff.ts")).readFire,
  "fire-posts": async () => (await import("./formats/posts.ts")).readFirePosts,
  neel: async () => (await import("./formats/standoff.ts")).readNeel,
  "neel-posts": async () => (await import("./formats/posts.ts")).readNeelPosts,
  btc: json,
  calcs: async () => (await import("./formats/standoff.ts")).readCalcs,
} satisfies Record<string, () => Promise<Reader>>;

/** Each format's usual extension, and its writer. An extension asks for the first format that has it. */
const WRITERS = {
  jsonl: ["jsonl", async () => (await import("./formats/records.ts")).writeJsonLines],
  json: ["json", async () => (await import("./formats/records.ts")).writeJson],
  csv: ["csv", async () => (await import("./formats/table-writers.ts")).entityTableWriter(",")],
  tsv: ["tsv", async () => (await import("./formats/table-writers.ts")).entityTableWriter("\t")],
  html: ["html", async () => (await import("./formats/highlighted.ts")).writeHtml],
  highlight: ["txt", async () => (await import("./formats/highlighted.ts")).writeHighlighted],
  summary: ["txt", async () => (await import("./summary.ts")).writeSummary],
  lines: ["txt", async () => (await import("./formats/lines.ts")).writeLines],
  conll: ["conll", async () => (await import("./formats/conll.ts")).writeConll],
  conllu: ["conllu", async () => (await import("./formats/conllu.ts")).writeConllu],
  "token-csv": ["csv", async () => (await import("./formats/table-writers.ts")).writeTokenTable],
  spacy: ["jsonl", async () => (await import("./formats/records.ts")).writeSpacy],
  prodigy: ["jsonl", async () => (await import("./formats/records.ts")).writeProdigy],
  doccano: ["jsonl", async () => (await import("./formats/records.ts")).writeDoccano],
  "label-studio": ["json", async () => (await import("./formats/label-studio.ts")).writeLabelStudio],
  huggingface: ["jsonl", async () => (await import("./formats/token-records.ts")).writeHuggingFace],
  crfsuite: ["crfsuite", async () => (await import("./formats/crfsuite.ts")).writeCrfsuite],
  mentions: ["tsv", async () => (await import("./formats/standoff.ts")).writeMentions],
  fire: ["txt", async () => (await import("./formats/standoff.ts")).writeFire],
  "fire-posts": ["txt", async () => (await import("./formats/standoff.ts")).writeFirePosts],
} satisfies Record<string, [extension: string, load: () => Promise<WriterFactory>]>;

export type InputFormat = keyof typeof READERS;
export type OutputFormat = keyof typeof WRITERS;
export const READABLE = Object.keys(READERS) as InputFormat[];
export const WRITABLE = Object.keys(WRITERS) as OutputFormat[];

export function readerOf(format: InputFormat): Promise<Reader> {
  return READERS[format]();
}

export function writerOf(format: OutputFormat): Promise<WriterFactory> {
  return WRITERS[format][1]();
}

/** The lower-case extension of a file's name, looking past `.gz`. */
export function extensionOf(name: string): string {
  return /\.(\w+)$/.exec(name.toLowerCase().replace(/\.gz$/, ""))?.[1] ?? "";
}

/** The format that an output file's name asks for, if any. */
export function formatNamedBy(name: string): OutputFormat | undefined {
  const extension = extensionOf(name);
  // Too many things are called .txt for that to say anything.
  return extension === "txt" ? undefined : WRITABLE.find((format) => extensionFor(format) === extension);
}

export function extensionFor(format: OutputFormat): string {
  return WRITERS[format][0];
}
