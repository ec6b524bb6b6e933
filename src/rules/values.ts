// Dates, times, money and measures, found by patterns over the parts of a post.

import { type Entity, entityAt, type Span } from "../core/document.ts";
import { tokenize } from "../core/text/tokenize.ts";
import { lazy } from "../core/util/lazy.ts";
import { type Part, partsOf } from "./value-parts.ts";
import { isMeant } from "./value-senses.ts";

const NUMBER = "<number>|<numberWord>|<ambiguousNumber> <numberWord>|<ambiguousNumber>? <scale>? <scale>?";
const RANGE = "<number> -|–|to|a|or|se|theke|से <number> -?";
/** Numerals as tokenised corpora space them: `10 , 000` and `3 / 4`. */
const SPACED = ["<number> , <thousands>", "1|2|3 / 2|3|4"];
const SUM = "<number> <scale>|<shortScale>?";
const MONTH = "<month>|<ambiguousMonth>";
const DAY_NUMBER = "<dayNumber> +<ordinalEnding>?";

/**
 * A pattern is steps with spaces between. A step is spellings or `<classes>` with `|` between; `?` makes it optional,
 * `+` demands that it touch the part before, and `(step)` is context that stays outside the value.
 * The longest match wins, and among equals the first listed.
 */
const PATTERNS = {
  MONEY: [
    `<currencySign> .? ${SUM} <currency>?`,
    `us|u.s|a|au|c|ca|r +$ ${SUM} <currency>?`,
    "<number> indian|us|american|canadian|australian <currency>",
    `${NUMBER} +<shortScale>? <currency>|<currencySign>`,
    "<number>|<numberWord>|<ambiguousNumber> <scale> de <currency>",
    "<currencySign> <number> ++ <scale>",
    "<number> / -",
    "<currencySign> .? <number> / -",
  ],
  TIME: [
    "<partOfDay>? <hour>|<clock>|<looseClock> <meridiem> <timeZone>?",
    "<partOfDay>? <hour>|<clock>|<looseClock> a.m|p.m +. <timeZone>?",
    "<partOfDay>? साढ़े|sadhe|saade? <numberWord>|<ambiguousNumber> baje|bje|o'clock|बजे|बज",
    "<partOfDay> <hour> ta|tay|tar",
    "<clock> h|hs|hrs|horas? <timeZone>?",
    "<hour>|<clock> +- +<hour>|<clock> <meridiem> <timeZone>?",
    "<hour>|<clock> +- +<clock>",
    "(at|@|las) <looseClock>",
    "(a) (las) <hour>|<clock>|<looseClock>|<dayNumber>|<numberWord> h|hs|hrs|horas?",
    "(today|tonight|tomorrow|<weekday>) (at) <hour>",
    "(at) <hour> (today|tonight|tomorrow)",
    "<timeWord>",
  ],
  DATE: [
    "<date>",
    "(on|el|till|until) <shortDate>",
    `<dayNumber> of|de|-? <month>|march|jan|apr|jun|jul|sep|mayo|julio|ene|abr|dic`,
    `<dayNumber> +<ordinalEnding> of|de? ${MONTH}`,
    `${DAY_NUMBER} of|de|-? ${MONTH} ,|de|del|-? <year>`,
    `(on|till|until|by|from) <dayNumber> may`,
    "<dayNumber> may (<afterTime>|tarikh|ko)",
    `${MONTH} .? the? ${DAY_NUMBER}`,
    `${MONTH} .? ${DAY_NUMBER} ,? <year>`,
    `${MONTH} ,|of|de|del? <year>`,
    "(on|till|until) (the) <dayNumber> +st|nd|rd|th",
    "(<weekday>) (the) <dayNumber> +st|nd|rd|th",
    "<numberWord>|<ordinal>|एक|दो de|of? <month>",
    "<dayNumber> tarikh|tarik|tarikhe|tareekh|तारीख",
  ],
  DISTANCE: [
    `${NUMBER} -|more? <distance>`,
    `${RANGE} <distance>`,
    ...SPACED.map((numeral) => `${numeral} <distance>`),
    `${NUMBER} square|sq|varg|वर्ग .? <distance>`,
    `${NUMBER} <distance> cuadrados|cuadradas`,
    "<height> foot|feet|ft <inches> inch|inches?",
    "<number> +mi",
    "<number> +m (away|long|high|tall|deep|wide|from|race|dur|dure)",
  ],
  QUANTITY: [
    `${NUMBER} -? <measure>`,
    `${RANGE} <measure>`,
    "<number> ° c|f?",
    `${NUMBER} per|por cent|ciento`,
    `${NUMBER} <distance> /|per|por|a|an|prati|प्रति h|hr|hour|hora|ghanta|घंटा|घंटे|s|sec|second|segundo`,
  ],
  YEAR: ["(<beforeTime>|<yearWord>) <year>", "<year> (<yearWord>)", "<year> +s"],
  PERIOD: [
    `${NUMBER} -|more? <period>`,
    `${NUMBER} -? <period> +- +old|olds`,
    `${RANGE} <period>`,
    "a|an <singlePeriod>",
    "half an hour",
    "<dayNumber>|36|48|72 +h",
    "<number>|one second",
  ],
  DAY: ["<weekday>", "(on|next|last|every) <ambiguousWeekday>", "<ambiguousWeekday> (night|morning|<month>|<clock>)"],
  MONTH: ["<month>", "(in|since|until|till|last|next|early|late|during|en) <ambiguousMonth>"],
  COUNT: [
    "<number>|<numberWord>|<ambiguousNumber> <numberWord>|<ambiguousNumber>? <scale> <scale>?",
    "<number>|<numberWord> mil <number>",
    "<number> to|or|से <number>",
    "(de) <number> a <number>",
    SPACED[0],
    "<number> +<shortScale>",
    "<number> +ta|ti|jon",
    "<number> +st|nd|rd|th|er|ro|वाँ|वां|वें|वीं",
    "<numberWord> -|y <numberWord>|one|uno",
    "<numberWord> <numberWord>|one?",
    "<ordinal>",
  ],
};

/** Tried only where nothing above matches. */
const LAST_RESORT = { YEAR: ["<year>"], COUNT: ["<number>"] };

export const VALUE_LABELS: readonly string[] = Object.keys(PATTERNS).sort();

interface Step {
  names: Set<string>;
  optional: boolean;
  touching: boolean;
  context: boolean;
}

interface Rule {
  label: string;
  /** Context before the value. */
  before: Step[];
  steps: Step[];
}

function parseStep(written: string): Step {
  const [, context, touching, names, optional] = /^(\(?)(\+?)(.+?)\)?(\??)$/.exec(written) as RegExpExecArray;
  return { names: new Set(names.split("|")), optional: !!optional, touching: !!touching, context: !!context };
}

function compile(patterns: Record<string, string[]>): Rule[] {
  return Object.entries(patterns).flatMap(([label, written]) =>
    written.map((pattern) => {
      const steps = pattern.split(" ").map(parseStep);
      const first = steps.findIndex(({ context }) => !context);
      return { label, before: steps.slice(0, first), steps: steps.slice(first) };
    }),
  );
}

const tiers = lazy(() => [compile(PATTERNS), compile(LAST_RESORT)]);

/** The spellings and classes with which a value can begin. Most parts have none, and cost one look-up. */
const openers = lazy(
  () =>
    new Set(
      tiers()
        .flat()
        .flatMap(({ steps }) =>
          steps.slice(0, steps.findIndex(({ optional }) => !optional) + 1).flatMap(({ names }) => [...names]),
        ),
    ),
);

function fits(step: Step, parts: Part[], at: number): boolean {
  if (!parts[at]?.names.some((name) => step.names.has(name))) return false;
  return !step.touching || parts[at - 1].end === parts[at].start;
}

/** The index after the last part of the longest match that ends with a token, or 0. */
function matchEnd(steps: Step[], index: number, parts: Part[], at: number): number {
  const step = steps[index];
  if (!step || step.context) return parts[at - 1].closesToken && (!step || fits(step, parts, at)) ? at : 0;
  return Math.max(
    fits(step, parts, at) ? matchEnd(steps, index + 1, parts, at + 1) : 0,
    step.optional ? matchEnd(steps, index + 1, parts, at) : 0,
  );
}

function longestAt(rules: Rule[], parts: Part[], at: number): { label: string; end: number } | undefined {
  let best: { label: string; end: number } | undefined;
  for (const { label, before, steps } of rules) {
    if (!before.every((step, index) => fits(step, parts, at - before.length + index))) continue;
    const end = matchEnd(steps, 0, parts, at);
    if (end > (best?.end ?? 0) && isMeant(label, parts, at, end)) best = { label, end };
  }
  return best;
}

/** The values in a post, in order. Each begins and ends with a token, and none lies in a link, handle or hashtag. */
export function findValues(text: string, tokens: readonly Span[] = tokenize(text)): Entity[] {
  const parts = partsOf(text, tokens);
  const values: Entity[] = [];
  for (let at = 0; at < parts.length; at++) {
    const { start, opensToken, names } = parts[at];
    if (!opensToken || !names.some((name) => openers().has(name))) continue;
    const match = longestAt(tiers()[0], parts, at) ?? longestAt(tiers()[1], parts, at);
    if (!match) continue;
    at = match.end - 1;
    values.push({ ...entityAt(text, { start, end: parts[at].end }, match.label), score: 1 });
  }
  return values;
}
