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

/** A gazetteer's name with what `link` is to give for it. */
export const listedThing = z
  .strictObject({
    name: z.string().min(1),
    id: z.string().min(1).optional(),
    aliases: z.array(z.string().min(1)).optional(),
    lat: z.number().min(-90).max(90).optional(),
    lon: z.number().min(-180).max(180).optional(),
    country: z.string().optional(),
  })
  .refine(({ lat, lon }) => (lat === undefined) === (lon === undefined), { error: "A position needs lat and lon" });

export type ListedName = string | z.input<typeof listedThing>;

/** Each label's names and aliases. */
export function namesOnly(lists: Record<string, ListedName[]>): Record<string, string[]> {
  const spellingsOf = (item: ListedName): string[] =>
    typeof item === "string" ? [item] : [item.name, ...(item.aliases ?? [])];
  return Object.fromEntries(Object.entries(lists).map(([label, items]) => [label, items.flatMap(spellingsOf)]));
}

/** Word lists in memory. */
export const listsInMemory = z.strictObject({
  gazetteer: z
    .record(z.string().min(1), z.array(z.union([z.string(), listedThing])))
    .optional()
    .describe("names to find, by label"),
  ignore: z
    .union([z.array(z.string()), namesByLabel])
    .optional()
    .describe('names never to give, or never to give with some label ("*" is any)'),
  fuzzy,
});

export type Lists = z.input<typeof listsInMemory>;
