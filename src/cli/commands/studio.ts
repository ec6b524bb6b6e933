import type { Command } from "commander";
import { studioOptions } from "../../server/studio/options.ts";
import { studio } from "../../server/studio/studio.ts";
import { addFlags, flagsOf } from "../flags.ts";
import { untilStopped, withToken } from "../serving.ts";
import { say, terminalControl } from "../terminal.ts";

export function define(command: Command): void {
  command.argument("[project]", "the project's file, made if it is not there", "project.studio");
  addFlags(command, studioOptions).action(async (project: string, flags) => {
    const { signal } = terminalControl();
    const options = withToken(flagsOf(studioOptions, flags));
    const server = await studio(project, options);
    say(`Your work is saved in ${project}. Open this address, and press Ctrl-C here when you are done:`);
    console.log(`${server.url}/${options.token ? `?token=${encodeURIComponent(options.token)}` : ""}`);
    await untilStopped(server, signal);
  });
}
