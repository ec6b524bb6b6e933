import type * as z from "zod";
import type { networkOptions } from "../../training/options.ts";

export type NetworkOptions = z.input<typeof networkOptions>;
export type NetworkSettings = Required<NetworkOptions>;

/** The options that were given, over the defaults. */
export function settingsOf(options: NetworkOptions | undefined, defaults: NetworkSettings): NetworkSettings {
  return {
    ...defaults,
    ...Object.fromEntries(Object.entries(options ?? {}).filter(([, value]) => value !== undefined)),
  };
}
