// What is known of each name before its post is read. It is worked out once for each spelling and label.

import type { Link, Span } from "../core/document.ts";
import { remember } from "../core/text/detached.ts";
import { partsOf } from "./compounds.ts";
import { type Reading, readingOf } from "./context.ts";
import { logOddsAs, type Type, typeOfKind, typeOfLabel } from "./labels.ts";
import type { ListedLinker } from "./listed.ts";
import { sensesOf } from "./senses.ts";
import type { LinkTable, Sense } from "./table.ts";

/** The model's certainty of a label, as whole log-odds, lies within this. */
const CERTAINTY = { least: -1, most: 5 };

export class Name {
  /** Its reading, if the model's certainty makes no difference; otherwise those made so far, by certainty. */
  private readonly only: Reading | undefined;
  private readonly readings: (Reading | undefined)[] | undefined;

  constructor(
    readonly type: Type | undefined,
    readonly senses: Sense[],
    /** The things of the user's gazetteer that have it, if any do. */
    readonly listed?: { label: string; link: Link }[],
    /** Where a model's place is several, or one with other words: the spans of the places in its text. */
    readonly parts?: Span[],
  ) {
    const isOfType = !type || senses.every(({ entry }) => typeOfKind(entry.kind) === type);
    this.only = isOfType ? readingOf(senses) : undefined;
    this.readings = isOfType ? undefined : new Array(CERTAINTY.most - CERTAINTY.least + 1);
  }

  /** For a mention with this score. */
  reading(score = 1): Reading {
    const { only, readings, type } = this;
    if (!readings || !type) return only as Reading;
    const certainty = Math.max(CERTAINTY.least, Math.min(CERTAINTY.most, Math.round(Math.log(score / (1 - score)))));
    readings[certainty - CERTAINTY.least] ??= readingOf(this.senses, (sense) => logOddsAs(sense, type, certainty));
    return readings[certainty - CERTAINTY.least] as Reading;
  }
}

/** The names of one label, or with "" of any. */
export class Names {
  private readonly type: Type | undefined;
  /** Most names are unknown, and share this. */
  private readonly unknown: Name;
  private readonly cache = new Map<string, Name>();

  constructor(
    private readonly label: string,
    private readonly table: LinkTable,
    private readonly listed?: ListedLinker,
  ) {
    this.type = typeOfLabel(label);
    this.unknown = new Name(this.type, []);
  }

  of(text: string): Name {
    return this.cache.get(text) ?? remember(this.cache, text, this.read(text));
  }

  private read(text: string): Name {
    const { label, type, table } = this;
    const listed = this.listed?.linksOf(text, label);
    if (listed?.length) return new Name(type, [], listed);
    const senses = type || !label ? sensesOf(table, text, !type || type === "LOCATION") : [];
    const parts = label === "LOCATION" ? partsOf(table, text, senses) : undefined;
    // The copy has no spare room, which would be most of what a name keeps.
    return senses.length > 0 || parts ? new Name(type, senses.slice(), undefined, parts) : this.unknown;
  }
}
