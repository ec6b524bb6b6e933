import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { PageData } from "../html.ts";
import type { Thing } from "../types.ts";
import { Details } from "./details.tsx";
import { counted, dateText, hueOf, number, typeName } from "./format.ts";
import { PlaceMap } from "./map.tsx";
import { Merges } from "./merges.tsx";
import { Ranking, RisingList } from "./ranking.tsx";
import { TimelineChart } from "./timeline.tsx";

function outline({ posts, retweets, timeline, approximate }: PageData): string {
  const periods = Object.keys(timeline?.posts ?? {});
  return [
    counted(posts, "post") + (retweets > 0 ? ` and ${counted(retweets, "retweet")}` : ""),
    timeline && `${dateText(periods[0])} to ${dateText(periods[periods.length - 1])} (${timeline.timeZone})`,
    timeline?.undated && `${number(timeline.undated)} undated`,
    approximate && "the counts of rare names may be low",
  ]
    .filter(Boolean)
    .join(" · ");
}

function matches({ name, spellings }: Thing, query: string): boolean {
  return [name, ...spellings.map(({ text }) => text)].some((text) => text.toLowerCase().includes(query));
}

export function App({ report }: { report: PageData }): JSX.Element {
  const { things, totals, timeline, rising } = report;
  const [type, setType] = useState<string>();
  const [query, setQuery] = useState("");
  const [chosen, choose] = useState<Thing | undefined>(things[0]);
  const listed = useMemo(
    () => things.filter((thing) => (!type || thing.type === type) && matches(thing, query.trim().toLowerCase())),
    [things, type, query],
  );
  const places = useMemo(() => things.filter(({ lat }) => lat !== undefined), [things]);
  const total = totals.reduce((sum, [own, count]) => sum + (!type || own === type ? count : 0), 0);
  const kept = things.filter((thing) => !type || thing.type === type).length;
  return (
    <>
      <header>
        <h1 dir="auto">{report.title}</h1>
        <p class="quiet">{outline(report)}</p>
      </header>
      <main>
        <section class="names" aria-label="Names">
          <nav>
            <button type="button" aria-pressed={!type} onClick={() => setType(undefined)}>
              All
            </button>
            {totals.map(([own]) => (
              <button
                key={own}
                type="button"
                class={hueOf(own)}
                aria-pressed={own === type}
                onClick={() => setType(own)}
              >
                <i class="dot" />
                {typeName(own)}
              </button>
            ))}
          </nav>
          <input
            type="search"
            aria-label="Find a name"
            placeholder="Find a name or spelling"
            onInput={({ currentTarget }) => setQuery(currentTarget.value)}
          />
          <Ranking things={listed} chosen={chosen} choose={choose} />
          <p class="quiet small">
            {kept < total ? `The top ${number(kept)} of ${number(total)}` : counted(total, "name")}, by mentions
          </p>
        </section>
        <div class="middle">
          {timeline && (
            <section aria-label="Timeline">
              <h2>Posts by {timeline.interval}</h2>
              <TimelineChart timeline={timeline} things={listed} chosen={chosen} />
            </section>
          )}
          {places.length > 0 && (
            <section class="places" aria-label="Map">
              <PlaceMap places={places} chosen={chosen} choose={choose} />
            </section>
          )}
          {timeline?.recentFrom && (
            <section aria-label="Rising">
              <h2>
                Rising{" "}
                <span class="quiet small">share of posts since {dateText(timeline.recentFrom)}, against before</span>
              </h2>
              <RisingList rising={rising} choose={(id) => choose(things.find((thing) => thing.id === id))} />
            </section>
          )}
        </div>
        {chosen && <Details key={chosen.id} thing={chosen} report={report} />}
      </main>
      <Merges report={report} />
    </>
  );
}
