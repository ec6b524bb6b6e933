import * as z from "zod";
import { OFFSET_UNITS } from "../core/text/offsets.ts";

export const tagOptions = z.strictObject({
  minScore: z.number().min(0).max(1).optional().describe("drop entities whose score is lower"),
  labels: z.array(z.string()).optional().describe("keep only these types"),
  values: z.boolean().optional().describe("also find dates, times, money, distances, counts and quantities"),
  handles: z.boolean().optional().describe("also give each @handle a type"),
  link: z.boolean().optional().describe("give each name the id of the thing it stands for, and places coordinates"),
  near: z
    .string()
    .max(500)
    .optional()
    .describe('with link, where the posts are from: a place, a country code or "LAT,LON"'),
  offsets: z.enum(OFFSET_UNITS).optional().describe("what start and end count (default: utf16)"),
});

export type TagOptions = z.input<typeof tagOptions>;
