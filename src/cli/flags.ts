import { type Command, InvalidArgumentError, Option } from "commander";
import type * as z from "zod";
import { flagOf } from "../core/options.ts";
import { readOptions, writeOptions } from "../corpus/options.ts";

type Schema = z.core.$ZodTypes;

/** Many commands share these flags, so help lists them apart from a command's own. */
const HEADINGS = Object.entries({ "Reading the input:": readOptions, "Writing the output:": writeOptions });

/** What help calls a flag's value, where its type says too little. */
const PLACEHOLDERS = Object.entries({
  file: ["base", "corrections", "model", "posts", "retype", "vectors"],
  files: ["corpus", "gazetteer", "ignore"],
  folder: ["checkpoint", "resources"],
  url: ["mirror", "queue"],
  column: ["by", "dateField", "predictionsColumn", "tagColumn", "tokenColumn"],
  name: ["encoder", "encoding", "sheet", "stage", "textField"],
});

/** The schema under any `.optional()` and `.default()`. */
function innermost(schema: Schema): Schema {
  const { def } = schema._zod;
  return "innerType" in def ? innermost(def.innerType as Schema) : schema;
}

/** Lets a flag be given several times. */
export const gather = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function parseNumber(value: string): number {
  if (value.trim() === "" || Number.isNaN(Number(value))) throw new InvalidArgumentError("Give a number.");
  return Number(value);
}

function parsePairs(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const pairs = value.split(",").map((pair) => pair.split("="));
  if (pairs.some((pair) => pair.length !== 2)) throw new InvalidArgumentError("Give pairs such as A=B,C=D.");
  return { ...earlier, ...Object.fromEntries(pairs) };
}

function flagFor(name: string, schema: z.ZodType): Option {
  const flag = flagOf(name);
  const fallback = schema.safeParse(undefined).data;
  const help = `${schema.description ?? ""}${fallback ? ` (default: ${fallback})` : ""}`;
  const { def } = innermost(schema as unknown as Schema)._zod;
  const [placeholder] = PLACEHOLDERS.find(([, names]) => names.includes(name)) ?? [];
  switch (def.type) {
    case "boolean":
      return new Option(flag, help);
    case "number":
      return new Option(`${flag} <n>`, help).argParser(parseNumber);
    case "enum":
      return new Option(`${flag} <name>`, help).choices(Object.keys(def.entries));
    case "record":
      return new Option(`${flag} <A=B>`, help).argParser(parsePairs);
    case "array": {
      const parseItem = def.element._zod.def.type === "number" ? parseNumber : String;
      return new Option(`${flag} <${placeholder ?? "a,b"}>`, help).argParser((value, earlier: unknown[] = []) => [
        ...earlier,
        ...value.split(",").map((item) => parseItem(item.trim())),
      ]);
    }
    default:
      return new Option(`${flag} <${placeholder ?? "value"}>`, help);
  }
}

/** Gives a command one flag for each field of the schemas: `minScore` becomes `--min-score`. */
export function addFlags(command: Command, ...schemas: z.ZodObject[]): Command {
  for (const [name, field] of Object.entries(Object.assign({}, ...schemas.map(({ shape }) => shape)))) {
    const flag = flagFor(name, field as z.ZodType);
    const [heading] = HEADINGS.find(([, { shape }]) => Object.values<unknown>(shape).includes(field)) ?? [];
    command.addOption(heading ? flag.helpGroup(heading) : flag);
  }
  return command;
}

/** The flags that were given and belong to `schema`. The library validates them. */
export function flagsOf<Options extends z.ZodObject>(schema: Options, flags: object): z.input<Options> {
  return Object.fromEntries(Object.entries(flags).filter(([name]) => name in schema.shape)) as z.input<Options>;
}
