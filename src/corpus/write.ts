import type { Document } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import { parseWith } from "../core/options.ts";
import { type OutputFormat, TABLES } from "./format-names.ts";
import { writerOf } from "./formats.ts";
import { collect } from "./input.ts";
import { type WriteOptions, writeOptions } from "./options.ts";
import { predictionMarker } from "./predictions.ts";
import { badInput, Reporter } from "./problems.ts";
import type { Writer } from "./writer.ts";

/** All posts, or a stream of arrays of them. */
export type Documents = readonly Document[] | AsyncIterable<readonly Document[]>;

const TAGGED: OutputFormat[] = ["conll", "conllu", "token-csv", "huggingface", "crfsuite"];
const WITH_TOKENS: OutputFormat[] = [...TAGGED, "jsonl", "json", "prodigy"];
const WITHOUT_OFFSETS: OutputFormat[] = [...TAGGED, "html", "highlight", "summary", "lines"];
/** Formats with no place for a score, so that nothing shows who made the entities. */
const UNSCORED: OutputFormat[] = [...TAGGED, "spacy", "doccano", "mentions", "fire"];
/** Formats in which an unlabelled post among labelled ones would pass for a post with no entities. */
const UNIFORM: OutputFormat[] = [...TABLES, "conll", "conllu", "crfsuite", "mentions", "fire"];

/** Characters gathered before they are passed on. */
const PIECE = 2 ** 20;

function refuseIdleOptions(options: WriteOptions): void {
  const { to = "jsonl", scheme, offsets, tokens, allPosts, top, bom, linked } = options;
  const idle =
    (scheme && !TAGGED.includes(to) && "--scheme") ||
    (offsets && WITHOUT_OFFSETS.includes(to) && "--offsets") ||
    (tokens && !WITH_TOKENS.includes(to) && "--tokens") ||
    (allPosts && !TABLES.includes(to) && "--all-posts") ||
    (top && to !== "summary" && "--top") ||
    (linked && UNSCORED.includes(to) && "--link") ||
    (bom && to === "xlsx" && "--bom");
  if (idle) throw new MixtagError("usage", `${idle} has no effect on ${to}.`, "Leave it out, or choose another --to.");
}

/** A file in the format `to`, in pieces: at least one for each array of posts. Only a workbook comes as bytes. */
export async function* writeDocuments(
  documents: Documents,
  options: WriteOptions = {},
): AsyncGenerator<string | Uint8Array> {
  const { to = "jsonl", bom } = parseWith(writeOptions, options);
  refuseIdleOptions(options);
  const report = new Reporter(options);
  const create = await writerOf(to);
  const mark = predictionMarker();
  let batches = Symbol.asyncIterator in documents ? documents : [documents];
  if (to === "xlsx") batches = [await collect(batches)];
  let writer: Writer | undefined;
  let first: Document | undefined;
  let text = bom ? "\ufeff" : "";
  for await (const batch of batches) {
    if (batch.length === 0) continue;
    if (!writer) {
      [writer, first] = [create(options, report, options.sample ?? batch), batch[0]];
      text += writer.start ?? "";
    }
    for (const post of options.predicted === undefined ? mark(batch) : batch) {
      if (!post.entities !== !first?.entities && UNIFORM.includes(to)) {
        const cause = `This post has no labels and others have, which ${to} cannot show.`;
        throw badInput(
          cause,
          "Write jsonl, or convert with --drop-unlabelled.",
          (post.entities ? first : post)?.source,
        );
      }
      if (post.predicted && !options.predicted && UNSCORED.includes(to)) {
        report.tally(`Posts whose predictions will pass for labels, since ${to} has no scores`, post.source);
      }
      text += report.attempt(() => writer?.write(post)) ?? "";
      if (text.length < PIECE) continue;
      yield text;
      text = "";
    }
    options.signal?.throwIfAborted();
    if (text) yield text;
    text = "";
  }
  if (!writer) {
    writer = create(options, report, []);
    yield text + (writer.start ?? "");
  }
  const last = writer.end?.();
  if (last) yield last;
  report.finish();
}

/** A whole file's text or, for xlsx, its bytes. */
export function formatCorpus(documents: Documents, options: WriteOptions & { to: "xlsx" }): Promise<Uint8Array>;
export function formatCorpus(documents: Documents, options?: WriteOptions): Promise<string>;
export async function formatCorpus(documents: Documents, options?: WriteOptions): Promise<string | Uint8Array> {
  let whole: string | Uint8Array = "";
  for await (const piece of writeDocuments(documents, options))
    whole = typeof piece === "string" ? whole + piece : piece;
  return whole;
}
