import * as z from "zod";

export const runnerOptions = z.strictObject({
  threads: z.int().min(1).max(256).optional().describe("threads to work on (default: one for each core)"),
  queue: z
    .url({ protocol: /^rediss?$/, error: "expected an address such as redis://127.0.0.1:6379" })
    .optional()
    .describe("hand the work to `mixtag worker` processes through Valkey or Redis at this redis:// address"),
});

export type RunnerOptions = z.input<typeof runnerOptions>;
