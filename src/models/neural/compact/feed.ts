import type { HashtagSplitter } from "../../../core/text/hashtags.ts";
import type { Random } from "../../../core/util/random.ts";
import type { Block } from "../../../core/wasm/heap.ts";
import type { Example } from "../network/example.ts";
import type { NetworkKernels } from "../network/kernels.ts";
import type { Network } from "../network/network.ts";
import type { Feed } from "../network/trainer.ts";
import { FOUND } from "./keys.ts";
import { ADAGRAD_FLOOR, ANY_HANDLE, isHandle, SPELLING_BUCKETS, type Spelling, spellingOf, Terms } from "./spelling.ts";

/** The part of words' rows that training does not change by itself. */
export interface FixedEmbedding {
  has(hash: number): boolean;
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
}

/** How often a word used once is passed off as unknown, which is how spelling rows learn to stand alone. */
const FORGET_WORD = 0.2;
/** How often it goes without its own row, so that the network does not lean on what new words lack. */
const FORGET_ROW = 0.5;
const CACHED_SPELLINGS = 200_000;

interface BatchWord {
  spelling: Spelling;
  known: boolean;
  ownRow: boolean;
}

/** A word's row is its fixed, plus a row of its own, plus its spelling's. Each is summed once for a batch. */
export class WordFeed implements Feed<Example> {
  /** The spellings' rows, then the words' own. */
  readonly table: Block<Float32Array>;
  /** Each word's row in `table`. */
  readonly ownRows = new Map<number, number>();
  private readonly squares: Block<Float32Array>;
  private readonly kernels: NetworkKernels;
  private readonly terms: Terms;
  private readonly spellings = new Map<string, Spelling>();
  private words: BatchWord[] = [];

  constructor(
    private readonly network: Network,
    private readonly fixed: FixedEmbedding,
    private readonly settings: FeedSettings,
  ) {
    const { heap } = network.pool;
    for (const hash of settings.uses.keys()) this.ownRows.set(hash, SPELLING_BUCKETS + this.ownRows.size);
    this.squares = heap.floats(SPELLING_BUCKETS + this.ownRows.size);
    this.table = heap.floats(this.squares.length * network.shape.width);
    this.kernels = heap.kernels<NetworkKernels>();
    this.terms = new Terms(heap);
  }

  load(examples: readonly Example[], random?: Random): void {
    const { network, table, terms } = this;
    const slotOf = new Map<string, number>();
    const slots = examples.flatMap(({ document: { text, tokens } }) =>
      tokens.map(({ start, end }) => {
        const written = text.slice(start, end);
        const word = this.settings.masksHandles && isHandle(written) ? ANY_HANDLE : written;
        return slotOf.get(word) ?? slotOf.set(word, slotOf.size).size - 1;
      }),
    );
    network.arrange(
      examples.map(({ document }) => document.tokens.length),
      slotOf.size,
      slots,
    );
    this.words = [...slotOf.keys()].map((word) => this.draw(this.spell(word), random));
    for (const [slot, word] of this.words.entries()) {
      if (word.known) this.fixed.fill(word.spelling.hashes, slot);
      this.listTerms(word);
      this.kernels.addTerms(
        network.embedded.addressOf(slot),
        table.address,
        network.shape.width,
        terms.address,
        terms.count,
      );
    }
  }

  learn(rateScale: number): void {
    const { network, table, terms, squares } = this;
    const rate = rateScale * this.settings.rate;
    for (const [slot, word] of this.words.entries()) {
      this.listTerms(word);
      const gradient = network.embeddedGradient.addressOf(slot);
      this.kernels.learnTerms(
        gradient,
        table.address,
        network.shape.width,
        terms.address,
        terms.count,
        squares.address,
        ADAGRAD_FLOOR,
        rate,
      );
    }
  }

  private spell(word: string): Spelling {
    let spelling = this.spellings.get(word);
    if (!spelling) {
      if (this.spellings.size >= CACHED_SPELLINGS) this.spellings.clear();
      spelling = spellingOf(word, (hash) => this.ownRows.has(hash) || this.fixed.has(hash), this.settings.splitter);
      this.spellings.set(word, spelling);
    }
    return spelling;
  }

  private draw(spelling: Spelling, random?: Random): BatchWord {
    if (!random) return { spelling, known: true, ownRow: true };
    const rarity = 1 / Math.sqrt(this.settings.uses.get(spelling.hashes[0]) ?? 1);
    const known = random() >= FORGET_WORD * rarity;
    return { spelling, known, ownRow: known && random() >= FORGET_ROW * rarity };
  }

  private listTerms({ spelling, known, ownRow }: BatchWord): void {
    this.terms.spell(spelling, known ? spelling.found : FOUND.not);
    if (!ownRow) return;
    for (const hash of spelling.hashes) {
      const row = this.ownRows.get(hash);
      if (row !== undefined) this.terms.add(row, 1 / spelling.hashes.length);
    }
  }
}
