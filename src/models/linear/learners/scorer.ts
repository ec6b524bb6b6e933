import { EDGE_SLOT, type Vocabulary } from "../../../core/phrases/vocabulary.ts";
import { Lattice } from "../../../core/sequence/lattice.ts";
import { type TagScheme, TagSet } from "../../../core/sequence/tag-set.ts";
import { type Block, Heap } from "../../../core/wasm/heap.ts";
import type { LearnerName } from "../../training/options.ts";
import { type AttributeSink, Extractor } from "../features/extractor.ts";
import type { Reading, Sentence } from "../features/sentence.ts";
import { parseTemplates } from "../features/template.ts";
import { buildTable, type Weights } from "./weights.ts";

/** A trained linear tagger, as stored. */
export interface LinearData {
  labels: string[];
  scheme: TagScheme;
  learner: LearnerName;
  templates: string[];
  transitions: Float32Array;
  weights: Weights;
  outsideBias: number;
  /** The names of the largest weights for each tag; keys alone cannot be turned back into names. */
  strongest: Record<string, [feature: string, weight: number][]>;
  training: { iterations: number; loss: number; devF1?: number };
}

/** Turns an MEMM's scores into the lattice's. `work` is two rows. */
export function normaliseLocally(lattice: Lattice, scores: number, length: number, work: Block<Float32Array>): void {
  lattice.heap.kernels.normaliseLocally(lattice.address, scores, length, work.address);
}

const CACHE_BYTES = 24 * 2 ** 20;
const USES_IN_BATCH = 1024;

/** Scores sentences with a linear model. Each distinct word's weights are summed once, into a row for each offset. */
export class LinearScorer implements AttributeSink {
  readonly lattice: Lattice;
  readonly extractor: Extractor;
  private readonly heap = new Heap();
  private readonly kernels = this.heap.kernels;
  private readonly table: { table: number; mask: number };
  private readonly uses = this.heap.integers(3 * USES_IN_BATCH);
  private readonly work: Block<Float32Array>;
  private wordRows: Block<Float32Array>;
  private scores = this.heap.floats(0);
  private windows = this.heap.integers(0);
  /** The slots that words have taken since the last sentence; they always form one range. */
  private firstNew = EDGE_SLOT;
  private lastNew = EDGE_SLOT;
  /** The batch of attributes being gathered, and the rows that it is for. */
  private useWords = this.uses.view;
  private useValues: Float32Array = new Float32Array(0);
  private useCount = 0;
  private target = 0;

  constructor(
    private readonly data: LinearData,
    steps: ReadonlyMap<string, Reading>,
    private readonly vocabulary: Vocabulary,
  ) {
    this.lattice = new Lattice(this.heap, new TagSet(data.labels, data.scheme));
    this.lattice.setTransitions(data.transitions, { outsideBias: data.outsideBias });
    const { stride } = this.lattice;
    this.extractor = new Extractor(parseTemplates(data.templates), steps, vocabulary);
    const size = this.extractor.window.length * stride;
    const capacity = Math.floor(CACHE_BYTES / (4 * size));
    vocabulary.listen((slot) => {
      this.firstNew = Math.min(this.firstNew, slot);
      this.lastNew = slot;
    }, capacity);
    this.table = buildTable(this.heap, data.weights, stride);
    this.work = this.heap.floats(2 * stride);
    this.wordRows = this.heap.floats((capacity + 1) * size);
  }

  /** The address of the sentence's scores, for the lattice. */
  score(sentence: Sentence): number {
    const { extractor, lattice, heap } = this;
    const { length } = sentence.document.tokens;
    const reach = extractor.window.length;
    this.vocabulary.slotsOf(sentence);
    if (this.firstNew <= this.lastNew) this.sumWords(this.firstNew, this.lastNew);
    this.scores = heap.atLeast(this.scores, length * lattice.stride);
    this.windows = heap.atLeast(this.windows, length * reach);
    extractor.writeWindows(sentence, this.windows.view);
    this.kernels.sumWindows(
      this.scores.address,
      length,
      this.windows.address,
      reach,
      this.wordRows.address,
      4 * lattice.stride,
    );
    this.begin(this.scores);
    extractor.addTokenAttributes(sentence, this);
    this.flush();
    if (this.data.learner === "memm") normaliseLocally(lattice, this.scores.address, length, this.work);
    return this.scores.address;
  }

  add(row: number, key: number, value: number): void {
    const at = 3 * this.useCount++;
    this.useWords[at] = row;
    this.useWords[at + 1] = key;
    this.useValues[at + 2] = value;
    if (this.useCount === USES_IN_BATCH) this.flush();
  }

  private sumWords(first: number, last: number): void {
    const size = this.extractor.window.length * this.lattice.stride;
    if ((last + 1) * size > this.wordRows.length) {
      // One post has more distinct words than the cache holds. It emptied the cache, so only EDGE is summed again.
      this.wordRows = this.heap.atLeast(this.wordRows, (last + 1) * size);
      this.sumWords(EDGE_SLOT, EDGE_SLOT);
    }
    this.wordRows.view.fill(0, first * size, (last + 1) * size);
    this.begin(this.wordRows);
    for (let slot = first; slot <= last; slot++) this.extractor.addWordAttributes(slot, this);
    this.flush();
    this.firstNew = Number.POSITIVE_INFINITY;
  }

  private begin(rows: Block<Float32Array>): void {
    this.target = rows.address;
    this.useCount = 0;
    if (this.useValues.length > 0) return;
    this.useWords = this.uses.view;
    this.useValues = new Float32Array(this.useWords.buffer, this.uses.address, this.uses.length);
  }

  private flush(): void {
    const { table, mask } = this.table;
    this.kernels.addAttributes(table, mask, this.uses.address, this.useCount, this.target, 4 * this.lattice.stride);
    this.useCount = 0;
  }
}
