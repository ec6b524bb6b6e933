// A template names a feature: `lower.suffix(3)[-1]|shape` joins the previous word's ending to this word's shape.
import { MixtagError, type Source } from "../../../core/errors.ts";

export interface Atom {
  /** A source and the views applied to it, such as ["lower", "suffix(3)"]. */
  path: string[];
  offset: number;
}

export interface Template {
  /** The template in a canonical spelling, with every offset written out. Its hash seeds the feature's key. */
  name: string;
  atoms: Atom[];
}

export const FURTHEST_OFFSET = 8;

const CALL = String.raw`[\w-]+(?:\([^().|]*\))?`;
const ATOM = new RegExp(String.raw`^(${CALL}(?:\.${CALL})*)(?:\[([+-]?\d+)(?:\.\.([+-]?\d+))?\])?$`);

/** Splits `suffix(3)` into its name and argument. */
export function splitCall(call: string): [name: string, argument: string] {
  const [name, argument = ""] = call.split(/[()]/);
  return [name, argument];
}

export function templateOf(atoms: Atom[]): Template {
  return { name: atoms.map(({ path, offset }) => `${path.join(".")}[${offset}]`).join("|"), atoms };
}

function parseAtoms(text: string, template: string): Atom[] {
  const [, path, from = "0", to = from] = ATOM.exec(text.trim()) ?? [];
  const count = Number(to) - Number(from) + 1;
  if (!path || count < 1 || Math.max(-from, +to) > FURTHEST_OFFSET) {
    throw new MixtagError(
      "input",
      `The feature template "${template}" cannot be read at "${text}".`,
      `Write templates like "lower[-2..2]" or "shape[-1]|shape", with offsets within ±${FURTHEST_OFFSET}.`,
    );
  }
  return Array.from({ length: count }, (_, index) => ({ path: path.split("."), offset: Number(from) + index }));
}

/** One template for each combination of offsets in the ranges, without repeats. */
export function parseTemplates(texts: readonly string[]): Template[] {
  const all = texts.flatMap((text) =>
    text
      .split("|")
      .reduce<Atom[][]>(
        (joined, part) => parseAtoms(part, text).flatMap((atom) => joined.map((atoms) => [...atoms, atom])),
        [[]],
      )
      .map(templateOf),
  );
  return [...new Map(all.map((template) => [template.name, template])).values()];
}

/** The names that a template reads from. */
export function sourcesOf({ atoms }: Template): string[] {
  return atoms.flatMap(({ path }) => path.map((call) => splitCall(call)[0]));
}

/** A CRF++ template file as templates. Column 0 is the word. The lattice always has the transitions that `B` asks for. */
export function fromCrfpp(text: string, file: string): string[] {
  return text.split(/\r?\n/).flatMap((written, index) => {
    const line = written.trim();
    const macros = [...line.matchAll(/%x\[\s*([+-]?\d+)\s*,\s*(\d+)\s*\]/gi)];
    const refuse = (cause: string, remedy: string): never => {
      throw new MixtagError("input", cause, remedy, { file, line: index + 1 } satisfies Source);
    };
    if (line === "" || line.startsWith("#")) return [];
    if (!/^[UB]/i.test(line) || macros.length !== line.split("%").length - 1) {
      refuse(`"${line}" is not a CRF++ template.`, "Write lines like U01:%x[-1,0]/%x[0,0], or B.");
    }
    if (macros.length === 0) return [];
    if (/^B/i.test(line))
      refuse("Transitions cannot depend on the words here.", "Start the line with U, and keep a bare B.");
    return macros
      .map(([, row, column]) => `${Number(column) === 0 ? "word" : `column(${Number(column) + 1})`}[${row}]`)
      .join("|");
  });
}
