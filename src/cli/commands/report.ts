import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import { readOptions } from "../../corpus/options.ts";
import { type ReportOptions, report, reportFileOptions, sourceOptions, taggingOptions } from "../../node/api/report.ts";
import { STANDARD } from "../../node/io/streams.ts";
import { countOptions } from "../../report/options.ts";
import type { Report } from "../../report/types.ts";
import { listOptions } from "../../rules/options.ts";
import { addFlags, gather } from "../flags.ts";
import { filesOrPipe } from "../inputs.ts";
import { say, terminalControl } from "../terminal.ts";

function outline({ posts, retweets, things, merges, timeline }: Report): string {
  const dates = timeline ? `by ${timeline.interval} of "${timeline.field}" (${timeline.timeZone})` : "with no dates";
  return `Posts: ${posts}, and retweets: ${retweets}, ${dates}. Things: ${things.length}. Merges: ${merges.length}.`;
}

async function run(files: string[], { output = [STANDARD], ...flags }: ReportOptions): Promise<void> {
  const paths = filesOrPipe(files, "Name a file of posts.");
  // V8 would let garbage pile up to three times the size of what is in use, which here is a hundred megabytes or more.
  setFlagsFromString("--heap-growing-percent=100");
  say(outline(await report(paths, { ...flags, ...terminalControl(), output })));
}

export function define(command: Command): void {
  command
    .argument("[file...]", "posts in any format; none, or -, reads standard input")
    .option("-o, --output <file>", "write .html, .xlsx, .csv, .json or .geojson; may be given again", gather)
    .option("--model <model>", "small, accurate, hf:OWNER/NAME, a folder, or a .mixtag file or address");
  addFlags(command, countOptions, sourceOptions, reportFileOptions, taggingOptions, listOptions, readOptions).action(
    run,
  );
}
