// Steps that combine the answers of earlier ones.
import * as z from "zod";
import type { Entity } from "../../../core/document.ts";
import { MixtagError } from "../../../core/errors.ts";
import { fillIn } from "../../../rules/merge.ts";
import { layerOf, type Step, type StepKind, type Steps, stepFields } from "../step.ts";

function earlier(steps: Steps, name: string, fits: (step: Step) => unknown, need: string): Step {
  const step = steps.get(name);
  if (step && fits(step)) return step;
  throw new MixtagError(
    "input",
    `The recipe has no earlier step "${name}" that ${need}.`,
    "Correct the name, or the order of the steps.",
  );
}

export const chooseSpec = z.strictObject({
  ...stepFields,
  type: z.literal("choose"),
  /** The step whose tag decides, and for each tag (or "*") the step whose tag is taken. */
  by: z.string(),
  cases: z.record(z.string(), z.string()),
});

export const choose: StepKind<z.output<typeof chooseSpec>, undefined> = {
  reads: ({ by, cases }) => [by, ...Object.values(cases)],
  open({ by, cases }, _data, steps) {
    for (const name of [by, ...Object.values(cases)])
      earlier(steps, name, ({ gives }) => gives === "tags", "tags tokens");
    return {
      gives: "tags",
      annotate: ({ layers }) => ({
        tags: layers[by].tags?.map((tag = "*", t) => layers[cases[tag] ?? cases["*"]]?.tags?.[t]),
      }),
    };
  },
};

export const mergeSpec = z.strictObject({
  ...stepFields,
  type: z.literal("merge"),
  /** Where spans overlap, the earlier step's wins. */
  from: z.array(z.string()).min(1),
  /** Only spans that this step also found, whatever its label, take part. */
  within: z.string().optional(),
});

export const merge: StepKind<z.output<typeof mergeSpec>, undefined> = {
  reads: ({ from, within }) => (within ? [...from, within] : from),
  open({ from, within }, _data, steps) {
    const labelsOf = (name: string): string[] =>
      earlier(steps, name, ({ labels }) => labels, "finds entities").labels as string[];
    if (within) labelsOf(within);
    return {
      gives: "tags",
      labels: [...new Set(from.flatMap(labelsOf))].sort(),
      gate: within,
      annotate(sentence, _wanted, read) {
        const entitiesOf = (name: string): Entity[] => sentence.layers[name].entities ?? [];
        const gates = within ? new Map(entitiesOf(within).map((entity) => [entity.start, entity])) : undefined;
        let merged: Entity[] = [];
        for (const name of from) {
          const admitted = entitiesOf(name).filter(({ start, end }) => !gates || gates.get(start)?.end === end);
          const scored = admitted.map((entity) => {
            const gate = gates?.get(entity.start);
            return gate ? { ...entity, score: Math.min(entity.score ?? 1, gate.score ?? 1) } : entity;
          });
          merged = fillIn(merged, scored);
        }
        return layerOf(sentence, merged, read);
      },
    };
  },
};
