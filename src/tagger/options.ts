import * as z from "zod";
import { findOptions } from "../core/model/find-options.ts";
import { OFFSET_UNITS } from "../core/text/offsets.ts";

export const tagOptions = z.strictObject({
  ...findOptions.shape,
  labels: z.array(z.string()).optional().describe("keep only these types"),
  link: z.boolean().optional().describe("give each name the id of the thing it stands for, and places coordinates"),
  near: z
    .string()
    .max(500)
    .optional()
    .describe('with link, where the posts are from: a place, a country code or "LAT,LON"'),
  offsets: z.enum(OFFSET_UNITS).optional().describe("what start and end count (default: utf16)"),
});

export type TagOptions = z.input<typeof tagOptions>;
