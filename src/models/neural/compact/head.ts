import type { Entity, Span, TokenizedDocument } from "../../../core/document.ts";
import { matchForm } from "../../../core/phrases/phrase-index.ts";
import type { Listener } from "../../../core/phrases/vocabulary.ts";
import { HashtagSplitter } from "../../../core/text/hashtags.ts";
import { WordCache } from "../../../core/text/word-cache.ts";
import { Heap } from "../../../core/wasm/heap.ts";
import { Decoder } from "../network/decoder.ts";
import { addRow } from "./coded-rows.ts";
import { addContextTerms, ContextReader } from "./context.ts";
import type { CodedRows, CompactData, HeadData } from "./data.ts";
import { IntegerNetwork } from "./integer-network.ts";
import { ANY_HANDLE, isHandle, spellingOf, Terms } from "./spelling.ts";
import { WordTable } from "./word-table.ts";

/** A cached word takes 768 bytes at the default size. */
const CACHED_WORDS = 36_000;
const AT_SIGN = 64;
const SMALL_H = 104;
const SMALL_P = 112;

/** One network of a compact model, ready to run. */
export class Head {
  private readonly network: IntegerNetwork;
  private readonly decoder: Decoder;
  private readonly cache: WordCache;
  private readonly contexts?: ContextReader;
  /** The slots of the post at hand. */
  private slots: Int32Array = new Int32Array(0);

  constructor({ words, phrases, social, segmenter }: CompactData, data: HeadData) {
    const heap = new Heap();
    const { addCodedTerms } = heap.kernels;
    const table = new WordTable(words, ...data.learnt);
    const [codes, scales] = [heap.copy(data.spellings.codes), heap.copy(data.spellings.scales)];
    const splitter = segmenter && new HashtagSplitter(segmenter);
    const masksHandles = social || data.masksHandles;
    const terms = new Terms(heap);
    this.network = new IntegerNetwork(heap, data, (context, row) => {
      addContextTerms({ add: (index, weight) => addRow(data.contexts as CodedRows, index, weight, row) }, context);
    });
    // The matcher of names shares the cache's slots, so that a post's words are looked up once.
    let onWord: Listener | undefined;
    const listen = (listener: Listener): void => {
      onWord = listener;
    };
    this.contexts = data.contexts && new ContextReader(phrases, { listen, slotsOf: () => this.slots });
    this.decoder = new Decoder(heap, data);
    const project = (word: string, slot: number): void => {
      const { row } = this.network;
      const spelling = spellingOf(word, table, splitter);
      table.addMean(spelling.hashes, row.view);
      terms.spell(spelling, spelling.found);
      addCodedTerms(row.address, codes.address, scales.address, row.length, terms.address, terms.count);
      this.network.project(slot);
      onWord?.(slot, () => matchForm(word));
    };
    // Links and handles are half of all new words. Every link reads alike, and so do handles that cannot be entities.
    const standIn = (text: string, { start, end }: Span): string | undefined => {
      const first = text.charCodeAt(start);
      if (first === AT_SIGN) return masksHandles && isHandle(text.slice(start, end)) ? ANY_HANDLE : undefined;
      const mayBeLink = first === SMALL_H && end - start > 4 && text.charCodeAt(start + 3) === SMALL_P;
      return mayBeLink && /^https?:/.test(text.slice(start, end)) ? "http://" : undefined;
    };
    this.cache = new WordCache(CACHED_WORDS, project, standIn);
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
    // A post longer than the cache empties it, so nothing that growing loses is needed.
    this.network.reserve(Math.max(CACHED_WORDS, tokens.length));
    this.slots = this.cache.slotsOf(text, tokens);
    this.network.read(this.slots, tokens.length, this.contexts?.read(document));
  }
}
