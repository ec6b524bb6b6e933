import * as z from "zod";
import { runnerOptions } from "../node/parallel/options.ts";
import { type ListOptions, listOptions } from "../rules/options.ts";
import type { ModelSource } from "../tagger/load.ts";
import { tagOptions } from "../tagger/options.ts";
import type { Tagger } from "../tagger/tagger.ts";

export const listenOptions = z.strictObject({
  host: z.string().min(1).default("127.0.0.1").describe("the address to listen on; any but loopback needs a token"),
  port: z.int().min(0).max(65535).default(8080).describe("the port to listen on; 0 picks a free one"),
  token: z
    .string()
    .regex(/^[\w.~+/=-]+$/, "expected only letters, digits and _ . ~ + / = -")
    .optional()
    .describe("the secret that requests must send as `Authorization: Bearer …` (default: $MIXTAG_TOKEN)"),
  allowHosts: z.array(z.string()).optional().describe("further names to answer to, such as a reverse proxy's"),
  allowOrigins: z
    .array(z.url({ protocol: /^https?$/ }))
    .optional()
    .describe("sites whose pages may call the server, such as https://app.example.com"),
});

export type ListenOptions = z.input<typeof listenOptions>;
export type ListenSettings = z.output<typeof listenOptions>;

export const serveOptions = z.strictObject({
  model: z.string().optional().describe('the model to serve, named "default" (default: the bundled one)'),
  models: z
    .record(z.string(), z.string())
    .optional()
    .describe("models by name, as NAME=FILE; without --model the first is the default"),
  ...tagOptions.shape,
  ...listOptions.shape,
  ...listenOptions.shape,
  threads: runnerOptions.shape.threads.describe("tagging threads (default: one fewer than the cores)"),
  maxBody: z.int().min(1).default(1_048_576).describe("the most bytes in a request"),
  maxBatch: z.int().min(1).default(1000).describe("the most posts in a request"),
  maxQueue: z.int().min(1).default(10_000).describe("the most posts waiting or being tagged"),
});

/** The library also takes models as bytes, addresses or taggers. */
export type ServeOptions = Omit<z.input<typeof serveOptions>, "model" | "models" | keyof ListOptions> &
  ListOptions & {
    model?: ModelSource | Tagger;
    models?: Record<string, ModelSource | Tagger>;
  };

export type Limits = Pick<z.output<typeof serveOptions>, "maxBody" | "maxBatch" | "maxQueue">;
