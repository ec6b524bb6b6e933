import { resolve } from "node:path";
import type { Command } from "commander";
import { refuseUnused } from "../../core/options.ts";
import { cleanOptions } from "../../corpus/clean.ts";
import { readOptions } from "../../corpus/options.ts";
import { formatRow } from "../../corpus/rows.ts";
import { describeTraining } from "../../models/linear/inspect.ts";
import { trainOptions } from "../../models/training/options.ts";
import { describeSummary, type TrainingSummary } from "../../models/training/summary.ts";
import { save } from "../../node/host/models.ts";
import { train } from "../../node/host/train.ts";
import { recipeNames } from "../../node/io/recipes.ts";
import { refuseOverwrite, writeAtomically } from "../../node/io/streams.ts";
import { addFlags, gather } from "../flags.ts";
import { checkModelOutput } from "../outputs.ts";
import { say, terminalControl } from "../terminal.ts";

/** In a gazetteer's format, so that what is left of it can be given to --names. */
function suggestionTable({ suggestions }: TrainingSummary): string {
  const rows = suggestions.map(({ name, label, mentions }) => [name, label, mentions]);
  return [["name", "label", "mentions"], ...rows].map((row) => formatRow(row, "\t")).join("");
}

export function define(command: Command): void {
  command
    .argument("[files...]", "labelled corpora, or with --names unlabelled posts; a helper's recipe needs none")
    .requiredOption("-o, --output <model>", "the model file to write")
    .option("--dev <file>", "held-out posts, for early stopping and the bias against O", gather)
    .option("--names <file>", "names to label the posts with, as for --gazetteer", gather)
    .option("--unlabelled <file>", "more posts like yours, as counter-examples", gather)
    .option("--suggest <file>", "write the further names found in the unlabelled posts, for you to check")
    .option("--exclude <file>", "posts to keep out of helpers' corpora, such as a test set", gather)
    .option("--recipe <name>", `a recipe file, a CRF++ template file, or one of ${recipeNames().join(", ")}`);
  addFlags(command, trainOptions, cleanOptions, readOptions).action(async (files: string[], options) => {
    const { output, suggest, ...flags } = options;
    if (files.length === 0 && !flags.recipe) command.error("error: name a corpus to train on");
    if (!flags.names && !flags.unlabelled) refuseUnused({ suggest }, "without --names or --unlabelled");
    const { dev, names, unlabelled, exclude, recipe, base, vectors, posts } = flags;
    const inputs = [files, dev, names, unlabelled, exclude, recipe, base, vectors, posts].flat();
    await checkModelOutput(output, inputs);
    await refuseOverwrite(suggest, inputs);
    if (suggest && resolve(suggest) === resolve(output)) command.error("error: --suggest and -o name the same file");
    let summary: TrainingSummary | undefined;
    const tagger = await train(files, { ...flags, ...terminalControl(), onSummary: (given) => (summary = given) });
    await save(tagger, output);
    for (const line of summary ? describeSummary(summary) : describeTraining(tagger.data)) say(line);
    if (suggest && summary) {
      await writeAtomically(suggest, suggestionTable(summary));
      say(`Wrote ${suggest}: ${summary.suggestions.length} names. Delete the wrong ones, and add --names ${suggest}.`);
    }
    say(`Wrote ${output}: recipe ${tagger.data.recipe.name}, labels ${tagger.labels.join(", ")}.`);
  });
}
