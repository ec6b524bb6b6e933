// Options for corpora that would do nothing: those meant for another format, and those that are misspelt.
import type * as z from "zod";
import { MixtagError } from "../core/errors.ts";
import { givenNames, otherOptions, refuseUnused } from "../core/options.ts";
import type { InputFormat } from "./format-names.ts";
import type { ReadOptions } from "./options.ts";

type Fits = (format: InputFormat) => boolean;

const only =
  (...formats: InputFormat[]): Fits =>
  (format) =>
    formats.includes(format);
const except =
  (...formats: InputFormat[]): Fits =>
  (format) =>
    !formats.includes(format);
const UNNAMED: InputFormat[] = ["lines", "conll", "conllu", "crfsuite"];

const FITS: Partial<Record<keyof ReadOptions, Fits>> = {
  sheet: only("xlsx"),
  encoding: except("xlsx"),
  keepBlank: only("lines"),
  posts: only("neel", "fire", "calcs", "mentions"),
  textField: except(...UNNAMED),
  inputOffsets: except(...UNNAMED),
  tokenColumn: except("lines"),
  inputScheme: except("lines"),
  tagNames: except("lines"),
};

/** Refuses an option for reading that fits none of the `formats` that were read with it. */
export function refuseUnread(options: ReadOptions, formats: readonly InputFormat[]): void {
  if (formats.length === 0) return;
  const unread = Object.entries(options).filter(([name]) => {
    const fits = FITS[name as keyof ReadOptions];
    return fits && !formats.some(fits);
  });
  const read = [...new Set(formats)].join(" or ");
  refuseUnused(Object.fromEntries(unread), `on ${read}`, "Leave it out, or name the right format with --from.");
}

/** What a program may pass besides the fields of the schemas, and besides functions. */
const FOR_PROGRAMS = ["signal", "output", "ignoreLabels", "readPredictions", "colour", "predicted", "skipInvalid"];

/** The schemas for corpora pass over fields that they do not know, since one object serves several of them. */
export function refuseUnknown(options: object, ...schemas: z.ZodObject[]): void {
  const plain = Object.entries(otherOptions(options, ...schemas)).filter(([, value]) => typeof value !== "function");
  const unknown = givenNames(Object.fromEntries(plain)).find((name) => !FOR_PROGRAMS.includes(name));
  if (unknown === undefined) return;
  const known = schemas.flatMap(({ shape }) => Object.keys(shape));
  throw new MixtagError("usage", `There is no option "${unknown}".`, `Choose from ${known.join(", ")}.`);
}
