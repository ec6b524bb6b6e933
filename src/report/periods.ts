// The steps of a timeline. Times are on the report's clock, so every day has 24 hours.

import type { Interval } from "./options.ts";
import { DAY, HOUR } from "./parse-date.ts";

/** 1970 began on a Thursday, and weeks begin on Monday. */
const SINCE_MONDAY = 3 * DAY;
const LENGTHS = { hour: HOUR, day: DAY, week: 7 * DAY };

/** Consecutive periods have consecutive numbers. */
export function periodOf(time: number, interval: Interval): number {
  if (interval !== "month") return Math.floor((time + (interval === "week" ? SINCE_MONDAY : 0)) / LENGTHS[interval]);
  const date = new Date(time);
  return date.getUTCFullYear() * 12 + date.getUTCMonth();
}

export function periodName(period: number, interval: Interval): string {
  const start =
    interval === "month"
      ? Date.UTC(Math.floor(period / 12), period % 12)
      : period * LENGTHS[interval] - (interval === "week" ? SINCE_MONDAY : 0);
  return new Date(start).toISOString().slice(0, interval === "hour" ? 16 : 10);
}

const twoDigits = (value: number): string => (value < 10 ? `0${value}` : `${value}`);

/** Writes times as `2013-05-20T14:05:00`, or as days. `toISOString` is slow, so it is asked once for each day. */
export function dateWriter(withTime: boolean): (time: number) => string | undefined {
  const days = new Map<number, string>();
  return (time) => {
    if (!Number.isFinite(time)) return undefined;
    const day = periodOf(time, "day");
    if (!days.has(day)) days.set(day, periodName(day, "day"));
    if (!withTime) return days.get(day);
    const seconds = Math.floor((time - day * DAY) / 1000);
    const clock = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60].map(twoDigits).join(":");
    return [days.get(day), clock].join("T");
  };
}

/** The finest step that keeps a chart of the span legible. */
export function intervalFor(span: number, hasTimes: boolean, hasDays: boolean): Interval {
  if (span <= 5 * DAY && hasTimes) return "hour";
  if (!hasDays || span > 1100 * DAY) return "month";
  return span <= 180 * DAY ? "day" : "week";
}
