import type { Command } from "commander";
import { dataOptions, dataSetsNamed, getData } from "../../node/api/data.ts";
import { DATA_SETS } from "../../node/io/catalogue.ts";
import { addFlags, flagsOf } from "../flags.ts";
import { textTable } from "../table.ts";
import { say, terminalControl } from "../terminal.ts";

function list(): void {
  const rows = Object.entries(DATA_SETS).map(([name, { about, terms, files }]) => {
    const bytes = files.reduce((total, file) => total + file.bytes, 0);
    return [name, about, terms, (bytes / 1e6).toFixed(1)];
  });
  console.log(textTable(["name", "holds", "terms", "MB"], rows, 3));
}

async function get(names: string[], flags: object): Promise<void> {
  for (const [name, { about, credit, terms }] of dataSetsNamed(names)) {
    say(`${name}: ${about}\n  credit: ${credit}\n  terms: ${terms}`);
  }
  const files = await getData(names, { ...flagsOf(dataOptions, flags), ...terminalControl() });
  for (const { path } of files) console.log(path);
  const downloaded = files.filter((file) => file.downloaded).length;
  say(`${downloaded} downloaded, ${files.length - downloaded} already there; every hash matches.`);
}

export function define(command: Command): void {
  command.command("list", { isDefault: true }).description("show the data sets and their terms").action(list);
  const getter = command.command("get").description("download data sets and check their hashes");
  addFlags(getter.argument("<name...>", "names from `mixtag data list`"), dataOptions).action(get);
}
