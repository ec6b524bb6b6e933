import { type Command, Option } from "commander";
import { readOptions } from "../../corpus/options.ts";
import { evaluateOptions } from "../../evaluate/options.ts";
import { type EvaluateOptions, evaluate, predictionOptions } from "../../node/api/evaluate.ts";
import { runnerOptions } from "../../node/parallel/options.ts";
import { listOptions } from "../../rules/options.ts";
import { evaluationText } from "../evaluation-text.ts";
import { addFlags } from "../flags.ts";
import { terminalControl } from "../terminal.ts";

type Flags = EvaluateOptions & { json?: boolean; confusion?: boolean };

export function define(command: Command): void {
  command
    .argument("<gold>", "a labelled corpus")
    .option("--model <model>", "the model to score, named as for `tag` (default: the bundled one)")
    .addOption(new Option("--predictions <file>", "a system's output for the same posts").conflicts("model"))
    .option("--baseline <system>", "compare with `bundled`, another model or a file of predictions")
    .option("--confusion", "show the confusion matrices")
    .option("--json", "print everything as JSON");
  addFlags(command, evaluateOptions, listOptions, runnerOptions, predictionOptions, readOptions).action(
    async (gold: string, { json, confusion = false, ...options }: Flags) => {
      const result = await evaluate(gold, { ...options, ...terminalControl() });
      console.log(json ? JSON.stringify(result) : evaluationText(result, confusion));
    },
  );
}
