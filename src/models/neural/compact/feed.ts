import type { PhraseData } from "../../../core/phrases/phrase-index.ts";
import { Vocabulary } from "../../../core/phrases/vocabulary.ts";
import type { HashtagSplitter } from "../../../core/text/hashtags.ts";
import type { Random } from "../../../core/util/random.ts";
import type { Example } from "../network/example.ts";
import type { Network } from "../network/network.ts";
import type { Feed } from "../network/trainer.ts";
import { addContextTerms, CONTEXT_ROWS, ContextReader } from "./context.ts";
import type { HeadData } from "./data.ts";
import { FOUND, type Keys } from "./keys.ts";
import { LearntRows } from "./learnt-rows.ts";
import { ANY_HANDLE, isHandle, SPELLING_BUCKETS, type Spelling, spellingOf, Terms } from "./spelling.ts";

/** The part of words' rows that training does not change by itself. */
export interface FixedEmbedding extends Keys {
  /** Adds the mean of some keys' rows or dense inputs to the network's word in `slot`. */
  fill(hashes: readonly number[], slot: number): void;
}

export interface FeedSettings {
  /** The uses in training of each word that is to learn a row of its own. */
  uses: ReadonlyMap<number, number>;
  /** Adagrad's step for those rows and for spellings. */
  rate: number;
  masksHandles?: boolean;
  splitter?: HashtagSplitter;
  /** Reads each token's context too, with these names. */
  context?: { phrases?: PhraseData };
}

/** How often a word used once is passed off as unknown, which is how spelling rows learn to stand alone. */
const FORGET_WORD = 0.2;
/** How often it goes without its own row, so that the network does not lean on what new words lack. */
const FORGET_ROW = 0.5;
/** How often a listed name is passed off as unlisted. */
const FORGET_NAME = 0.15;
const CACHED_SPELLINGS = 500_000;

type SharedRows = Pick<HeadData, "spellings" | "contexts">;

interface BatchWord {
  spelling: Spelling;
  known: boolean;
  ownRow: boolean;
  context: number;
}

/**
 * A word's row is its fixed part, plus a row of its own, plus those of its spelling and its context. Each distinct word
 * and context is summed once for a batch.
 */
export class WordFeed implements Feed<Example> {
  /** The spellings' rows, then the contexts', then the words' own. */
  readonly rows: LearntRows;
  /** Each word's place in `rows`. */
  readonly ownRows = new Map<number, number>();
  private readonly terms: Terms;
  private readonly keys: Keys;
  private readonly contexts?: ContextReader;
  private readonly spellings = new Map<string, Spelling>();
  private words: BatchWord[] = [];

  constructor(
    private readonly network: Network,
    private readonly fixed: FixedEmbedding,
    private readonly settings: FeedSettings,
  ) {
    const firstOwnRow = SPELLING_BUCKETS + CONTEXT_ROWS;
    for (const hash of settings.uses.keys()) this.ownRows.set(hash, firstOwnRow + this.ownRows.size);
    this.rows = new LearntRows(network, firstOwnRow + this.ownRows.size);
    this.terms = new Terms(network.pool.heap);
    this.keys = { has: (hash) => this.ownRows.has(hash) || fixed.has(hash), stems: fixed.stems };
    this.contexts = settings.context && new ContextReader(settings.context.phrases, new Vocabulary());
  }

  /** The rows that all words share, as a model stores them. */
  get shared(): SharedRows {
    return {
      spellings: this.rows.stored(0, SPELLING_BUCKETS),
      contexts: this.contexts && this.rows.stored(SPELLING_BUCKETS, CONTEXT_ROWS),
    };
  }

  restore({ spellings, contexts }: SharedRows): void {
    this.rows.restore(spellings);
    if (contexts) this.rows.restore(contexts, SPELLING_BUCKETS);
  }

  load(examples: readonly Example[], random?: Random): void {
    const slotOf = new Map<string, number>();
    const slots: number[] = [];
    this.words = [];
    for (const { document } of examples) {
      const contexts = this.contexts?.read(document, random && (() => random() < FORGET_NAME));
      for (const [token, { start, end }] of document.tokens.entries()) {
        const written = document.text.slice(start, end);
        const word = this.settings.masksHandles && isHandle(written) ? ANY_HANDLE : written;
        const context = contexts?.[token] ?? 0;
        const key = context === 0 ? word : `${word}\n${context}`;
        let slot = slotOf.get(key);
        if (slot === undefined) {
          slot = this.words.push(this.draw(this.spell(word), context, random)) - 1;
          slotOf.set(key, slot);
        }
        slots.push(slot);
      }
    }
    const lengths = examples.map(({ document }) => document.tokens.length);
    this.network.arrange(lengths, this.words.length, slots);
    for (const [slot, word] of this.words.entries()) {
      if (word.known) this.fixed.fill(word.spelling.hashes, slot);
      this.rows.addTo(slot, this.termsOf(word));
    }
  }

  learn(rateScale: number): void {
    for (const [slot, word] of this.words.entries())
      this.rows.update(slot, this.termsOf(word), rateScale * this.settings.rate);
  }

  private spell(word: string): Spelling {
    let spelling = this.spellings.get(word);
    if (!spelling) {
      if (this.spellings.size >= CACHED_SPELLINGS) this.spellings.clear();
      spelling = spellingOf(word, this.keys, this.settings.splitter);
      this.spellings.set(word, spelling);
    }
    return spelling;
  }

  private draw(spelling: Spelling, context: number, random?: Random): BatchWord {
    if (!random) return { spelling, context, known: true, ownRow: true };
    const rarity = 1 / Math.sqrt(this.settings.uses.get(spelling.hashes[0]) ?? 1);
    const known = random() >= FORGET_WORD * rarity;
    return { spelling, context, known, ownRow: known && random() >= FORGET_ROW * rarity };
  }

  private termsOf({ spelling, context, known, ownRow }: BatchWord): Terms {
    const terms = this.terms.spell(spelling, known ? spelling.found : FOUND.not);
    addContextTerms(terms, context, SPELLING_BUCKETS);
    if (!ownRow) return terms;
    for (const hash of spelling.hashes) {
      const row = this.ownRows.get(hash);
      if (row !== undefined) terms.add(row, 1 / spelling.hashes.length);
    }
    return terms;
  }
}
