// The command: a table of subcommands, and the exit status for each error. Each file of commands/ only parses its
// flags (made from zod schemas by flags.ts), calls the library, and prints through terminal.ts and table.ts.

import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { MixtagError } from "../core/errors.ts";
import { fileError } from "../node/io/files.ts";
import { say } from "./terminal.ts";

/** A file of commands/ adds its arguments, flags and action to the command that it is given. */
type CommandModule = { define(command: Command): void };

const COMMANDS: Record<string, [summary: string, load: () => Promise<CommandModule>]> = {
  tag: ["find the entities in files, standard input or one text", () => import("./commands/tag.ts")],
  report: ["count who and what was named, when and where", () => import("./commands/report.ts")],
  train: ["train a model on labelled posts", () => import("./commands/train.ts")],
  inspect: [
    "show a model's recipe and weights, or why it labels a span as it does",
    () => import("./commands/inspect.ts"),
  ],
  convert: ["write posts or a corpus in another format", () => import("./commands/convert.ts")],
  check: ["count a corpus's entities and list its faults", () => import("./commands/check.ts")],
  split: ["divide a corpus into training, development and test sets, or folds", () => import("./commands/split.ts")],
  distill: ["teach a fast compact model from other models and unlabelled posts", () => import("./commands/distill.ts")],
  data: ["list and download public corpora and word lists", () => import("./commands/data.ts")],
  serve: ["answer tagging requests over HTTP", () => import("./commands/serve.ts")],
  worker: ["take jobs from a queue", () => import("./commands/worker.ts")],
  eval: ["score a model or predictions against a labelled corpus", () => import("./commands/eval.ts")],
  vectors: ["prune, quantise and search word vectors", () => import("./commands/vectors.ts")],
  sweep: ["compare recipes, learners and features, and write a report", () => import("./commands/sweep.ts")],
  studio: ["label posts and train a model, in the browser", () => import("./commands/studio.ts")],
};

/** Commander lets the last of two values win, which leaves the first without effect. Lists and pairs add up. */
function refuseRepeats(command: Command): void {
  for (const option of command.options.filter(({ required }) => required)) {
    let first: string | undefined;
    command.on(`option:${option.name()}`, (value: string) => {
      first ??= value;
      if (first === value || typeof command.getOptionValue(option.attributeName()) === "object") return;
      command.error(`error: ${option.long} takes one value, and was given "${first}" and "${value}"`);
    });
  }
  command.commands.forEach(refuseRepeats);
}

/** Only the command that was asked for is loaded, which keeps the start quick. */
export async function createProgram(words: readonly string[]): Promise<Command> {
  const program = new Command("mixtag").description(manifest.description).version(manifest.version).exitOverride();
  const wanted = words[0] === "help" ? words[1] : words[0];
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (name !== wanted) continue;
    (await load()).define(command);
    refuseRepeats(command);
  }
  return program;
}

/** Tells the user what went wrong, and gives the exit status. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if ((error as Error).name === "AbortError") {
    say("mixtag: cancelled.");
    return 130;
  }
  say(`mixtag: ${error instanceof MixtagError ? error.message : (error as Error).stack}`);
  return error instanceof MixtagError && error.code === "usage" ? 2 : 1;
}

export async function runProgram(words: readonly string[]): Promise<void> {
  // A reader that has seen enough, such as `head`, is no failure.
  process.stdout.on("error", (error: NodeJS.ErrnoException) =>
    process.exit(error.code === "EPIPE" ? 0 : report(fileError(error, "stdout", "output"))),
  );
  try {
    await (await createProgram(words)).parseAsync(words, { from: "user" });
  } catch (error) {
    process.exitCode = report(error);
    // A pending read of a live feed would keep the command from ending.
    process.stdin.destroy();
  }
}
