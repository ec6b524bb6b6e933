import { once } from "node:events";
import { say } from "./terminal.ts";

/** Takes the token from the environment, where other users of the machine cannot see it, unless a flag gave one. */
export function withToken<Options extends { token?: string }>(options: Options): Options {
  return { ...options, token: options.token ?? (process.env.MIXTAG_TOKEN || undefined) };
}

/** Waits for `signal` (see `terminalControl`), then closes the service in good order. */
export async function untilStopped(service: { close(): Promise<void> }, signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, "abort");
  say("Finishing the work in flight.");
  await service.close();
}
