import type { Sentence } from "../features/sentence.ts";
import type { Task } from "./learner.ts";
import type { LinearData } from "./scorer.ts";

const FOR_EACH_TAG = 10;

/** Names each tag's largest weights, by describing a training token that has the attribute. */
export function strongestWeights(
  { lattice, design, bags }: Task,
  vector: Float32Array,
  keys: Int32Array,
  sentences: readonly Sentence[],
): LinearData["strongest"] {
  const { layout } = design;
  const leaders = lattice.tags.names.map((): { attribute: number; weight: number }[] => []);
  const offer = (attribute: number, tag: number, weight: number): void => {
    const top = leaders[tag];
    if (weight <= (top[FOR_EACH_TAG - 1]?.weight ?? 0)) return;
    top.push({ attribute, weight });
    top.sort((a, b) => b.weight - a.weight).splice(FOR_EACH_TAG);
  };
  for (let attribute = 0; attribute < keys.length; attribute++) {
    const row = layout.rows[attribute];
    if (row >= 0)
      for (let tag = 0; tag < leaders.length; tag++)
        offer(attribute, tag, vector[layout.rowsStart + row * lattice.stride + tag]);
    for (let cell = layout.cells[attribute]; cell < layout.cells[attribute + 1]; cell++)
      offer(attribute, layout.cellTags[cell], vector[layout.cellsStart + cell]);
  }
  const nameOf = (attribute: number): string => {
    const token = layout.examples[attribute];
    const index = bags.starts.findIndex((start) => start > token) - 1;
    const named = bags.extractor.describe(sentences[index], token - bags.starts[index]);
    return named.find(({ key }) => key === keys[attribute])?.name as string;
  };
  return Object.fromEntries(
    lattice.tags.names.map((tag, at) => [
      tag,
      leaders[at].map(({ attribute, weight }) => [nameOf(attribute), Number(weight.toFixed(3))]),
    ]),
  );
}
