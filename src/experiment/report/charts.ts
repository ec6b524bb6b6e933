// Inline SVG, so that the page needs no script. Scores run from 0 to 1.
import { mean } from "../results.ts";
import { html, type Markup, points } from "./markup.ts";

/** One labelled row of a chart, with a value for each series. */
export type Row<Value> = [label: string, values: Value[]];

const [LEFT, WIDTH, RIGHT, AXIS, GAP] = [118, 220, 36, 20, 9];
const LONGEST_LABEL = 18;

/** Draws one series of one row, in a band of the chart's `thickness` that starts at `top`. */
type Mark<Value> = (value: Value, x: (score: number) => number, top: number) => Markup;

function chart<Value>(
  caption: string,
  series: string[],
  rows: Row<Value>[],
  [highest, thickness]: [number, number],
  mark: Mark<Value>,
): Markup {
  const end = Math.max(0.2, Math.ceil(highest * 5) / 5);
  const x = (score: number): number => Math.round(10 * (LEFT + (WIDTH * score) / end)) / 10;
  const step = series.length * thickness + GAP;
  const bottom = rows.length * step;
  const ticks = Array.from({ length: Math.round(end * 5) + 1 }, (_, tick) => {
    const at = x(tick / 5);
    return html`<path class="grid" d="M${at} 0V${bottom}"/><text x="${at}" y="${bottom + 13}" text-anchor="middle">${20 * tick}</text>`;
  });
  const bands = rows.map(([label, values], row) => {
    const shown = label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1).toWellFormed()}…` : label;
    const top = row * step + GAP / 2;
    const marks = values.map((value, at) => html`<g class="series${at}">${mark(value, x, top + at * thickness)}</g>`);
    return html`<text x="${LEFT - 8}" y="${(row + 0.5) * step + 4}" text-anchor="end"><title>${label}</title>${shown}</text>${marks}`;
  });
  const legend = series.map((name, at) => html`<span><i class="series${at}"></i>${name}</span>`);
  const [width, height] = [LEFT + WIDTH + RIGHT, bottom + AXIS];
  return html`<figure class="chart"><figcaption>${caption}</figcaption><div class="legend">${legend}</div>
<svg role="img" aria-label="${caption}" width="${width}" viewBox="0 0 ${width} ${height}">${ticks}${bands}</svg></figure>`;
}

const highestOf = (scores: readonly (number | undefined)[]): number =>
  scores.reduce((most: number, score) => Math.max(most, score ?? 0), 0);

export function barChart(caption: string, series: string[], rows: Row<number | undefined>[]): Markup {
  const highest = highestOf(rows.flatMap(([, values]) => values));
  return chart(caption, series, rows, [highest, 13], (score, x, top) => {
    if (score === undefined) return html``;
    return html`<path class="bar" d="M${LEFT} ${top}H${x(score)}v12H${LEFT}z"/><text x="${x(score) + 4}" y="${top + 10}">${points(score)}</text>`;
  });
}

/** A dot for every score and a stroke at their mean. */
export function stripChart(caption: string, series: string[], rows: Row<number[]>[]): Markup {
  const highest = highestOf(rows.flatMap(([, values]) => values.flat()));
  return chart(caption, series, rows, [highest, 15], (scores, x, top) => {
    const centre = mean(scores);
    if (centre === undefined) return html``;
    // Dots are spread over the band in a fixed pattern, so that equal scores do not hide each other.
    const dots = scores.map((score, at) => `M${x(score)} ${top + 2 + ((at * 7) % 11)}h0`).join("");
    return html`<path class="dots" d="${dots}"/><path class="mean" d="M${x(centre)} ${top}v15"><title>mean ${points(centre)}</title></path>`;
  });
}
