import { EDGE_SLOT, type Vocabulary } from "../../../core/phrases/vocabulary.ts";
import { Lattice } from "../../../core/sequence/lattice.ts";
import { type TagScheme, TagSet } from "../../../core/sequence/tag-set.ts";
import { type Block, Heap } from "../../../core/wasm/heap.ts";
import type { LearnerName } from "../../training/options.ts";
import { Extractor } from "../features/extractor.ts";
import type { AttributeSink, Group } from "../features/groups.ts";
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
/** Above every slot. */
const NO_SLOT = 2 ** 29;

/** A group, with the sum of its weights for each slot at each offset. */
interface Summed {
  group: Group;
  /** The group's offsets, and as many spare cells. */
  window: Block<Int32Array>;
  rows: Block<Float32Array>;
}

/** Scores sentences with a linear model. The weights of each distinct word, tag or set of marks are summed once. */
export class LinearScorer implements AttributeSink {
  readonly lattice: Lattice;
  readonly extractor: Extractor;
  private readonly heap = new Heap();
  private readonly kernels = this.heap.kernels;
  private readonly table: { table: number; mask: number };
  private readonly uses = this.heap.integers(3 * USES_IN_BATCH);
  private readonly work: Block<Float32Array>;
  private readonly summed: Summed[];
  private scores = this.heap.floats(0);
  private slots = this.heap.integers(0);
  /** The batch of attributes being gathered, and the rows that it is for. */
  private useWords = this.uses.view;
  private useValues: Float32Array = new Float32Array(0);
  private useCount = 0;
  private target = 0;

  constructor(
    private readonly data: LinearData,
    steps: ReadonlyMap<string, Reading>,
    vocabulary: Vocabulary,
  ) {
    const { heap } = this;
    this.lattice = new Lattice(heap, new TagSet(data.labels, data.scheme));
    this.lattice.setTransitions(data.transitions, { outsideBias: data.outsideBias });
    const { stride } = this.lattice;
    this.extractor = new Extractor(parseTemplates(data.templates), steps, vocabulary, CACHE_BYTES / (4 * stride));
    this.table = buildTable(heap, data.weights, stride);
    this.work = heap.floats(2 * stride);
    this.summed = this.extractor.groups.map((group) => ({
      group,
      window: heap.copy(Int32Array.of(...group.window, ...group.window)),
      rows: heap.floats((group.capacity + 1) * group.window.length * stride),
    }));
  }

  /** The address of the sentence's scores, for the lattice. */
  score(sentence: Sentence): number {
    const { extractor, lattice, heap, summed } = this;
    const { length } = sentence.document.tokens;
    this.scores = heap.atLeast(this.scores, length * lattice.stride);
    this.slots = heap.atLeast(this.slots, length);
    if (summed.length === 0) this.scores.view.fill(0, 0, length * lattice.stride);
    for (let index = 0; index < summed.length; index++) {
      const { group, window } = summed[index];
      const slots = group.slotsOf(sentence);
      if (group.firstNew <= group.lastNew) this.sumSlots(summed[index], group.firstNew, group.lastNew);
      const copied = this.slots.view;
      for (let t = 0; t < length; t++) copied[t] = slots[t];
      this.kernels.sumWindows(
        this.scores.address,
        this.slots.address,
        length,
        window.address,
        group.window.length,
        summed[index].rows.address,
        4 * lattice.stride,
        Number(index > 0),
      );
    }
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

  private sumSlots(summed: Summed, first: number, last: number): void {
    const { group } = summed;
    const size = group.window.length * this.lattice.stride;
    if ((last + 1) * size > summed.rows.length) {
      // One post needs more slots than the cache holds. It emptied the cache, so only EDGE is summed again.
      summed.rows = this.heap.atLeast(summed.rows, (last + 1) * size);
      this.sumSlots(summed, EDGE_SLOT, EDGE_SLOT);
    }
    summed.rows.view.fill(0, first * size, (last + 1) * size);
    this.begin(summed.rows);
    for (let slot = first; slot <= last; slot++) group.addAttributes(slot, this);
    this.flush();
    group.firstNew = NO_SLOT;
  }

  private begin(rows: Block<Float32Array>): void {
    this.target = rows.address;
    this.useCount = 0;
    if (this.useValues.length > 0) return;
    this.useWords = this.uses.view;
    this.useValues = new Float32Array(this.useWords.buffer, this.uses.address, this.uses.length);
  }

  private flush(): void {
    if (this.useCount === 0) return;
    const { table, mask } = this.table;
    this.kernels.addAttributes(table, mask, this.uses.address, this.useCount, this.target, 4 * this.lattice.stride);
    this.useCount = 0;
  }
}
