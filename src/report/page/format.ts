import { colourOf } from "../../corpus/highlight.ts";
import type { Thing } from "../types.ts";

export const number = (count: number): string => count.toLocaleString("en");

export const counted = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The report's times are a clock's, so they are shown as they stand, whatever the reader's zone. */
export const dateOf = (written: string): Date => new Date(written.includes("T") ? `${written}Z` : written);

export function dateText(written: string): string {
  const timeStyle = written.includes("T") ? "short" : undefined;
  return dateOf(written).toLocaleString("en-GB", { dateStyle: "medium", timeStyle, timeZone: "UTC" });
}

const PLURALS = new Map(
  Object.entries({
    PERSON: "People",
    LOCATION: "Places",
    ORGANIZATION: "Organisations",
    PRODUCT: "Products",
    WORK: "Works",
  }),
);

export const typeName = (type: string): string => PLURALS.get(type) ?? type;

/** The class that gives an element its type's colour. */
export const hueOf = (type: string): string => `hue${colourOf(type)}`;

const countries = new Intl.DisplayNames("en", { type: "region" });

/** `Oklahoma, United States`. */
export function whereabouts({ name, region, country = "" }: Thing): string {
  const land = /^[A-Z]{2}$/.test(country) ? countries.of(country) : country;
  return [region, land !== name && land].filter(Boolean).join(", ");
}
