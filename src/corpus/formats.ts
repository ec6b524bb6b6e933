// The table of formats. Each one's code is loaded only when it is used.
import type { InputFormat, OutputFormat } from "./format-names.ts";
import type { Reader } from "./input.ts";
import type { WriterFactory } from "./writer.ts";

const json = async () => (await import("./formats/json.ts")).readJson;
const delimited = (usual: string) => async () => (await import("./formats/table.ts")).delimitedReader(usual);
const table = async () => (await import("./formats/table-writers.ts")).writeEntityTable;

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
} satisfies Record<Exclude<InputFormat, "inline">, () => Promise<Reader>>;

const WRITERS = {
  jsonl: async () => (await import("./formats/record-writers.ts")).writeJsonLines,
  json: async () => (await import("./formats/record-writers.ts")).writeJson,
  csv: table,
  tsv: table,
  xlsx: table,
  html: async () => (await import("./formats/highlighted.ts")).writeHtml,
  highlight: async () => (await import("./formats/highlighted.ts")).writeHighlighted,
  summary: async () => (await import("./formats/summary.ts")).writeSummary,
  lines: async () => (await import("./formats/lines.ts")).writeLines,
  conll: async () => (await import("./formats/conll.ts")).writeConll,
  conllu: async () => (await import("./formats/conllu.ts")).writeConllu,
  "token-csv": async () => (await import("./formats/table-writers.ts")).writeTokenTable,
  spacy: async () => (await import("./formats/record-writers.ts")).writeSpacy,
  prodigy: async () => (await import("./formats/record-writers.ts")).writeProdigy,
  doccano: async () => (await import("./formats/record-writers.ts")).writeDoccano,
  "label-studio": async () => (await import("./formats/label-studio.ts")).writeLabelStudio,
  huggingface: async () => (await import("./formats/record-writers.ts")).writeHuggingFace,
  crfsuite: async () => (await import("./formats/crfsuite.ts")).writeCrfsuite,
  mentions: async () => (await import("./formats/standoff.ts")).writeMentions,
  fire: async () => (await import("./formats/standoff.ts")).writeFire,
  "fire-posts": async () => (await import("./formats/standoff.ts")).writeFirePosts,
} satisfies Record<OutputFormat, () => Promise<WriterFactory>>;

export function readerOf(format: keyof typeof READERS): Promise<Reader> {
  return READERS[format]();
}

export function writerOf(format: OutputFormat): Promise<WriterFactory> {
  return WRITERS[format]();
}
