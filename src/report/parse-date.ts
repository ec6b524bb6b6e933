// Reads a date as exports and people write it. `Date.parse` will not do: it takes 01/02/2024 for January, and reads a
// time with no zone in the machine's own.

import { EXCEL_EPOCH } from "../corpus/workbook.ts";

/** Milliseconds since 1970. A reading that is no date is NaN. */
export interface ParsedDate {
  dayFirst: number;
  /** The same, unless the day and month are bare numbers before the year. */
  monthFirst: number;
  /** The times are instants, and not what a clock somewhere showed. */
  zoned: boolean;
  precision: "time" | "day" | "month";
}

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

const LANGUAGES = ["en", "es", "hi", "bn", "pt", "fr", "de", "it"];
/** Hours from UTC. Abbreviations with several meanings, such as IST, CST and BST, are left out. */
const ZONES = { z: 0, utc: 0, gmt: 0, est: -5, edt: -4, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7, cet: 1, cest: 2 };
const FILLER = /^(?:st|nd|rd|th|of|at|on|de|del|a|las?|le|um|t|º)$/;

const ISO = /^(\d{4})-(\d\d)-(\d\d)[T ](\d\d):(\d\d):(\d\d)(?:\.\d+)?(Z|\+00:?00)?$/;
const CLOCK = /(?<![\d:])(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,]\d+)?)?|(?=\s*[ap]\.? ?m\b))\s*(?:([ap])\.? ?m\b\.?)?/;
/** `14.05` or `14h05`, after a whole date. */
const DOTTED_CLOCK = /(?<=(?:\d[./-]\d\d?[./-]\d+|\d{4}),? )\d\d?[.h]\d\d(?:\.\d\d)?(?![\d.])/;
const OFFSET = /^\s*(?:(?:utc|gmt)\s*([+-])(\d\d?)(?::?(\d\d))?|([+-])([01]\d)(?::?(\d\d))?)(?![\d/.-])/;

let names: Map<string, number> | undefined;

/** A month's number by its name, and 0 for a day of the week. */
function nameNumber(word: string): number | undefined {
  if (!names) {
    names = new Map([["sept", 9]]);
    for (const [part, length] of [["month", 12] as const, ["weekday", 7] as const]) {
      for (const [language, width] of LANGUAGES.flatMap((code) => ["long", "short"].map((size) => [code, size]))) {
        const format = new Intl.DateTimeFormat(language, { [part]: width, timeZone: "UTC" });
        for (let at = 0; at < length; at++) {
          const written = format.format(part === "month" ? Date.UTC(2024, at, 1) : at * DAY);
          const name = written.toLowerCase().normalize().replace(/[.॰]$/, "");
          if (!names.has(name)) names.set(name, part === "month" ? at + 1 : 0);
        }
      }
    }
  }
  return names.get(word);
}

function dayOf(year: number, month: number, day: number): number {
  const full = year >= 100 ? year : year + (year < 70 ? 2000 : 1900);
  const time = Date.UTC(full, month - 1, day);
  const exists = month >= 1 && month <= 12 && day >= 1 && time < Date.UTC(full, month, 1);
  return exists && full >= 1000 && full <= 9999 ? time : Number.NaN;
}

function sure(time: number, zoned: boolean, precision: ParsedDate["precision"]): ParsedDate | undefined {
  return Number.isNaN(time) ? undefined : { dayFirst: time, monthFirst: time, zoned, precision };
}

/** `20130520`, one of Excel's serial numbers, or Unix time in seconds down to nanoseconds. */
function fromNumber(digits: string): ParsedDate | undefined {
  const compact = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?$/.exec(digits);
  if (compact) {
    const [, year, month, day, hour, minute, second = "00"] = compact;
    return parseDate(`${year}-${month}-${day}${hour ? ` ${hour}:${minute}:${second}` : ""}`);
  }
  const value = Number(digits.replace(",", "."));
  if (value >= 20_000 && value < 80_000) {
    return sure(EXCEL_EPOCH + Math.round(value * 86_400) * 1000, false, value % 1 ? "time" : "day");
  }
  const scale = [1e-3, 1, 1e3, 1e6].find((each) => value / each >= 1e11 && value / each < 5e12);
  return scale ? sure(Math.floor(value / scale), true, "time") : undefined;
}

/** The day in `text`, read day first and month first. A month alone gives its first day. */
function daysIn(text: string, yearFirst: boolean): { days: [number, number]; isMonth: boolean } | undefined {
  const numbers: string[] = [];
  let month = 0;
  for (const word of text.match(/\d+|[\p{L}\p{M}]+(?:-feira)?/gu) ?? []) {
    const named = /^\d/.test(word) ? numbers.push(word) && 0 : FILLER.test(word) ? 0 : nameNumber(word);
    if (named === undefined) return undefined;
    // Spanish `mar` is Tuesday too, and the weekday comes first.
    month = named || month;
  }
  const [a, b, c] = numbers.map(Number);
  const startsWithYear = numbers[0]?.length === 4 || yearFirst;
  const parts = numbers.length + Number(month > 0);
  const both = (day: number): [number, number] => [day, day];
  if (parts === 2 && numbers.some(({ length }) => length === 4)) {
    return { days: both(month ? dayOf(a, month, 1) : a > 999 ? dayOf(a, b, 1) : dayOf(b, a, 1)), isMonth: true };
  }
  if (parts !== 3) return undefined;
  if (month) return { days: both(startsWithYear ? dayOf(a, month, b) : dayOf(b, month, a)), isMonth: false };
  return { days: startsWithYear ? both(dayOf(a, b, c)) : [dayOf(c, b, a), dayOf(c, a, b)], isMonth: false };
}

/** `yearFirst` reads `13/05/20` as a day of 2013. */
export function parseDate(written: string, yearFirst = false): ParsedDate | undefined {
  const iso = ISO.exec(written);
  if (iso && +iso[4] < 24 && +iso[5] < 60 && +iso[6] < 61) {
    const clock = ((+iso[4] * 60 + +iso[5]) * 60 + +iso[6]) * 1000;
    return sure(dayOf(+iso[1], +iso[2], +iso[3]) + clock, iso[7] !== undefined, "time");
  }
  if (written.length > 100) return undefined;
  let text = written.trim().toLowerCase();
  if (/[^ -~]/.test(text))
    text = text.normalize("NFKC").replace(/[०-९০-৯]/g, (digit) => `${(digit.charCodeAt(0) % 16) - 6}`);
  if (/^\d+(?:[.,]\d+)?$/.test(text)) return fromNumber(text);
  text = text
    .replace(/\s*[([][^)\]]*[)\]]$/, "")
    .replace(/^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)/, "$1-$2-$3 $4:$5:$6")
    .replace(DOTTED_CLOCK, (clock) => clock.replace(/[.h]/g, ":"));

  let [clock, offset]: [number, number | undefined] = [0, undefined];
  const time = CLOCK.exec(text);
  if (time) {
    const [whole, hours, minutes = 0, seconds = 0, half] = time;
    if (+hours > (half ? 12 : 23) || +minutes > 59 || +seconds > 60) return undefined;
    const hour = half ? (+hours % 12) + (half === "p" ? 12 : 0) : +hours;
    clock = ((hour * 60 + +minutes) * 60 + +seconds) * 1000;
    const after = text.slice(time.index + whole.length).replace(OFFSET, (_, ...parts: (string | undefined)[]) => {
      const [sign, wholeHours, extra = 0] = parts.slice(parts[0] ? 0 : 3);
      offset = (sign === "-" ? -1 : 1) * (Number(wholeHours) + Number(extra) / 60);
      return "";
    });
    // A zone that is not known leaves the time as the clock showed it.
    const rest = after.replace(/^\s*([a-z]{1,3}t|utc|z)\b/, (zone, name: string) => {
      if (nameNumber(name) !== undefined || FILLER.test(name)) return zone;
      offset ??= ZONES[name as keyof typeof ZONES];
      return "";
    });
    text = `${text.slice(0, time.index)} ${rest}`;
  }
  const { days, isMonth } = daysIn(text, yearFirst) ?? {};
  if (!days || days.every(Number.isNaN) || (isMonth && time)) return undefined;
  const [dayFirst, monthFirst] = days.map((day) => day + clock - (offset ?? 0) * HOUR);
  return { dayFirst, monthFirst, zoned: offset !== undefined, precision: time ? "time" : isMonth ? "month" : "day" };
}
