// The names and extensions of formats. formats.ts has a reader or a writer for each.
import { MixtagError } from "../core/errors.ts";

export const READABLE = [
  "lines",
  "inline",
  "jsonl",
  "json",
  "csv",
  "tsv",
  "xlsx",
  "x",
  "bluesky",
  "mastodon",
  "conll",
  "conllu",
  "token-csv",
  "spacy",
  "prodigy",
  "doccano",
  "label-studio",
  "huggingface",
  "crfsuite",
  "mentions",
  "fire",
  "fire-posts",
  "neel",
  "neel-posts",
  "btc",
  "calcs",
] as const;

/** Each format's usual extension. An extension asks for the first format that has it. */
const EXTENSIONS = {
  jsonl: "jsonl",
  json: "json",
  csv: "csv",
  tsv: "tsv",
  xlsx: "xlsx",
  html: "html",
  highlight: "txt",
  summary: "txt",
  lines: "txt",
  conll: "conll",
  conllu: "conllu",
  "token-csv": "csv",
  spacy: "jsonl",
  prodigy: "jsonl",
  doccano: "jsonl",
  "label-studio": "json",
  huggingface: "jsonl",
  crfsuite: "crfsuite",
  mentions: "tsv",
  fire: "txt",
  "fire-posts": "txt",
};

export type InputFormat = (typeof READABLE)[number];
export type OutputFormat = keyof typeof EXTENSIONS;
export const WRITABLE = Object.keys(EXTENSIONS) as OutputFormat[];

export const TABLES: OutputFormat[] = ["csv", "tsv", "xlsx"];

/** Extensions that promise a kind of file which we do not write. */
const FOREIGN =
  /^(?:xls[mb]?|ods|numbers|parquet|arrow|feather|pkl|sqlite|db|spacy|docx?|pdf|xml|ya?ml|zip|bz2|xz|zst)$/;

/** The lower-case extension of a file's name, looking past `.gz`. */
export function extensionOf(name: string): string {
  return /\.(\w+)$/.exec(name.toLowerCase().replace(/\.gz$/, ""))?.[1] ?? "";
}

/** The format that an output file's name asks for, if any. */
export function formatNamedBy(name: string): OutputFormat | undefined {
  const extension = extensionOf(name)
    .replace(/^htm$/, "html")
    .replace(/^(?:conll\d+|iob[12]?|bio|bioes)$/, "conll");
  // Too many things are called .txt for that to say anything.
  return extension === "txt" ? undefined : WRITABLE.find((format) => extensionFor(format) === extension);
}

/** Refuses a name that would mislead a program which opens the file. */
export function checkOutputName(name: string, to: OutputFormat = "jsonl"): void {
  const extension = extensionOf(name);
  if (!FOREIGN.test(extension) && (extension !== "xlsx" || to === "xlsx" || to === "summary")) return;
  const cause = `The format ${to} does not make a .${extension} file.`;
  throw new MixtagError("usage", cause, "Name it .jsonl, .csv or .xlsx, or as --to requires.", { file: name });
}

export function extensionFor(format: OutputFormat): string {
  return EXTENSIONS[format];
}
