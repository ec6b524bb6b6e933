// Every value that goes into `html` is escaped, so labels and names stay text.
import { html as template } from "hono/html";
import type { HtmlEscapedString } from "hono/utils/html";
import type { Rank } from "../results.ts";

export type Markup = HtmlEscapedString;
export type Cell = string | number | Markup;

/** Nothing here is asynchronous, which is the only case in which the template gives a promise. */
export const html = template as (parts: TemplateStringsArray, ...values: unknown[]) => Markup;

export const RANK_NAMES: Record<Rank, string> = { f1: "micro F1", macroF1: "macro F1" };

export const points = (score?: number): string => (score === undefined ? "–" : (100 * score).toFixed(1));

export function gain(score?: number, base?: number): string {
  if (score === undefined || base === undefined) return "–";
  const size = points(Math.abs(score - base));
  return size === "0.0" ? size : `${score > base ? "+" : "−"}${size}`;
}

export interface Table {
  caption: string;
  /** Headings that each stand over several columns; the first `left` columns have none. */
  over?: string[];
  head: string[];
  rows: Cell[][];
  /** How many columns hold text rather than figures. */
  left?: number;
}

export function table({ caption, over, head, rows, left = 1 }: Table): Markup {
  const side = (column: number): string => (column < left ? "text" : "figure");
  const spans = over?.map(
    (name) => html`<th class="over" colspan="${(head.length - left) / over.length}">${name}</th>`,
  );
  const row = ([first, ...rest]: Cell[]): Markup =>
    html`<tr><th scope="row" class="text">${first}</th>${rest.map((cell, at) => html`<td class="${side(at + 1)}">${cell}</td>`)}</tr>\n`;
  return html`<figure><figcaption>${caption}</figcaption><table><thead>
${spans && html`<tr><td colspan="${left}"></td>${spans}</tr>`}
<tr>${head.map((name, column) => html`<th scope="col" class="${side(column)}">${name}</th>`)}</tr></thead>
<tbody>${rows.map(row)}</tbody></table></figure>`;
}

/** Figures side by side, as far as they fit. */
export const beside = (figures: Markup[]): Markup => html`<div class="beside">${figures}</div>`;

export function section(title: string, note: string, ...parts: (Markup | Markup[] | false)[]): Markup {
  return html`<section><h2>${title}</h2><p>${note}</p>${parts}</section>\n`;
}
