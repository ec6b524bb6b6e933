// Fails unless the tables of docs/library.md list exactly the package's exports and the public members of a Tagger.
import { readFileSync } from "node:fs";
import ts from "typescript";

const PAGE = "docs/library.md";
const [NODE, BROWSER] = ["src/node.ts", "src/index.ts"];

const program = ts.createProgram([NODE, BROWSER], { module: ts.ModuleKind.NodeNext, noLib: true, types: [] });
const checker = program.getTypeChecker();

function exportsOf(file: string): ts.Symbol[] {
  const source = program.getSourceFile(file);
  const module = source && checker.getSymbolAtLocation(source);
  if (!module) throw new Error(`${file} exports nothing.`);
  return checker.getExportsOfModule(module);
}

function isPublic(declaration: ts.Declaration): boolean {
  const hidden = ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier;
  return !hidden && !ts.isInternalDeclaration(declaration);
}

/** For each name: the table that must list it and, for a value, where it runs. */
const wanted = new Map<string, { runsIn?: string; table: string }>();
const inBrowsers = new Set(exportsOf(BROWSER).map(({ name }) => name));
for (const symbol of [...exportsOf(NODE), ...exportsOf(BROWSER)]) {
  const { name, flags, declarations = [] } = symbol;
  const target = flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const isType = declarations.some(ts.isTypeOnlyExportDeclaration) || !(target.flags & ts.SymbolFlags.Value);
  const runsIn = inBrowsers.has(name) ? "any" : "Node";
  wanted.set(name, isType ? { table: "the table of types" } : { runsIn, table: "the table for its topic" });
  if (name !== "Tagger") continue;
  for (const member of checker.getDeclaredTypeOfSymbol(target).getProperties()) {
    if (member.declarations?.every(isPublic)) wanted.set(`tagger.${member.name}`, { table: "the table of members" });
  }
}

/** The names in code in each row's first cell, each with the row's second cell. */
const listed = new Map<string, string>();
for (const [, first, second] of readFileSync(PAGE, "utf8").matchAll(/^\| (`.*?) \| (.*?) \|/gm)) {
  for (const [, name] of first.matchAll(/`(?:await |new )?([\w.]+)[^`]*`/g)) listed.set(name, second);
}

const faults = [...listed.keys()]
  .filter((name) => !wanted.has(name))
  .map((name) => `\`${name}\` is not public. Remove it from the page, or export it from ${NODE}.`);
for (const [name, { runsIn, table }] of wanted) {
  const row = `| \`${name}\` | ${runsIn ? `${runsIn} | ` : ""}what it is |`;
  const otherwise = name.startsWith("tagger.") ? "mark it /** @internal */" : "stop exporting it";
  if (!listed.has(name)) faults.push(`\`${name}\` is missing. Add this row to ${table}, or ${otherwise}:\n  ${row}`);
  else if (runsIn && listed.get(name) !== runsIn) faults.push(`The second cell of \`${name}\` must be "${runsIn}".`);
}
for (const fault of faults) console.error(`${PAGE}: ${fault}`);
if (faults.length > 0) process.exitCode = 1;
