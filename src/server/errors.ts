import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type * as z from "zod";
import { MixtagError } from "../core/errors.ts";

/** The stable name of each status that a server answers with. */
const CODES = {
  400: "bad_request",
  401: "unauthorized",
  403: "forbidden",
  404: "not_found",
  405: "method_not_allowed",
  409: "conflict",
  413: "too_large",
  429: "busy",
  500: "failure",
} as const;

export type ErrorStatus = keyof typeof CODES;

/** A request that is turned down. `field` is the path of the part of it at fault, such as `texts.2`. */
export class Refusal extends Error {
  constructor(
    readonly status: ErrorStatus,
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}

const HEADERS: Partial<Record<ErrorStatus, Record<string, string>>> = {
  401: { "www-authenticate": "Bearer" },
  429: { "retry-after": "1" },
};

/** Every error has this body: `{"error": {"code", "message", "field"?}}`. */
export function refuse(status: ErrorStatus, message: string, field?: string): Response {
  return new Response(JSON.stringify({ error: { code: CODES[status], message, field } }), {
    status,
    headers: { "content-type": "application/json", ...HEADERS[status] },
  });
}

/** For `app.onError`. An unexpected error's message is withheld, because it may quote a post. */
export function errorResponse(error: Error): Response {
  if (error instanceof Refusal) return refuse(error.status, error.message, error.field);
  if (error instanceof HTTPException && error.status in CODES) {
    return refuse(error.status as ErrorStatus, error.message);
  }
  if (error instanceof MixtagError) {
    return refuse(error.code === "limit" ? 413 : ["usage", "input"].includes(error.code) ? 400 : 500, error.message);
  }
  return refuse(500, "The server failed on this request.");
}

/** Strict, because replacing a bad byte would shift every offset after it. */
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** For a body that could not be read: the client left, which is no fault of the server's. */
export function cutShort(): never {
  throw new Refusal(400, "The body was cut short.");
}

/** A request's JSON body, validated. */
export async function readJson<Schema extends z.ZodType>(context: Context, schema: Schema): Promise<z.output<Schema>> {
  return parseBody(new Uint8Array(await context.req.arrayBuffer().catch(cutShort)), schema);
}

export function parseBody<Schema extends z.ZodType>(bytes: Uint8Array, schema: Schema): z.output<Schema> {
  let body: unknown;
  try {
    body = JSON.parse(utf8.decode(bytes));
  } catch (error) {
    throw new Refusal(400, `The body is not valid ${error instanceof SyntaxError ? "JSON" : "UTF-8"}.`);
  }
  const result = schema.safeParse(body);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = [...issue.path, ...(issue.code === "unrecognized_keys" ? [issue.keys[0]] : [])].join(".");
  throw new Refusal(400, `Bad ${field ? `value for "${field}"` : "body"}: ${issue.message}.`, field || undefined);
}
