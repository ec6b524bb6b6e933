// Cuts JSON into records without holding the file: lines of JSON, the items of an array, or values one after another.
import type { Source } from "../../core/errors.ts";
import { type Input, isBlank, mapLines } from "../input.ts";
import { parseJson } from "../json-text.ts";
import { LIMITS, recordTooLong } from "../limits.ts";
import { badInput } from "../problems.ts";

export interface JsonRecord {
  value: unknown;
  source: Source;
}

/** What an X archive puts before its array. It is skipped, never run. */
const ARCHIVE_PREFIX = /^\s*(?:window\.YTD\.[\w.]+|Grailbird\.data\.\w+)\s*=/;

/** Language models put their answers between such lines. */
const CODE_FENCE = /^\s*```\w*\s*$/;

/** Finds where each record begins and ends, by following strings and brackets. JSON.parse does the rest. */
class Splitter {
  private line = 1;
  private depth = 0;
  private inString = false;
  private escaped = false;
  private inArray = false;
  private record?: { text: string; line: number };

  constructor(private readonly file: string) {}

  *push(piece: string): Generator<[text: string, source: Source]> {
    let from = 0;
    for (let at = 0; at < piece.length; at++) {
      const character = piece[at];
      if (character === "\n") this.line++;
      if (!this.record) {
        if (!this.opensRecord(character)) continue;
        this.record = { text: "", line: this.line };
        from = at;
      }
      if (!this.closesRecord(character)) continue;
      const json = this.record.text + piece.slice(from, at + 1);
      if (!CODE_FENCE.test(json)) yield [json, { file: this.file, line: this.record.line }];
      this.record = undefined;
    }
    if (!this.record) return;
    this.record.text += piece.slice(from);
    if (this.record.text.length > LIMITS.record) throw recordTooLong({ file: this.file, line: this.record.line });
  }

  end(): void {
    if ((!this.record || CODE_FENCE.test(this.record.text)) && !this.inArray) return;
    const source = { file: this.file, line: this.record?.line ?? this.line };
    throw badInput("The JSON that starts here is never closed.", "Check that the file is whole.", source);
  }

  private opensRecord(character: string): boolean {
    if (character === (this.inArray ? "]" : "[")) this.inArray = !this.inArray;
    else if (!/[\s,;]/.test(character)) return true;
    return false;
  }

  private closesRecord(character: string): boolean {
    if (this.escaped) this.escaped = false;
    else if (this.inString && character === "\\") this.escaped = true;
    else if (character === '"') this.inString = !this.inString;
    else if (this.inString) return false;
    else if (character === "{" || character === "[") this.depth++;
    else if (this.depth > 0 && (character === "}" || character === "]")) this.depth--;
    // A bare word or number is no post. It runs to the next comma, so that it is one bad record.
    else if (this.depth === 0 && character !== "," && character !== "\n") return false;
    return this.depth === 0 && !this.inString;
  }
}

async function* splitValues({ text, file, report }: Input): AsyncGenerator<JsonRecord[]> {
  const splitter = new Splitter(file);
  let started = false;
  for await (const piece of text) {
    const records: JsonRecord[] = [];
    for (const [json, source] of splitter.push(started ? piece : piece.replace(ARCHIVE_PREFIX, ""))) {
      report.attempt(() => records.push({ value: parseJson(json, source), source }));
    }
    started ||= piece !== "";
    yield records;
  }
  report.attempt(() => splitter.end());
}

/** With a record on each line, a broken one spoils no other. */
function hasRecordOnEachLine({ head, file }: Input): boolean {
  const [first = "", second = ""] = head
    .filter((line) => !isBlank(line) && !CODE_FENCE.test(line))
    .map((line) => line.trim());
  if (first.startsWith("[")) return /^\["(?:[^"\\]|\\.)*"\s*,\s*\{.*\]$/s.test(first);
  if (ARCHIVE_PREFIX.test(first) || first === "{" || first.endsWith("[")) return false;
  return /\.(?:jsonl|ndjson)(?:\.gz)?$/i.test(file) || first.endsWith("}") || second.startsWith("{");
}

export function jsonRecords(input: Input): AsyncIterable<JsonRecord[]> {
  if (!hasRecordOnEachLine(input)) return splitValues(input);
  return mapLines(input, (line, source) =>
    CODE_FENCE.test(line) ? undefined : { value: parseJson(line, source), source },
  );
}
