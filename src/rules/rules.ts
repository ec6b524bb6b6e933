// All that happens around a model. Before it, hashtags are split. After it come the conventions of posts (social.ts,
// consistency.ts), a user's names (name-list.ts) and dates and amounts (values.ts); merge.ts settles their overlaps.

import type { Entity, TokenizedDocument } from "../core/document.ts";
import type { ModelData } from "../core/model/model.ts";
import { parseWith } from "../core/options.ts";
import { HashtagSplitter } from "../core/text/hashtags.ts";
import { splitAtLineBreaks, withRepeats } from "./consistency.ts";
import { fillIn, overrule } from "./merge.ts";
import { ANY_LABEL, compileNames, NameList } from "./name-list.ts";
import { type Lists, listsInMemory, namesOnly } from "./options.ts";
import { typeHandles, withHandlesSpelt, withoutMarkup } from "./social.ts";
import { findValues, VALUE_LABELS } from "./values.ts";

export interface RuleOptions {
  values?: boolean;
  handles?: boolean;
}

/** The labels that a model can give: its own, its gazetteer's and, with `values`, those of values. */
export function labelsGiven(
  { labels, retype, gazetteer }: Pick<ModelData, "labels" | "retype" | "gazetteer">,
  values = false,
): string[] {
  return [...new Set([...(retype?.labels ?? labels), ...(gazetteer?.labels ?? []), ...(values ? VALUE_LABELS : [])])];
}

function compileGazetteer(
  gazetteer: NonNullable<Lists["gazetteer"]>,
  fuzzy = false,
): Pick<ModelData, "gazetteer" | "listedLinks"> {
  const things = Object.entries(gazetteer).flatMap(([label, items]) =>
    items.flatMap((item) => (typeof item === "string" ? [] : { ...item, label })),
  );
  return {
    gazetteer: compileNames(namesOnly(gazetteer), fuzzy),
    listedLinks: things.length > 0 ? { things, fuzzy } : undefined,
  };
}

/** The model with these lists in place of any that it had. */
export function addLists(data: ModelData, lists: Lists): ModelData {
  const { gazetteer, ignore, fuzzy } = parseWith(listsInMemory, lists);
  return {
    ...data,
    ...(gazetteer && compileGazetteer(gazetteer, fuzzy)),
    ...(ignore && { ignore: compileNames(Array.isArray(ignore) ? { [ANY_LABEL]: ignore } : ignore, fuzzy) }),
  };
}

export class Rules {
  private readonly splitter: HashtagSplitter;
  private readonly gazetteer?: NameList;
  private readonly ignored?: NameList;

  constructor(private readonly data: ModelData) {
    this.splitter = new HashtagSplitter(data.segmenter);
    this.gazetteer = data.gazetteer && new NameList(data.gazetteer, this.splitter, data.segmenter);
    this.ignored = data.ignore && new NameList(data.ignore, this.splitter, data.segmenter);
  }

  /** What the model is to read: the post and, if its handles are to be typed, the post with them spelt out. */
  readings(document: TokenizedDocument, { handles }: RuleOptions): TokenizedDocument[] {
    const { text, tokens } = document;
    const split = this.data.social ? this.splitter.split(text, tokens) : tokens;
    const reading = split === tokens ? document : { text, tokens: split };
    const spelt = handles && withHandlesSpelt(reading, this.splitter);
    return spelt ? [reading, spelt] : [reading];
  }

  /** The model's own entities, given what it found in each reading of the post. */
  spans(document: TokenizedDocument, readings: TokenizedDocument[], found: Entity[][]): Entity[] {
    let entities = found[0];
    if (this.data.social && entities.length > 0) {
      entities = withoutMarkup(readings[0], splitAtLineBreaks(document.text, entities));
      entities = withRepeats(readings[0], entities, this.data.segmenter);
    }
    return readings.length > 1 ? fillIn(entities, typeHandles(document, found[1], this.data.labels)) : entities;
  }

  /** All the post's entities, given its `spans`. `typed` is what a typing model made of them. */
  apply(document: TokenizedDocument, spans: Entity[], options: RuleOptions, typed?: Entity[]): Entity[] {
    let entities = spans;
    if (typed) {
      entities = entities.map(({ score = 1 }, index) => ({
        ...typed[index],
        score: score * (typed[index].score ?? 1),
      }));
    }
    if (this.gazetteer) entities = overrule(entities, this.gazetteer.find(document));
    if (options.values) entities = fillIn(entities, findValues(document.text, document.tokens));
    return this.withoutIgnored(document, entities);
  }

  withoutIgnored(document: TokenizedDocument, entities: Entity[]): Entity[] {
    return this.ignored ? this.ignored.remove(document, entities) : entities;
  }
}
