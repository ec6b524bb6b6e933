// Every JSON format: each record is read according to its shape.
import type { Document } from "../document.ts";
import type { Reader } from "../input.ts";
import type { JsonObject } from "../json-text.ts";
import { jsonRecords } from "./json-values.ts";
import { readRecord } from "./records.ts";

export function jsonReader(): Reader {
  return async function* (input) {
    for await (const records of jsonRecords(input)) {
      const documents: Document[] = [];
      for (const { value, source } of records) {
        input.report.attempt(() => documents.push(readRecord(value as JsonObject, input.options, source)));
      }
      yield documents;
    }
  };
}
