import * as z from "zod";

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
