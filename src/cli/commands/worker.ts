import type { Command } from "commander";
import { worker } from "../../node/parallel/open.ts";
import { workerOptions } from "../../node/parallel/options.ts";
import { addFlags, flagsOf } from "../flags.ts";
import { untilStopped } from "../serving.ts";
import { say, terminalControl } from "../terminal.ts";

export function define(command: Command): void {
  addFlags(command, workerOptions).action(async (flags) => {
    const control = terminalControl();
    const running = await worker(flagsOf(workerOptions, { queue: process.env.MIXTAG_QUEUE, ...flags }), control);
    say(`Taking jobs from ${running.address}, ${running.threads} at a time.`);
    await untilStopped(running, control.signal);
  });
}
