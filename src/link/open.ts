import { MixtagError } from "../core/errors.ts";
import { isModelFile, viewModel } from "../core/model/file.ts";
import type { Host } from "../core/model/model.ts";
import { LinkTable, type TableData } from "./table.ts";

type Supply = Host["linkTable"];

/** All the taggers of a platform share one table. */
const opened = new WeakMap<Supply, LinkTable>();
const fetching = new WeakMap<Supply, Promise<LinkTable>>();

function open(supply: Supply, bytes: Uint8Array): LinkTable {
  const data = isModelFile(bytes) ? viewModel<Partial<TableData>>(bytes, { file: "models/links.bin" }) : {};
  if (!data.postings) {
    throw new MixtagError("resource", "This is not the link table.", "Use the package's own models/links.bin.");
  }
  const table = new LinkTable(data as TableData);
  opened.set(supply, table);
  return table;
}

/** The table at once: Node reads it now, and a browser must have fetched it. */
export function tableNow({ linkTable: supply }: Host): LinkTable {
  const table = opened.get(supply);
  if (table) return table;
  if ("read" in supply) return open(supply, supply.read());
  const remedy = "Call `await tagger.linker()` once beforehand, or use `await tagger.tagAll(posts, { link: true })`.";
  throw new MixtagError("usage", "The link table has not been fetched.", remedy);
}

export async function loadTable(host: Host, bytes?: Uint8Array): Promise<LinkTable> {
  const supply = host.linkTable;
  if (bytes && !opened.has(supply)) return open(supply, bytes);
  if (opened.has(supply) || "read" in supply) return tableNow(host);
  let table = fetching.get(supply);
  if (!table) {
    table = supply
      .fetch()
      .then((fetched) => open(supply, fetched))
      .finally(() => fetching.delete(supply));
    fetching.set(supply, table);
  }
  return table;
}
