import type { Entity, Span, TokenizedDocument } from "../../../core/document.ts";
import { CHECK_SEED, matchForm } from "../../../core/phrases/phrase-index.ts";
import { HashtagSplitter } from "../../../core/text/hashtags.ts";
import { ALIKE, Slots } from "../../../core/text/word-cache.ts";
import { hashString } from "../../../core/util/hash.ts";
import { Heap } from "../../../core/wasm/heap.ts";
import { Decoder } from "../network/decoder.ts";
import { addRow } from "./coded-rows.ts";
import { addContextTerms, ContextReader } from "./context.ts";
import type { CodedRows, CompactData, HeadData } from "./data.ts";
import { IntegerNetwork } from "./integer-network.ts";
import { FOUND, LONGEST_WORD, lookUpUnknown } from "./keys.ts";
import { ANY_HANDLE, spellingOf, Terms } from "./spelling.ts";
import { WordTable } from "./word-table.ts";

/** A cached word takes 768 bytes at the default size. */
const CACHED_WORDS = 36_000;
/** A short run makes room for only these, since a large heap sets off the garbage collector. */
const FIRST_WORDS = 256;
const ANY_LINK = "http://";

/** One network of a compact model, ready to run. */
export class Head {
  private readonly heap = new Heap();
  private readonly terms = new Terms(this.heap);
  /** The address of room for a word in lower case. */
  private readonly lower = this.heap.integers(LONGEST_WORD).address;
  /** The addresses of the spelling rows' codes and scales. */
  private readonly codes: number;
  private readonly scales: number;
  private readonly table: WordTable;
  private readonly splitter?: HashtagSplitter;
  private readonly slots: Slots;
  private readonly contexts?: ContextReader;
  private readonly network: IntegerNetwork;
  private readonly decoder: Decoder;

  constructor({ words, phrases, social, segmenter }: CompactData, data: HeadData) {
    const { heap } = this;
    this.codes = heap.copy(data.spellings.codes).address;
    this.scales = heap.copy(data.spellings.scales).address;
    this.table = new WordTable(words, ...data.learnt);
    this.splitter = segmenter && new HashtagSplitter(segmenter);
    // Links and handles are half of all new words. Every link reads alike, and so do handles that cannot be entities.
    this.slots = new Slots(heap, CACHED_WORDS, ALIKE.links | (social || data.masksHandles ? ALIKE.handles : 0));
    // The matcher of names shares the slots, so that a post's words are looked up once. It is told of each new word below.
    this.contexts = data.contexts && new ContextReader(phrases, { listen() {}, slotsOf: () => this.slots.found.view });
    const contextRows = {
      add: (index: number, weight: number) => addRow(data.contexts as CodedRows, index, weight, this.network.row.view),
    };
    this.network = new IntegerNetwork(heap, data, (context) => addContextTerms(contextRows, context));
    this.decoder = new Decoder(heap, data);
  }

  find(document: TokenizedDocument): Entity[] {
    return this.decoder.entities(this.score(document), document);
  }

  marginals(document: TokenizedDocument): Float32Array {
    return this.decoder.marginals(this.score(document), document.tokens.length);
  }

  /** The LSTM's state at each token, [tokens × 2·hidden]. */
  states(document: TokenizedDocument): Float32Array {
    this.read(document);
    return this.network.states(document.tokens.length);
  }

  private score(document: TokenizedDocument): number {
    this.read(document);
    return this.network.score(document.tokens.length);
  }

  private read(document: TokenizedDocument): void {
    const { text, tokens } = document;
    const { slots } = this;
    for (let at = 0, stop = 2 * slots.find(text, tokens); at < stop; at += 2) {
      const token = slots.added.view[at];
      const slot = slots.added.view[at + 1];
      if (token < 0) this.spell(token === -ALIKE.links ? ANY_LINK : ANY_HANDLE, slot);
      else if (!this.spellPlain(text, tokens[token], slot))
        this.spell(text.slice(tokens[token].start, tokens[token].end), slot);
      this.project(slot);
    }
    this.network.read(slots.found, tokens.length, this.contexts?.read(document));
  }

  /** Starts a new word's row with its rows in the table, lists its spelling's terms, and tells the matcher of names. */
  private spell(word: string, slot: number): void {
    const spelling = spellingOf(word, this.table, this.splitter);
    this.table.addMean(spelling.hashes, this.network.row.view);
    this.terms.spell(spelling, spelling.found);
    const form = matchForm(word);
    this.contexts?.matcher?.learn(slot, hashString(form), hashString(form, CHECK_SEED));
  }

  /** `spell`, if the word is ASCII letters, as most are. Its key and its match form are then its lower case. */
  private spellPlain(text: string, token: Span, slot: number): boolean {
    const { lower, table } = this;
    const { kernels } = this.heap;
    const word = this.slots.cellsOf(token);
    const length = token.end - token.start;
    if (word === 0 || length < 1 || length > LONGEST_WORD || !kernels.lowerPlainWord(lower, word, length)) return false;
    const hash = kernels.hashCells(lower, length, 0);
    const isKnown = table.addMean([hash], this.network.row.view);
    const found = isKnown ? FOUND.whole : this.addUnknown(text.slice(token.start, token.end));
    this.terms.spellPlain(word, lower, length, found);
    this.contexts?.matcher?.learn(slot, hash, kernels.hashCells(lower, length, CHECK_SEED));
    return true;
  }

  /** Adds the rows that stand for a plain word which the table lacks, and tells how they were found. */
  private addUnknown(word: string): number {
    const { hashes, found } = lookUpUnknown(word, word.toLowerCase(), this.table);
    this.table.addMean(hashes, this.network.row.view);
    return found;
  }

  private project(slot: number): void {
    const { network, terms } = this;
    this.heap.kernels.addCodedTerms(
      network.row.address,
      this.codes,
      this.scales,
      network.row.length,
      terms.address,
      terms.count,
    );
    network.reserve(slot < FIRST_WORDS ? FIRST_WORDS : Math.max(CACHED_WORDS, slot + 1));
    network.project(slot);
  }
}
