// One thing: its counts, its spellings, its breakdown, and the posts behind it.
import type { JSX } from "preact";
import { segmentsOf } from "../../corpus/highlight.ts";
import type { Counts, Example, Report, Thing } from "../types.ts";
import { counted, dateText, hueOf, number, whereabouts } from "./format.ts";

const MOST_SPELLINGS = 10;
const MOST_VALUES = 6;

function Post({ text, date, spans }: Example): JSX.Element {
  const entities = spans.map(([start, end]) => ({ text: "", label: "", start, end }));
  return (
    <li>
      <p dir="auto">
        {segmentsOf({ text, entities }).map((part) => (part.entity ? <mark>{part.text}</mark> : part.text))}
      </p>
      {date && <time class="quiet small">{dateText(date)}</time>}
    </li>
  );
}

function Breakdown({ column, counts, totals }: { column: string; counts: Counts; totals: Counts }): JSX.Element {
  const ranked = Object.entries(counts).sort((a, b) => b[1] - a[1]);
  const row = ([value, posts]: [string, number]): JSX.Element => (
    <div key={value} class="bar" style={{ "--share": posts / ranked[0][1] }}>
      <bdi class="name">{value}</bdi>
      <span>
        {number(posts)} <span class="quiet small">of {number(totals[value])}</span>
      </span>
    </div>
  );
  return (
    <>
      <h3>Posts by {column}</h3>
      {ranked.slice(0, MOST_VALUES).map(row)}
      {ranked.length > MOST_VALUES && (
        <details>
          <summary class="quiet small">More</summary>
          {ranked.slice(MOST_VALUES).map(row)}
        </details>
      )}
    </>
  );
}

export function Details({ thing, report }: { thing: Thing; report: Report }): JSX.Element {
  const { name, type, id, mentions, posts, retweets, spellings, firstSeen, lastSeen, examples = [] } = thing;
  return (
    <section class={`details ${hueOf(type)}`} aria-label="Details">
      <h2 dir="auto">{name}</h2>
      <p class="quiet small">{[type, whereabouts(thing), id].filter(Boolean).join(" · ")}</p>
      <dl>
        {Object.entries({ mentions, posts, retweets }).map(([what, count]) => (
          <div key={what}>
            <dt class="quiet small">{what}</dt>
            <dd>{number(count)}</dd>
          </div>
        ))}
      </dl>
      {firstSeen && lastSeen && (
        <p class="quiet small">
          Seen from {dateText(firstSeen)} to {dateText(lastSeen)}
        </p>
      )}
      <h3>Spellings</h3>
      <p class="spellings">
        {spellings.slice(0, MOST_SPELLINGS).map(({ text, mentions: count }) => (
          <span key={text}>
            <bdi>{text}</bdi> <span class="quiet">{number(count)}</span>
          </span>
        ))}
        {spellings.length > MOST_SPELLINGS && <a href="#merges">{spellings.length - MOST_SPELLINGS} more</a>}
      </p>
      {Object.entries(thing.breakdown ?? {}).map(([column, counts]) => (
        <Breakdown key={column} column={column} counts={counts} totals={report.breakdown[column]} />
      ))}
      {examples.length > 0 && (
        <h3>
          {examples.length < posts + retweets && `${examples.length} of `}
          {counted(posts + retweets, "post")}
        </h3>
      )}
      <ul class="posts">{examples.map(Post)}</ul>
    </section>
  );
}
