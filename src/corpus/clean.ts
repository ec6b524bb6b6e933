// What `convert` does between reading and writing.
import * as z from "zod";
import type { Document } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import { parseWith } from "../core/options.ts";
import { fingerprint } from "../core/text/fingerprint.ts";
import { isRetweet } from "./retweets.ts";

export const cleanOptions = z.object({
  map: z.record(z.string(), z.string()).optional().describe("rename labels; A= or A=O drops one"),
  labels: z.array(z.string()).optional().describe("keep only these labels, after renaming"),
  dropLabels: z.array(z.string()).optional().describe("drop these labels"),
  dropRetweets: z.boolean().optional().describe("leave out retweets, reposts and boosts"),
  dropUnlabelled: z.boolean().optional().describe("leave out posts that nobody labelled"),
  dropDuplicates: z.boolean().optional().describe("keep only the first copy of a post"),
});

/** The options that leave out whole posts. */
export const postFilters = cleanOptions.pick({ dropRetweets: true, dropUnlabelled: true, dropDuplicates: true });

export type CleanOptions = z.input<typeof cleanOptions>;

/** Renames and drops labels, and leaves out posts. It remembers posts from one call to the next. */
export class Cleaner {
  readonly dropped = { retweets: 0, duplicates: 0, unlabelled: 0, entities: 0 };
  private readonly options: CleanOptions;
  private readonly renamed: Map<string, string>;
  /** A Set holds at most 2^24 values, so the fingerprints are spread over many. */
  private readonly seen = Array.from({ length: 256 }, () => new Set<number>());
  private readonly met = new Set<string>();

  constructor(options: CleanOptions = {}) {
    this.options = parseWith(cleanOptions, options);
    this.renamed = new Map(Object.entries(this.options.map ?? {}));
    const given = new Set(this.renamed.values());
    const gone = this.options.labels?.find((label) => this.renamed.has(label) && !given.has(label));
    if (gone === undefined) return;
    const cause = `--labels keeps "${gone}", but no entity has that label after --map.`;
    throw new MixtagError("usage", cause, "Give --labels the new names.");
  }

  clean(documents: readonly Document[]): Document[] {
    return documents.filter((post) => this.keeps(post)).map((post) => this.relabel(post));
  }

  /** A sentence on the posts that were left out, if any were. */
  get losses(): string | undefined {
    const counts = Object.entries(this.dropped).filter(([what, count]) => what !== "entities" && count > 0);
    return counts.length > 0
      ? `Posts left out: ${counts.map(([what, count]) => `${count} ${what}`).join(", ")}.`
      : undefined;
  }

  /** Labels named in the options that no post has had, which are probably misspelt. */
  unmet(): string[] {
    const { labels = [], dropLabels = [] } = this.options;
    return [...this.renamed.keys(), ...labels, ...dropLabels].filter((label) => !this.met.has(label));
  }

  private keeps(post: Document): boolean {
    if (this.options.dropRetweets && isRetweet(post)) {
      this.dropped.retweets++;
      return false;
    }
    if (this.options.dropUnlabelled && !post.entities) {
      this.dropped.unlabelled++;
      return false;
    }
    if (!this.options.dropDuplicates) return true;
    const key = fingerprint(post.text);
    const seen = this.seen[key % this.seen.length];
    const isNew = seen.size < seen.add(key).size;
    if (!isNew) this.dropped.duplicates++;
    return isNew;
  }

  /** The label's new name in an array, which is empty if it is dropped. */
  private rename(label: string): string[] {
    const { labels, dropLabels = [] } = this.options;
    const name = this.renamed.get(label) ?? label;
    this.met.add(label).add(name);
    const unmapped = name === "" || (name === "O" && name !== label);
    return unmapped || dropLabels.includes(label) || dropLabels.includes(name) || labels?.includes(name) === false
      ? []
      : [name];
  }

  private relabel(post: Document): Document {
    const { map, labels, dropLabels } = this.options;
    if (!post.entities || !(map ?? labels ?? dropLabels)) return post;
    const entities = post.entities.flatMap((entity) =>
      this.rename(entity.label).map((label) => ({ ...entity, label })),
    );
    this.dropped.entities += post.entities.length - entities.length;
    // A plain sequence with labels left out has gaps, and so becomes spans.
    const plain =
      post.plain && !labels && !dropLabels && [...this.renamed.values()].every((name) => name && name !== "O");
    const labelled = post.labelled && [...new Set(post.labelled.flatMap((label) => this.rename(label)))];
    return { ...post, entities, tags: undefined, plain, labelled };
  }
}
