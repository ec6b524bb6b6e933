import { MixtagError } from "../core/errors.ts";
import { viewModel } from "../core/model/file.ts";
import type { Host } from "../core/model/model.ts";
import { LinkTable, type TableData } from "./table.ts";

/** The taggers of a host share one table. */
const opened = new WeakMap<Host, LinkTable>();
const fetching = new WeakMap<Host, Promise<LinkTable>>();

function open(host: Host, bytes: Uint8Array): LinkTable {
  const table = new LinkTable(viewModel<TableData>(bytes, { file: "models/links.bin" }));
  opened.set(host, table);
  return table;
}

/** The table at once: Node reads it now, and a browser must have fetched it. */
export function tableNow(host: Host): LinkTable {
  const table = opened.get(host);
  if (table) return table;
  if ("read" in host.linkTable) return open(host, host.linkTable.read());
  const remedy = "Call `await tagger.linker()` once beforehand, or use `await tagger.tagAll(posts, { link: true })`.";
  throw new MixtagError("usage", "The link table has not been fetched.", remedy);
}

export async function loadTable(host: Host, bytes?: Uint8Array): Promise<LinkTable> {
  if (bytes && !opened.has(host)) return open(host, bytes);
  if (opened.has(host) || "read" in host.linkTable) return tableNow(host);
  let table = fetching.get(host);
  if (!table) {
    table = host.linkTable
      .fetch()
      .then((fetched) => open(host, fetched))
      .finally(() => fetching.delete(host));
    fetching.set(host, table);
  }
  return table;
}
