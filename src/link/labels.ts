// How a model's labels bear on the kinds of entries.

import { FLAGS, isPlace, KINDS, type Kind, type Sense } from "./table.ts";

export type Type = "LOCATION" | "PERSON" | "ORGANIZATION" | "PRODUCT" | "WORK";

/** The bundled labels, and what public corpora call them. */
const NAMES: [Type, RegExp][] = [
  ["LOCATION", /^(?:loc(?:ation)?|gpe|geo-loc|place|city|town|country|fac(?:ility)?)$/i],
  ["PERSON", /^(?:per(?:son)?|character|artist)$/i],
  ["ORGANIZATION", /^(?:org(?:ani[sz]ation)?|corporation|company|group|brand|sportsteam|team)$/i],
  ["PRODUCT", /^prod(?:uct)?$/i],
  ["WORK", /^(?:work(?:_of_art)?|creative-work|title|movie|tvshow)$/i],
];

const types = new Map<string, Type | undefined>();

export function typeOfLabel(label: string): Type | undefined {
  if (!types.has(label)) types.set(label, NAMES.find(([, pattern]) => pattern.test(label))?.[0]);
  return types.get(label);
}

const TYPES = new Map(KINDS.map((kind) => [kind, isPlace({ kind }) ? "LOCATION" : kind.toUpperCase()]));

export const typeOfKind = (kind: Kind): Type => TYPES.get(kind) as Type;

/** In log-odds, for types that a name often has both of: a firm and its app, a game and its film, a band. */
const KINDRED: Partial<Record<Type, Partial<Record<Type, number>>>> = {
  ORGANIZATION: { PRODUCT: 1, PERSON: 2.5 },
  PRODUCT: { WORK: 1.5 },
};
/** Models take a shop or a campus for a place. */
const PREMISES_COST = 3.5;
/** However well known a sense is, a model that is sure of another type outweighs it. */
const MOST_AGAINST_LABEL = 7;
const OTHER_TYPE_COST = 5.7;
/** A place's name that may be a person's too, or that stands for its team or a film, is less likely to be mislabelled. */
const DOUBTFUL_NAME_COST = 2;

/** The log-odds of a sense for a name that a model gave `type`, with `certainty` as the log-odds of its score. */
export function logOddsAs({ entry, logOdds, flags }: Sense, type: Type, certainty: number): number {
  const own = typeOfKind(entry.kind);
  if (own === type) return logOdds;
  const kindred = KINDRED[own]?.[type] ?? KINDRED[type]?.[own];
  if (kindred) return logOdds - kindred;
  if (type === "LOCATION" && own === "ORGANIZATION") return logOdds - PREMISES_COST;
  const doubts = Number(!(flags & FLAGS.distinctive)) + Number(type === "ORGANIZATION" || type === "WORK");
  return Math.min(logOdds, MOST_AGAINST_LABEL) - OTHER_TYPE_COST - doubts * DOUBTFUL_NAME_COST - certainty;
}
