import { readFile } from "node:fs/promises";
import { constants, deflateRawSync } from "node:zlib";
import * as z from "zod";
import type { Document } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { type Control, otherOptions, parseWith, pickOptions, refuseUnused } from "../../core/options.ts";
import { tokenize } from "../../core/text/tokenize.ts";
import { Cleaner, cleanOptions } from "../../corpus/clean.ts";
import { extensionOf } from "../../corpus/format-names.ts";
import { readOptions } from "../../corpus/options.ts";
import { badInput } from "../../corpus/problems.ts";
import type { Deflate } from "../../corpus/workbook.ts";
import type { Linker } from "../../link/linker.ts";
import { buildReport } from "../../report/build.ts";
import { htmlPieces } from "../../report/html.ts";
import type { Page } from "../../report/log.ts";
import { countOptions, REPORT_FORMATS, REPORT_TABLES, type ReportFormat } from "../../report/options.ts";
import type { Report } from "../../report/types.ts";
import { reportPieces } from "../../report/write.ts";
import { listOptions } from "../../rules/options.ts";
import type { ModelSource } from "../../tagger/load.ts";
import { checkStream, Tagger } from "../../tagger/tagger.ts";
import { type Correction, checkIds } from "../../things/corrections.ts";
import { load, withListFiles } from "../host/models.ts";
import { guardInputs, type Paths, streamCorpus } from "../io/corpus.ts";
import { readCorrections } from "../io/corrections.ts";
import { packageFile } from "../io/package-files.ts";
import { Spool } from "../io/spool.ts";
import { checkWritable, STANDARD, writePieces } from "../io/streams.ts";
import { type Posts, tagBatches, tagStreamOptions } from "./tag-stream.ts";

export const reportFileOptions = z.strictObject({
  to: z.enum(REPORT_FORMATS).optional().describe("the output's format (default: told from its name, or csv)"),
  table: z
    .enum(REPORT_TABLES)
    .optional()
    .describe("the table that a CSV file holds (default: things; with --by, breakdown; with --interval, timeline)"),
  bom: z.boolean().optional().describe("start a CSV file with a byte-order mark, which Excel needs to read UTF-8"),
});

export const sourceOptions = z.strictObject({
  corrections: z.string().optional().describe("a table of spellings, and the name or type that each should have"),
  tagged: z.boolean().optional().describe("count the entities that the input already has, and tag nothing"),
});

export const taggingOptions = tagStreamOptions.omit({ link: true, offsets: true, values: true });

const labelOptions = readOptions.pick({ inputScheme: true, tagNames: true, misaligned: true, acceptPredictions: true });

const SCHEMAS = [countOptions, reportFileOptions, sourceOptions, taggingOptions, listOptions, readOptions];

export type ReportFileOptions = z.input<typeof reportFileOptions>;

export type ReportOptions = z.input<typeof countOptions> &
  ReportFileOptions &
  z.input<typeof taggingOptions> &
  z.input<typeof listOptions> &
  z.input<typeof readOptions> &
  Control & {
    /** Files to write, each in the format that its name asks for. `-` is standard output. */
    output?: string | string[];
    model?: ModelSource | Tagger;
    corrections?: string | readonly Correction[];
    tagged?: boolean;
  };

/** Characters gathered before they are written. */
const PIECE = 2 ** 15;

const optionsOf = <Schema extends z.ZodObject>(schema: Schema, options: object): z.input<Schema> =>
  pickOptions(options, Object.keys(schema.shape)) as z.input<Schema>;

function formatOf(path: string, to?: ReportFormat): ReportFormat {
  const named = REPORT_FORMATS.find((format) => format === extensionOf(path).replace(/^htm$/, "html"));
  const format = to ?? named ?? (path === STANDARD ? "csv" : undefined);
  if (format === "xlsx" && path === STANDARD && process.stdout.isTTY) {
    throw new MixtagError("usage", "A workbook cannot be shown in a terminal.", "Name a file with --output.");
  }
  if (format && (!named || named === format || (named === "json" && format === "geojson"))) return format;
  const cause = format
    ? `A report in ${format} is no .${named} file.`
    : "This name does not say which format to write.";
  throw new MixtagError("usage", cause, `End it in one of .${REPORT_FORMATS.join(", .")}.`, { file: path });
}

/** Several times as fast as the portable one. A piece that ends in a flush can be followed by another. */
const deflate: Deflate = (bytes, isLast) =>
  deflateRawSync(bytes, { level: 2, finishFlush: isLast ? constants.Z_FINISH : constants.Z_SYNC_FLUSH });

/** A report's file, in pieces. */
export async function* reportContents(
  report: Report,
  format: ReportFormat,
  { table, bom }: ReportFileOptions,
): AsyncGenerator<string | Uint8Array> {
  const read = (name: string): Promise<string> => readFile(packageFile(`dist/report/${name}`), "utf8");
  const pieces =
    format === "html"
      ? htmlPieces(report, { script: await read("page.js"), style: await read("page.css") })
      : reportPieces(report, format, { table, deflate });
  let text = bom && /sv$/.test(format) ? "\ufeff" : "";
  for (const piece of pieces) {
    if (typeof piece !== "string") yield piece;
    else text += piece;
    if (text.length < PIECE) continue;
    yield text;
    text = "";
  }
  if (text) yield text;
}

/** Writes a report to a file (atomically), in the format that its name asks for, or to `-`, standard output. */
export async function writeReport(report: Report, path: string, options: ReportFileOptions = {}): Promise<void> {
  const { to, table, bom } = parseWith(reportFileOptions, options);
  await writePieces(reportContents(report, formatOf(path, to), { table, bom }), path);
}

/** How the outputs are to be written. Refuses an option that would leave no trace in them. */
function fileOptionsOf(outputs: readonly string[], options: ReportOptions): ReportFileOptions {
  const { to, table, bom } = parseWith(reportFileOptions, optionsOf(reportFileOptions, options));
  const { by, interval } = options;
  const formats = outputs.map((path) => formatOf(path, to));
  const isTable = (format: string): boolean => /sv$/.test(format);
  if (outputs.length === 0) refuseUnused({ to }, "without --output");
  if (!formats.some(isTable)) refuseUnused({ table, bom }, "except on CSV and TSV");
  if (table === "breakdown" && !by)
    throw new MixtagError("usage", "A breakdown needs a column.", "Name one with --by.");
  // A page, a workbook or JSON shows everything, and so does the result where nothing is written.
  if (formats.length === 0 || formats.some((format) => /^(?:html|xlsx|json)$/.test(format))) return { to, table, bom };
  const shown = table ?? (formats.some(isTable) ? (by ? "breakdown" : interval && "timeline") : undefined);
  const unseen = { by: shown !== "breakdown" && by, interval: !/timeline|rising/.test(`${shown}`) && interval };
  refuseUnused(unseen, "on this output", "Write .xlsx, .html or .json, which hold every table.");
  return { to, table: shown, bom };
}

/** Posts that came with their entities. Files keep no links, so those that have none are linked here. */
async function* withLinks(posts: Posts, linker: Linker, options: ReportOptions): AsyncGenerator<Document[]> {
  const { near, minScore = 0 } = options;
  if (near !== undefined) linker.checkNear(near);
  const cleaner = new Cleaner(optionsOf(cleanOptions, options));
  let [read, isLabelled] = [0, false];
  for await (const batch of posts) {
    const linked = [batch].flat().map((given) => {
      const post: Document = typeof given === "string" ? { text: given } : given;
      const { text, entities = [] } = post;
      [read, isLabelled] = [read + 1, isLabelled || post.entities !== undefined];
      // The linker knows the `ab` of `#abflood` only when it looks for places itself. Labels stay as they are.
      const findPlaces = post.predicted && entities.some(({ label }) => label === "LOCATION");
      const isLinked = entities.length === 0 || entities.some(({ link }) => link);
      const found = isLinked ? entities : linker.link({ text, tokens: tokenize(text) }, entities, { near, findPlaces });
      return { ...post, entities: found.filter(({ score = 1 }) => score >= minScore) };
    });
    yield cleaner.clean(linked);
  }
  if (read > 0 && !isLabelled) throw badInput("The posts have no entities for --tagged to count.", "Leave it out.");
}

const isPaths = (input: unknown): input is Paths =>
  typeof input === "string" || (Array.isArray(input) && input.length > 0 && input.every((x) => typeof x === "string"));

/** Tags and links some files or documents, and counts who and what they name. Strings are paths. */
export async function report(input: Paths | Posts, options: ReportOptions = {}): Promise<Report> {
  const { output = [], model, corrections: given, signal, onProgress, onWarning, ...plain } = options;
  parseWith(z.strictObject({}), otherOptions(plain, ...SCHEMAS));
  const counting = optionsOf(countOptions, plain);
  parseWith(countOptions, counting);
  const lists = optionsOf(listOptions, plain);
  const { tagged, skipInvalid, gazetteer, ignore, retype, handles, queue, queueWait, threads } = plain;
  if (tagged) refuseUnused({ ignore, retype, handles, queue, queueWait, threads }, "with --tagged");
  else refuseUnused(optionsOf(labelOptions, plain), "without --tagged");
  const outputs = [output].flat();
  const writing = fileOptionsOf(outputs, options);
  const read = [isPaths(input) ? input : [], model, given, gazetteer, ignore, retype].flat();
  const paths = read.filter((path) => typeof path === "string");
  for (const path of outputs) {
    await guardInputs(path, paths, { posts: plain.posts });
    await checkWritable(path);
  }

  const control = { signal, onProgress, onWarning };
  const corrections = typeof given === "string" ? await readCorrections(given, { ...control, skipInvalid }) : given;
  const opened = model instanceof Tagger ? model : await load(model, { threads, signal, onProgress });
  const tagger = await withListFiles(opened, lists);
  const linker = await tagger.linker();
  checkIds(corrections ?? [], linker);
  const reading = { ...optionsOf(readOptions, plain), ...control, ignoreLabels: !tagged, readPredictions: tagged };
  const posts = isPaths(input) ? streamCorpus(input, reading) : input;
  checkStream(posts);
  const batches = tagged
    ? withLinks(posts, linker, options)
    : tagBatches(posts, { ...optionsOf(taggingOptions, plain), ...control, link: true, model: tagger });

  const store = await Spool.open<Page>();
  const settings = { ...counting, ...control, corrections, skipInvalid };
  const tools = { linker, store, isHinted: plain.near !== undefined };
  const result = await buildReport(batches, settings, tools).finally(() => store.close());
  for (const path of outputs) await writeReport(result, path, writing);
  return result;
}
