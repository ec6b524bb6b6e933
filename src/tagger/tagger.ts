// The `Tagger` that users hold. load.ts opens one from a file's bytes. It tokenizes a post, has the model (../models)
// find entities, applies the rules (../rules), and filters the result by the caller's options (options.ts).

import type { Document, Entity, ScoredEntity, TokenizedDocument } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import { encodeModel } from "../core/model/file.ts";
import type { Host, Model, ModelData } from "../core/model/model.ts";
import { parseWith } from "../core/options.ts";
import { fingerprintsOf } from "../core/text/fingerprint.ts";
import { offsetTable } from "../core/text/offsets.ts";
import { tokenize } from "../core/text/tokenize.ts";
import { batches } from "../core/util/batches.ts";
import { Linker } from "../link/linker.ts";
import { loadTable, tableNow } from "../link/open.ts";
import { openModel } from "../models/kinds.ts";
import type { Lists } from "../rules/options.ts";
import { addLists, labelsGiven, Rules } from "../rules/rules.ts";
import { LONG_POST, piecesOf } from "./long-posts.ts";
import { type TagOptions, tagOptions } from "./options.ts";

/** A post's text, or a document, whose own tokens are used if it has them. */
export type Post = string | Document;
export type TaggedDocument = Omit<Document, "entities"> & { entities: ScoredEntity[] };

/** Posts handed to the model at a time by `tagStream`. */
const BATCH = 256;
/** Posts that go through each stage together, so that the model's weights do not drive the rest from the CPU's cache. */
const STEP = 128;
/** Posts that are linked together. Each return from the model finds the common names gone from the cache. */
export const LINKED_STEP = 1024;

function kindOf(value: unknown): string {
  if (value === null || value === undefined) return `${value}`;
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" ? "this object" : `a ${typeof value}`;
}

/** Refuses what is not a stream of posts. A string is iterable too, but its letters are not posts. */
export function checkStream(posts: unknown): void {
  if (typeof posts === "object" && posts && (Symbol.iterator in posts || Symbol.asyncIterator in posts)) return;
  const remedy = "Give one post as `[text]`.";
  throw new MixtagError("usage", `The posts must be an array or an iterable, not ${kindOf(posts)}.`, remedy);
}

const isScored = (entity: Entity): entity is ScoredEntity => entity.score !== undefined;

const scored = (entity: Entity): ScoredEntity => (isScored(entity) ? entity : { ...entity, score: 1 });

function tokenized(post: Post): TokenizedDocument {
  if (typeof post === "string") return { text: post, tokens: tokenize(post) };
  if (typeof post?.text !== "string") {
    throw new MixtagError(
      "usage",
      `A post cannot be ${kindOf(post)}.`,
      "Give a string, or an object with a `text` string.",
    );
  }
  return post.tokens ? (post as TokenizedDocument) : { ...post, tokens: tokenize(post.text) };
}

/** A trained model behind the options that every interface shares. It never changes. */
export class Tagger {
  private readonly rules: Rules;
  private openLinker?: Linker;

  private constructor(
    /** @internal */
    readonly data: ModelData,
    /** @internal */
    readonly model: Model,
    private readonly host: Host,
    private readonly typer?: Model,
  ) {
    this.rules = new Rules(data);
  }

  /** @internal */
  static async open(data: ModelData, host: Host): Promise<Tagger> {
    return new Tagger(data, await openModel(data, host), host, data.retype && (await openModel(data.retype, host)));
  }

  get labels(): readonly string[] {
    return labelsGiven(this.data);
  }

  /** @internal Whether it works on batches, spreads each over the cores itself, and so answers asynchronously. */
  get isBatched(): boolean {
    return !!(this.model.findAll ?? this.typer?.findAll);
  }

  /** The entities of one post, in order. */
  tag(post: Post, options?: TagOptions): ScoredEntity[] {
    if (this.isBatched) {
      throw new MixtagError(
        "usage",
        "A model that runs a transformer answers asynchronously.",
        "Use `await tagger.tagAll([text])`.",
      );
    }
    const settings = this.checked(options);
    const document = tokenized(post);
    const readings = this.rules.readings(document, settings);
    return this.finish(document, readings, this.rules.spans(document, readings, this.findIn(readings)), settings);
  }

  /** The entities of each post. `signal` stops a transformer part of the way. */
  async tagAll(posts: readonly Post[], options?: TagOptions, signal?: AbortSignal): Promise<ScoredEntity[][]> {
    if (!Array.isArray(posts)) {
      const remedy = "Give one post as `tagAll([text])`, and an iterable to `tagStream`.";
      throw new MixtagError("usage", `tagAll takes an array of posts, not ${kindOf(posts)}.`, remedy);
    }
    if (options?.link) await loadTable(this.host);
    const settings = this.checked(options);
    if (!this.isBatched) {
      const found: ScoredEntity[][] = [];
      const step = settings.link ? LINKED_STEP : STEP;
      for (let at = 0; at < posts.length; at += step) found.push(...this.tagNow(posts.slice(at, at + step), settings));
      return found;
    }
    const documents = posts.map(tokenized);
    const readings = documents.map((document) => this.rules.readings(document, settings));
    const found = await this.findAll(readings.flat(), signal);
    let taken = 0;
    const spanned = documents.map((document, at) => {
      const own = readings[at].map(() => found[taken++]);
      return { ...document, entities: this.rules.spans(document, readings[at], own) };
    });
    const typed = await this.typer?.findAll?.(spanned, signal);
    return documents.map((document, at) =>
      this.finish(document, readings[at], spanned[at].entities, settings, typed?.[at]),
    );
  }

  /** Each post with the entities found in it, in order, reading no further ahead than one batch. */
  async *tagStream(posts: Iterable<Post> | AsyncIterable<Post>, options?: TagOptions): AsyncGenerator<TaggedDocument> {
    checkStream(posts);
    for await (const batch of batches(posts, this.isBatched ? BATCH : 1)) {
      const found = await this.tagAll(batch, options);
      for (const [index, post] of batch.entries()) yield this.withEntities(post, found[index]);
    }
  }

  /** @internal The post with `entities` in place of any labels that it came with. */
  withEntities(post: Post, entities: ScoredEntity[]): TaggedDocument {
    const document: TaggedDocument = typeof post === "string" ? { text: post, entities } : { ...post, entities };
    if (document.tags) document.tags = undefined;
    if (document.plain || this.data.plain) document.plain = this.data.plain;
    return document;
  }

  /** A tagger with the same model that also finds, or never gives, some names. Its file carries them. */
  withLists(lists: Lists): Tagger {
    return new Tagger(addLists(this.data, lists), this.model, this.host, this.typer);
  }

  /** A tagger that finds this one's spans, and has a typing model give their types. Their scores are multiplied. */
  withTyper(typer: Tagger): Tagger {
    const { data, model } = typer;
    if (data.kind !== "typing") {
      throw new MixtagError(
        "usage",
        `A "${data.kind}" model cannot retype spans.`,
        "Train one with `mixtag train --recipe typing`.",
      );
    }
    const fingerprints = fingerprintsOf([], this.data.fingerprints, data.fingerprints);
    return new Tagger({ ...this.data, fingerprints, retype: data }, this.model, this.host, model);
  }

  /** The post with its tokens and, in `columns`, what the model's helpers say of each, such as its language. */
  withTokens(post: Post): TokenizedDocument {
    const document = tokenized(post);
    const columns = { ...document.columns, ...this.model.columns?.(document) };
    return Object.keys(columns).length > 0 ? { ...document, columns } : document;
  }

  /**
   * What `link` resolves names with. In a browser this fetches the table, after which `tag` can link. `table` is the
   * contents of models/links.bin, for a page whose bundler leaves that file behind.
   */
  async linker(table?: Uint8Array | ArrayBuffer): Promise<Linker> {
    await loadTable(this.host, table && new Uint8Array(table).slice());
    return this.linkerNow();
  }

  /** The contents of a `.mixtag` file. */
  toBytes(): Promise<Uint8Array> {
    return encodeModel(this.data);
  }

  private tagNow(posts: readonly Post[], settings: TagOptions): ScoredEntity[][] {
    const documents = posts.map(tokenized);
    const readings = documents.map((document) => this.rules.readings(document, settings));
    const found = readings.map((own) => this.findIn(own));
    return documents.map((document, at) =>
      this.finish(document, readings[at], this.rules.spans(document, readings[at], found[at]), settings),
    );
  }

  private linkerNow(): Linker {
    this.openLinker ??= new Linker(tableNow(this.host), this.data.listedLinks);
    return this.openLinker;
  }

  /** A typing model reads only the words around each span. */
  private isLong({ text }: TokenizedDocument): boolean {
    return text.length > LONG_POST && this.data.kind !== "typing";
  }

  private findIn(readings: readonly TokenizedDocument[]): Entity[][] {
    const found: Entity[][] = [];
    for (let at = 0; at < readings.length; at++) found.push(this.find(readings[at]));
    return found;
  }

  private find(document: TokenizedDocument): Entity[] {
    if (!this.isLong(document)) return this.model.find?.(document) ?? [];
    const entities: Entity[] = [];
    for (const piece of piecesOf(document, this.data.tokenStyle))
      piece.addTo(entities, this.model.find?.(piece.document) ?? []);
    return entities;
  }

  private async findAll(documents: readonly TokenizedDocument[], signal?: AbortSignal): Promise<Entity[][]> {
    if (!this.model.findAll) return documents.map((document) => this.find(document));
    const run = async (some: TokenizedDocument[]): Promise<Entity[][]> =>
      (await this.model.findAll?.(some, signal)) ?? [];
    const found = await run(documents.filter((document) => !this.isLong(document)));
    for (const [index, document] of documents.entries()) {
      if (!this.isLong(document)) continue;
      const entities: Entity[] = [];
      for (const piece of piecesOf(document, this.data.tokenStyle))
        piece.addTo(entities, (await run([piece.document]))[0]);
      found.splice(index, 0, entities);
    }
    return found;
  }

  private checked(options?: TagOptions): TagOptions {
    if (!options) return {};
    const settings = parseWith(tagOptions, options);
    if (settings.near !== undefined) {
      if (!settings.link) throw new MixtagError("usage", "--near only guides linking.", "Add --link.");
      this.linkerNow().checkNear(settings.near);
    }
    if (!settings.labels) return settings;
    const given = labelsGiven(this.data, settings.values);
    const unknown = settings.labels.find((label) => !given.includes(label));
    if (unknown !== undefined) {
      throw new MixtagError("usage", `The model has no label "${unknown}".`, `Choose from ${given.join(", ")}.`);
    }
    return settings;
  }

  /** The post's entities, given those of the model. A typing model that works on batches has `typed` them already. */
  private finish(
    document: TokenizedDocument,
    readings: TokenizedDocument[],
    spans: Entity[],
    settings: TagOptions,
    typed = this.typer?.find?.({ ...document, entities: spans }),
  ): ScoredEntity[] {
    const { link, near, minScore, labels, offsets } = settings;
    let names = this.rules.apply(document, spans, settings, typed);
    if (link) {
      // A model with other conventions than the bundled one's keeps its own spans and labels.
      const findPlaces = this.data.social && !this.typer && this.data.labels.includes("LOCATION");
      names = this.rules.withoutIgnored(document, this.linkerNow().link(readings[0], names, { near, findPlaces }));
    }
    let entities = names.map(scored);
    if (minScore) entities = entities.filter(({ score }) => score >= minScore);
    if (labels) entities = entities.filter(({ label }) => labels.includes(label));
    if (!offsets || offsets === "utf16" || entities.length === 0) return entities;
    const table = offsetTable(document.text, offsets);
    return entities.map((entity) => ({ ...entity, start: table[entity.start], end: table[entity.end] }));
  }
}
