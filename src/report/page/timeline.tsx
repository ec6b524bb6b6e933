import { lineY, plot, rectY, ruleY } from "@observablehq/plot";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Thing, Timeline } from "../types.ts";
import { counted, dateOf, dateText } from "./format.ts";

const COLOURS = ["#4269d0", "#e8a317", "#ff725c", "#3ca951", "#a463f2"];
const compact = new Intl.NumberFormat("en", { notation: "compact" });

function charts({ posts, interval }: Timeline, things: Thing[], width: number, chosen?: Thing): Element[] {
  const periods = Object.keys(posts).map((name) => ({ name, date: dateOf(name) }));
  const step = interval === "week" ? "monday" : interval;
  const margins = { marginLeft: 44, marginRight: 16 };
  const all = plot({
    width,
    ...margins,
    height: 74,
    marginTop: 18,
    marginBottom: 22,
    x: { type: "utc", ticks: width / 100 },
    y: {
      label: "All posts",
      labelArrow: false,
      ticks: 1,
      tickFormat: (count: number) => compact.format(count),
      nice: true,
    },
    marks: [
      rectY(periods, {
        x: "date",
        interval: step,
        inset: periods.length < 100 ? 0.5 : 0,
        y: ({ name }) => posts[name],
        fill: "currentColor",
        fillOpacity: 0.25,
        title: ({ name }) => `${dateText(name)}: ${counted(posts[name], "post")}`,
      }),
    ],
  });
  // Each point stands over the middle of its period's bar.
  const domain = [...(all.scale("x")?.domain ?? [])];
  const half = Math.min((domain[1] - domain[0]) / periods.length, 31 * 864e5) / 2;
  const lines = things.map((thing, at) => {
    const postsIn = ({ name }: { name: string }): number => thing.timeline?.[name] ?? 0;
    return lineY(periods, {
      x: ({ date }) => new Date(+date + half),
      y: postsIn,
      stroke: COLOURS[at],
      strokeWidth: thing === chosen ? 3 : 1.5,
      marker: periods.length < 15 ? "dot" : undefined,
      curve: "monotone-x",
      title: (period) => `${thing.name}\n${dateText(period.name)}: ${counted(postsIn(period), "post")}`,
      tip: { fill: "var(--card)", maxRadius: 12 },
    });
  });
  const y = { grid: true, ticks: 4, tickFormat: (count: number) => (count % 1 ? "" : count.toLocaleString("en")) };
  const x = { type: "utc", domain, axis: null } as const;
  return [
    plot({ width, ...margins, height: 150, marginTop: 8, marginBottom: 6, x, y, marks: [ruleY([0]), lines] }),
    all,
  ];
}

/** The first things of the list and the chosen one, over a strip of all the posts. */
export function TimelineChart(props: { timeline: Timeline; things: Thing[]; chosen?: Thing }): JSX.Element {
  const { timeline, things, chosen } = props;
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const drawn = things.slice(0, COLOURS.length);
  if (chosen && !drawn.includes(chosen)) drawn.splice(COLOURS.length - 1, 1, chosen);
  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(box.current as Element);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (width > 0) box.current?.replaceChildren(...charts(timeline, drawn, width, chosen));
  }, [timeline, things, chosen, width]);
  return (
    <>
      <p class="legend small">
        {drawn.map(({ id, name }, at) => (
          <span key={id} style={{ "--colour": COLOURS[at] }}>
            <i class="dot" />
            <bdi>{name}</bdi>
          </span>
        ))}
      </p>
      <div ref={box} class="charts" />
    </>
  );
}
