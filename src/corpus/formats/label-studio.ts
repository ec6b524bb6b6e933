// Label Studio's tasks, which keep people's annotations apart from models' predictions. Offsets count code points, or
// UTF-16 units in old exports.

import type { Document } from "../../core/document.ts";
import type { Source } from "../../core/errors.ts";
import { besideFields, fieldsWithout, findText, noTextField } from "../fields.ts";
import type { Input } from "../input.ts";
import { isObject, type JsonObject } from "../json-text.ts";
import { asLabelled } from "../predictions.ts";
import { type InputUnit, inUnit } from "../units.ts";
import type { WriterFactory } from "../writer.ts";
import { jsonArray } from "./record-writers.ts";
import { entitiesIn } from "./span-lists.ts";

const objectsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);
const timeOf = ({ updated_at, created_at }: JsonObject): string => `${updated_at ?? created_at ?? ""}`;

export function isTask(record: JsonObject): boolean {
  return (
    isObject(record.data) && ["annotations", "completions", "predictions"].some((name) => Array.isArray(record[name]))
  );
}

/** The one marked as ground truth or, failing that, the latest. */
function chosen(versions: JsonObject[]): JsonObject | undefined {
  const ordered = [...versions].sort((a, b) => timeOf(a).localeCompare(timeOf(b), "en", { numeric: true }));
  return ordered.filter(({ ground_truth }) => ground_truth).at(-1) ?? ordered.at(-1);
}

export function readTask(task: JsonObject, { options, report }: Input, source: Source): Document | undefined {
  const { textField, inputOffsets, ignoreLabels, readPredictions, acceptPredictions } = options;
  const data = task.data as JsonObject;
  const [text, name] = findText(data, textField, source) ?? [];
  if (text === undefined) throw noTextField(Object.keys(data), textField, source);
  const fields = fieldsWithout("id" in task ? { id: task.id, ...data } : data, name === "text" ? "text" : "");
  const post: Document = { text, source, ...(fields && { fields }) };
  if (ignoreLabels) return post;

  const all = [...objectsIn(task.annotations), ...objectsIn(task.completions)];
  const annotations = all.filter(({ was_cancelled, skipped }) => !was_cancelled && !skipped);
  if (all.length > 0 && annotations.length === 0) return void report.tally("Cancelled tasks, left out", source);
  const predictions = objectsIn(task.predictions);
  const versions = readPredictions || (acceptPredictions && annotations.length === 0) ? predictions : annotations;
  const version = chosen(versions);
  if (!version) {
    if (readPredictions) report.tally("Tasks with no prediction", source);
    else if (predictions.length > 0)
      report.tally("Tasks read as unlabelled, having only predictions (see --accept-predictions)", source);
    return post;
  }
  if (versions.length > 1)
    report.tally("Tasks with several results, of which the ground truth or the latest was read", source);
  const spans = objectsIn(version.result).flatMap(({ value, score }) =>
    isObject(value) && Array.isArray(value.labels) ? [{ score, ...value }] : [],
  );
  const units = (checked: boolean): InputUnit[] =>
    inputOffsets ? [inputOffsets] : checked ? ["codepoint", "utf16"] : ["codepoint"];
  post.entities = entitiesIn(post, spans, units, report);
  // An annotation that began as a prediction still has its scores.
  return versions === predictions ? { ...post, predicted: true } : asLabelled(post);
}

export const writeLabelStudio: WriterFactory = ({ offsets = "codepoint", predicted: allPredicted }) =>
  jsonArray(({ text, entities, fields, predicted = allPredicted }, id) => {
    const result = inUnit(text, entities ?? [], offsets).map(({ start, end, text: name, label, score }, index) => ({
      id: `span${index + 1}`,
      from_name: "label",
      to_name: "text",
      type: "labels",
      score,
      value: { start, end, text: name, labels: [label] },
    }));
    const task = { id, data: besideFields(fields, { text }), annotations: [] };
    return entities ? { ...task, [predicted ? "predictions" : "annotations"]: [{ result }] } : task;
  });
