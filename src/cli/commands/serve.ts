import type { Command } from "commander";
import { serveOptions } from "../../server/options.ts";
import { serve } from "../../server/serve.ts";
import { addFlags, flagsOf } from "../flags.ts";
import { untilStopped, withToken } from "../serving.ts";
import { say, terminalControl } from "../terminal.ts";

export function define(command: Command): void {
  addFlags(command, serveOptions).action(async (flags) => {
    const control = terminalControl();
    const service = await serve(withToken(flagsOf(serveOptions, flags)), control);
    say(`Serving ${service.models.map(({ name }) => name).join(", ")} at ${service.url}`);
    await untilStopped(service, control.signal);
  });
}
