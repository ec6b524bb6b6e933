import * as z from "zod";

const fuzzy = z.boolean().optional().describe("let listed names match despite one typo or stretched letters");
const files = z.array(z.string());
const namesByLabel = z.record(z.string().min(1), z.array(z.string()));

/** What `load` can add to a model, from files. */
export const listOptions = z.strictObject({
  gazetteer: files.optional().describe("files of names to find, one a line, each with a tab or comma and its label"),
  ignore: files.optional().describe("files of names never to give, one a line"),
  fuzzy,
  retype: z.string().optional().describe("a typing model that gives the types of the spans found"),
});

export interface ListOptions extends Pick<Lists, "fuzzy"> {
  gazetteer?: string | string[];
  ignore?: string | string[];
  retype?: string;
}

/** Word lists in memory. */
export const listsInMemory = z.strictObject({
  gazetteer: namesByLabel.optional().describe("names to find, by label"),
  ignore: z
    .union([z.array(z.string()), namesByLabel])
    .optional()
    .describe('names never to give, or never to give with some label ("*" is any)'),
  fuzzy,
});

export type Lists = z.input<typeof listsInMemory>;
