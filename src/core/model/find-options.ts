import * as z from "zod";

/** What a model is asked to find. Tagging and scoring share these. */
export const findOptions = z.strictObject({
  minScore: z.number().min(0).max(1).optional().describe("drop entities whose score is lower"),
  values: z.boolean().optional().describe("also find dates, times, money, distances, counts and quantities"),
  handles: z.boolean().optional().describe("also give each @handle a type"),
});

export type FindOptions = z.input<typeof findOptions>;
