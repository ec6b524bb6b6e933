import * as z from "zod";

const size = (most: number): z.ZodNumber => z.number().int().min(8).max(most).multipleOf(8);

/** Each kind of model has its own defaults. */
export const networkOptions = z.strictObject({
  width: size(1024).optional().describe("numbers in a word's row"),
  hidden: size(512).optional().describe("LSTM units in each direction"),
  convolutions: z.number().int().min(0).max(8).optional().describe("layers after the LSTM"),
  iterations: z.number().int().min(1).optional().describe("passes over the posts"),
  learningRate: z.number().positive().max(1).optional().describe("Adam's largest step"),
  dropout: z.number().min(0).max(0.9).optional().describe("the share of values zeroed while training"),
  batch: z.number().int().min(1).max(65536).optional().describe("tokens in each update"),
  seed: z.number().int().optional().describe("the same seed gives the same model"),
});

export type NetworkOptions = z.input<typeof networkOptions>;
export type NetworkSettings = Required<NetworkOptions>;

/** The options that were given, over the defaults. */
export function settingsOf(options: NetworkOptions | undefined, defaults: NetworkSettings): NetworkSettings {
  return {
    ...defaults,
    ...Object.fromEntries(Object.entries(options ?? {}).filter(([, value]) => value !== undefined)),
  };
}
