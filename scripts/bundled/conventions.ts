// Brings other corpora under the bundled model's conventions.
import { type Document, type Entity, entityAt } from "../../src/core/document.ts";

const SYNONYMS = {
  PERSON: ["person", "PER", "Per"],
  LOCATION: ["location", "LOC", "Loc", "geo-loc", "facility", "GPE", "FAC"],
  ORGANIZATION: ["corporation", "group", "ORG", "Org", "GROUP", "company", "sportsteam"],
  PRODUCT: ["product"],
  WORK: ["creative-work", "LITERATURE"],
};
const LABEL_OF = new Map(Object.entries(SYNONYMS).flatMap(([label, others]) => others.map((other) => [other, label])));

/** Some corpora set the sign of a handle or hashtag apart. Moving the space before it keeps every other offset. */
export function withSignsJoined({ text, entities }: Document): Document {
  return { text: text.replace(/(?<!\S)([@#]) (?=\w)/g, " $1"), entities };
}

/** A post as raw text, with the bundled labels, no handle among its entities and no `#` before one. */
export function asBundled({ text, entities = [] }: Document): Document & { entities: Entity[] } {
  const kept = entities.flatMap(({ start, end, label }) => {
    const first = start + (/^[#\s]*/.exec(text.slice(start, end))?.[0].length ?? 0);
    const isHandle = text.slice(Math.max(0, first - 1), Math.max(end, first + 1)).includes("@");
    return isHandle || first >= end ? [] : [entityAt(text, { start: first, end }, LABEL_OF.get(label) ?? label)];
  });
  return { text, entities: kept };
}
