// The report as one page that needs no other file and no network.

import { escapeUTF8 as escapeHtml } from "entities/escape";
import { jsonPieces } from "./json.ts";
import type { Report } from "./types.ts";

/** What `npm run page` builds from page/. */
export interface PageAssets {
  script: string;
  style: string;
}

/** A report cut down to the things that have details, with the number of things of each type before that. */
export interface PageData extends Report {
  totals: [type: string, things: number][];
}

function pageData(report: Report): PageData {
  const things = report.things.filter(({ examples }) => examples);
  const ids = new Set(things.map(({ id }) => id));
  const totals = new Map<string, number>();
  for (const { type } of report.things) totals.set(type, (totals.get(type) ?? 0) + 1);
  return { ...report, things, merges: report.merges.filter(({ id }) => !id || ids.has(id)), totals: [...totals] };
}

/** The page, in pieces. The policy lets it fetch nothing. In the data, `<` is escaped so that no post can end its element. */
export function* htmlPieces(report: Report, { script, style }: PageAssets): Generator<string> {
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<title>${escapeHtml(report.title)}</title>
<style>${style}</style>
<noscript>This report needs JavaScript. Its tables can also be written as xlsx or CSV.</noscript>
<div id="report"></div>
<script id="data" type="application/json">`;
  for (const piece of jsonPieces(pageData(report))) yield piece.replaceAll("<", "\\u003c");
  yield `</script>
<script>${script.replace(/<(?=\/script|!--)/gi, "\\x3c")}</script>
</html>
`;
}
