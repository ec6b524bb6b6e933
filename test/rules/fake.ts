import { entityAt } from "../../src/core/document.ts";
import type { Model, ModelData } from "../../src/core/model/model.ts";
import { learnSegmenter } from "../../src/core/text/segmenter.ts";
import { nodeHost } from "../../src/node/host/host.ts";
import { Tagger } from "../../src/tagger/tagger.ts";

const TYPES: Record<string, string> = {
  paris: "LOCATION",
  london: "LOCATION",
  donald: "PERSON",
  trump: "PERSON",
  hilton: "PERSON",
  nasa: "ORGANIZATION",
  friday: "WORK",
};

/** Knows a few words and, like a careless model, takes in any markup beside them. A run has its last word's type. */
const find: NonNullable<Model["find"]> = ({ text, tokens }) => {
  const entities = [];
  let run: { start: number; end: number; label?: string } | undefined;
  for (const token of [...tokens, { start: text.length, end: text.length }]) {
    const word = text.slice(token.start, token.end).toLowerCase();
    if (TYPES[word] || /^(?:rt$|[#@]|http)/.test(word)) {
      run = { start: run?.start ?? token.start, end: token.end, label: TYPES[word] ?? run?.label };
      continue;
    }
    if (run?.label) entities.push({ ...entityAt(text, run, run.label), score: 0.9 });
    run = undefined;
  }
  return entities;
};

export function fakeTagger(fields: Partial<ModelData> = {}, batched = false): Tagger {
  const data: ModelData = {
    kind: "fake",
    labels: ["LOCATION", "ORGANIZATION", "PERSON", "WORK"],
    social: true,
    segmenter: learnSegmenter(Array(20).fill("pray for paris, we love to apply")),
    recipe: { name: "fake" },
    fingerprints: new Float64Array(),
    ...fields,
  };
  return Reflect.construct(Tagger, [data, batched ? { findAll: async (all) => all.map(find) } : { find }, nodeHost]);
}

/** Each entity as `text/LABEL`, cut from the post by its offsets. */
export function shown(text: string, entities: { start: number; end: number; label: string }[]): string[] {
  return entities.map(({ start, end, label }) => `${text.slice(start, end)}/${label}`);
}
