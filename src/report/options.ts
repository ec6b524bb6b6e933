import * as z from "zod";
import type { Control } from "../core/options.ts";
import type { Correction } from "../things/corrections.ts";

export const INTERVALS = ["hour", "day", "week", "month"] as const;
export type Interval = (typeof INTERVALS)[number];

export const REPORT_FORMATS = ["html", "xlsx", "csv", "tsv", "json", "geojson"] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export const REPORT_TABLES = ["things", "timeline", "breakdown", "rising", "merges"] as const;
export type ReportTable = (typeof REPORT_TABLES)[number];

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

/** What is counted. */
export const countOptions = z.strictObject({
  by: z.array(z.string().min(1)).optional().describe('count each thing by the values of these columns, or by "file"'),
  interval: z.enum(INTERVALS).optional().describe("the timeline's step (default: chosen from the span of the dates)"),
  dateField: z.string().min(1).optional().describe('the column or field of dates, or "none" (default: detected)'),
  dateOrder: z.enum(["dmy", "mdy", "ymd"]).optional().describe("how to read 01/02/03 (default: as other dates show)"),
  timeZone: z
    .string()
    .refine(isTimeZone, { error: "expected a zone such as Asia/Kolkata" })
    .optional()
    .describe("the zone in which days begin, such as Asia/Kolkata (default: UTC)"),
  top: z.int().min(1).default(500).describe("things of each type that get a timeline, a breakdown and example posts"),
  examples: z.int().min(0).max(1000).default(20).describe("example posts kept for each of them"),
  title: z.string().optional().describe("the page's heading (default: the input's name)"),
});

export type CountOptions = z.input<typeof countOptions> &
  Control & {
    corrections?: readonly Correction[];
    /** A post whose date cannot be read counts as undated. */
    skipInvalid?: boolean;
  };
