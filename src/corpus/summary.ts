// The most-mentioned things of each type. They are the rows of a report, without its dates and posts.

import type { Document } from "../core/document.ts";
import { groupBy } from "../core/util/groups.ts";
import { FormTally } from "../things/forms.ts";
import { resolve } from "../things/resolve.ts";
import { isRetweet } from "./retweets.ts";

export interface NameCount {
  /** Its link's name or, without one, its commonest full spelling. */
  name: string;
  count: number;
  /** Its spellings, commonest first. */
  spellings: string[];
}

export interface LabelSummary {
  label: string;
  mentions: number;
  names: NameCount[];
}

const SPELLINGS = 8;

export class EntityCounter {
  posts = 0;
  private readonly tally = new FormTally();

  /** Whether rare names were forgotten, so that a count may be a little low. */
  get approximate(): boolean {
    return this.tally.approximate;
  }

  add(post: Document): void {
    this.posts++;
    this.tally.add(post, isRetweet(post));
  }

  /** The `top` things of each type, the most-mentioned type first. */
  summary(top = 20): LabelSummary[] {
    const summaries = Array.from(
      groupBy(resolve(this.tally).things, ({ label }) => label),
      ([label, things]) => ({
        label,
        mentions: things.reduce((sum, { mentions }) => sum + mentions, this.tally.forgotten.get(label) ?? 0),
        names: things.slice(0, top).map(({ name, mentions, spellings }) => ({
          name,
          count: mentions,
          spellings: spellings.slice(0, SPELLINGS).map(({ text }) => text),
        })),
      }),
    );
    return summaries.sort((a, b) => b.mentions - a.mentions);
  }
}
