// Label Studio's tasks. Offsets count code points, or UTF-16 units in old exports.

import type { Document } from "../../core/document.ts";
import type { Source } from "../../core/errors.ts";
import { besideFields, fieldsWithout } from "../fields.ts";
import type { Input } from "../input.ts";
import { isObject, type JsonObject } from "../json-text.ts";
import { inUnit, resolveSpans } from "../units.ts";
import type { WriterFactory } from "../writer.ts";
import { findText, jsonArray, parseSpan } from "./records.ts";

const RESULTS = ["annotations", "completions", "predictions"];

const objectsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);

export function isTask(record: JsonObject): boolean {
  return isObject(record.data) && RESULTS.some((name) => Array.isArray(record[name]));
}

/** The last annotation that was not cancelled or, failing that, the last prediction. */
export function readTask(task: JsonObject, { options, report }: Input, source: Source): Document {
  const data = isObject(task.data) ? task.data : task;
  const [text, textField] = findText(data, options, source);
  const fields = fieldsWithout("id" in task ? { id: task.id, ...data } : data, textField === "text" ? "text" : "");
  const post: Document = { text, source, ...(fields && { fields }) };
  const versions = RESULTS.map((name) => objectsIn(task[name]).filter((version) => !version.was_cancelled)).find(
    ({ length }) => length > 0,
  );
  if (!versions || options.ignoreLabels) return post;
  if (versions.length > 1) report.note("lossy", `Of ${versions.length} annotations, the last was read.`, source);
  const spans = objectsIn(versions[versions.length - 1].result).flatMap(({ value, score }) => {
    if (!isObject(value) || !Array.isArray(value.labels)) return [];
    // Some versions write a line break in the span's own text as a backslash and an n.
    const own = `${value.text}`.includes("\\n") ? undefined : value.text;
    return value.labels.map((label) => parseSpan({ score, ...value, text: own, label }, source));
  });
  const checked = spans.every((span) => span.text !== undefined);
  const unit = options.inputOffsets;
  post.entities = resolveSpans(
    text,
    spans,
    unit ? [unit] : checked ? ["codepoint", "utf16"] : ["codepoint"],
    source,
  ).entities;
  return post;
}

/** Entities with scores are a model's, and go under `predictions`. */
export const writeLabelStudio: WriterFactory = ({ offsets = "codepoint", predicted }) =>
  jsonArray(({ text, entities, fields }) => {
    const result = inUnit(text, entities ?? [], offsets).map(({ start, end, text: name, label, score }, index) => ({
      id: `span${index + 1}`,
      from_name: "label",
      to_name: "text",
      type: "labels",
      score,
      value: { start, end, text: name, labels: [label] },
    }));
    const kind = predicted || entities?.some(({ score }) => score !== undefined) ? "predictions" : "annotations";
    return { data: besideFields(fields, { text }), [kind]: entities ? [{ result }] : [] };
  });
