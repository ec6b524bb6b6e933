import type { Context } from "hono";
import * as z from "zod";
import { parseWith } from "../../core/options.ts";
import { Refusal, readJson } from "../errors.ts";

/** Validates a request. What a person can get wrong has a whole sentence for a message, which names no field. */
export function parseRequest<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const plain = error.issues.find(({ message }) => message.endsWith("."));
  if (plain) throw new Refusal(400, plain.message);
  return parseWith(schema, value);
}

export async function readRequest<Schema extends z.ZodType>(c: Context, schema: Schema): Promise<z.output<Schema>> {
  return parseRequest(schema, await readJson(c, z.unknown()));
}
