import type { Command } from "commander";
import { cleanOptions } from "../../corpus/clean.ts";
import { readOptions } from "../../corpus/options.ts";
import { describeTraining } from "../../models/linear/inspect.ts";
import { trainOptions } from "../../models/training/options.ts";
import { save } from "../../node/host/models.ts";
import { train } from "../../node/host/train.ts";
import { recipeNames } from "../../node/io/recipes.ts";
import { addFlags, gather } from "../flags.ts";
import { checkModelOutput } from "../outputs.ts";
import { say, terminalControl } from "../terminal.ts";

export function define(command: Command): void {
  command
    .argument("[files...]", "labelled corpora; a helper's recipe needs none")
    .requiredOption("-o, --output <model>", "the model file to write")
    .option("--dev <file>", "held-out posts, for early stopping and the bias against O", gather)
    .option("--exclude <file>", "posts to keep out of helpers' corpora, such as a test set", gather)
    .option("--recipe <name>", `a recipe file, a CRF++ template file, or one of ${recipeNames().join(", ")}`);
  addFlags(command, trainOptions, cleanOptions, readOptions).action(async (files: string[], { output, ...flags }) => {
    if (files.length === 0 && !flags.recipe) command.error("error: name a corpus to train on");
    await checkModelOutput(
      output,
      [files, flags.dev, flags.exclude, flags.recipe, flags.base, flags.vectors, flags.posts].flat(),
    );
    const tagger = await train(files, { ...flags, ...terminalControl() });
    await save(tagger, output);
    for (const line of describeTraining(tagger.data)) say(line);
    say(`Wrote ${output}: recipe ${tagger.data.recipe.name}, labels ${tagger.labels.join(", ")}.`);
  });
}
