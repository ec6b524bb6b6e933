import type { Command } from "commander";
import { cleanOptions } from "../../corpus/clean.ts";
import { readOptions } from "../../corpus/options.ts";
import { distillOptions } from "../../models/neural/distill/options.ts";
import { distill } from "../../node/api/distill.ts";
import { save } from "../../node/host/models.ts";
import { runnerOptions } from "../../node/parallel/options.ts";
import { addFlags, gather } from "../flags.ts";
import { checkModelOutput } from "../outputs.ts";
import { say, terminalControl } from "../terminal.ts";

export function define(command: Command): void {
  command
    .argument("<files...>", "unlabelled posts")
    .requiredOption("--teacher <model>", "a model to learn from; several are averaged", gather)
    .requiredOption("-o, --output <model>", "the compact model to write")
    .option("--labelled <file>", "labelled posts to learn from as well", gather)
    .option("--dev <file>", "held-out labelled posts, for the bias against O and to calibrate scores", gather);
  addFlags(command, distillOptions, cleanOptions, runnerOptions, readOptions).action(
    async (files: string[], { output, ...flags }) => {
      await checkModelOutput(
        output,
        [files, flags.teacher, flags.labelled, flags.dev, flags.base, flags.vectors, flags.names].flat(),
      );
      const options = { checkpoint: `${output}.lessons`, ...flags, ...terminalControl() };
      const student = await distill(files, options);
      await save(student, output);
      say(`Wrote ${output}: labels ${student.labels.join(", ")}.`);
      say(`The teachers' answers are in ${options.checkpoint}; delete it unless you will train again.`);
    },
  );
}
