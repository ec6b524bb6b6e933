import type { Command } from "commander";
import { modelOfKind } from "../../core/model/model.ts";
import { load } from "../../node/host/models.ts";
import { type Inspection, inspect, inspectOptions } from "../../tagger/inspect.ts";
import { addFlags, flagsOf } from "../flags.ts";
import { printable } from "../table.ts";

const FEATURES_SHOWN = 8;

function featureLines(features: [string, number][]): string[] {
  return features
    .slice(0, FEATURES_SHOWN)
    .map(([name, weight]) => `  ${weight.toFixed(2).padStart(6)}  ${printable(name)}`);
}

function modelLines({ kind, labels, recipe, posts, training, strongest }: Inspection): string[] {
  return [
    `${modelOfKind(kind).replace("a", "A")}, learnt from ${posts} labelled posts. Labels: ${labels.join(", ")}`,
    ...training,
    `\nRecipe: ${JSON.stringify(recipe, null, 2).replace(/\[[^[\]{}]*\]/g, (list) => list.replace(/\s*\n\s*/g, " "))}`,
    ...Object.entries(strongest).flatMap(([step, tags]) =>
      Object.entries(tags).flatMap(([tag, features]) => [`\n${step}: strongest for ${tag}`, ...featureLines(features)]),
    ),
  ];
}

function explanationLines({ entities = [], explanations = [] }: Inspection): string[] {
  return [
    `Found: ${entities.map(({ text, label, score }) => `${printable(text)} (${label}, ${score})`).join(", ") || "nothing"}`,
    ...explanations.flatMap(({ step, token, tag, probability, rival, features }) => [
      `\n${step}: "${printable(token)}" is ${tag} (${probability.toFixed(2)}) rather than ${rival}`,
      ...featureLines(features),
    ]),
  ];
}

export function define(command: Command): void {
  command
    .argument("[model]", "a model file (default: the bundled model)")
    .option("--model <file>", "the same, as in other commands")
    .option("--json", "print JSON");
  addFlags(command, inspectOptions).action(async (model: string | undefined, flags) => {
    if (model !== undefined && flags.model !== undefined) command.error("error: name one model");
    const inspection = inspect(await load(model ?? flags.model), flagsOf(inspectOptions, flags));
    const lines = inspection.explanations ? explanationLines(inspection) : modelLines(inspection);
    console.log(flags.json ? JSON.stringify(inspection, null, 2) : lines.join("\n"));
  });
}
