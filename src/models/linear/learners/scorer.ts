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
/** As in kernels/lookup.ts. */
const TOKENS_AT_ONCE = 32;

/** A group, with the sum of its weights for each slot at each offset. */
interface Sums {
  group: Group;
  rows: Block<Float32Array>;
  /** The address of its first row, which is a multiple of a row's width. */
  start: number;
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
  /** Bytes in a row. */
  private readonly width: number;
  private readonly sums: Sums[];
  /** The places of every group's window, and work space, for `sumWindows`. */
  private readonly places: Block<Int32Array>;
  private readonly indices: Block<Int32Array>;
  private scores = this.heap.floats(0);
  /** [groups × tokens] */
  private slots = this.heap.integers(0);
  /** The batch of attributes being gathered, and the address of the rows that the next ones are for. */
  private useWords: Int32Array = new Int32Array(0);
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
    this.width = 4 * stride;
    this.sums = this.extractor.groups.map((group) => ({ group, rows: heap.floats(0), start: 0 }));
    const reach = this.sums.reduce((sum, { group }) => sum + group.window.length, 0);
    this.places = heap.integers(4 * reach);
    this.indices = heap.integers(TOKENS_AT_ONCE * reach);
  }

  /** The address of the sentence's scores, for the lattice. */
  score(sentence: Sentence): number {
    const { extractor, lattice, heap, sums, places, width } = this;
    const { length } = sentence.document.tokens;
    this.scores = heap.atLeast(this.scores, length * lattice.stride);
    this.slots = heap.atLeast(this.slots, length * sums.length);
    // A post that was refused may have left some.
    this.flush();
    for (let index = 0; index < sums.length; index++) {
      const { group } = sums[index];
      const slots = group.slotsOf(sentence);
      if (group.lastSlot >= group.summed.length) this.makeRoom(sums[index]);
      const { summed } = group;
      const copied = this.slots.view;
      for (let t = 0; t < length; t++) {
        const slot = slots[t];
        copied[index * length + t] = slot;
        if (summed[slot] === 0) this.sumSlot(sums[index], slot);
      }
    }
    this.flush();
    const { address } = this.scores;
    const reach = places.length / 4;
    this.kernels.sumWindows(address, this.slots.address, length, places.address, reach, this.indices.address, width);
    this.aim(address);
    extractor.addTokenAttributes(sentence, this);
    this.flush();
    if (this.data.learner === "memm") normaliseLocally(lattice, address, length, this.work);
    return address;
  }

  add(row: number, key: number, value: number): void {
    const at = 3 * this.useCount++;
    this.useWords[at] = this.target + row * this.width;
    this.useWords[at + 1] = key;
    this.useValues[at + 2] = value;
    if (this.useCount === USES_IN_BATCH) this.flush();
  }

  /** At first, and again if one post needs more slots than the cache holds. */
  private makeRoom(sums: Sums): void {
    const { group } = sums;
    const { width } = this;
    group.summed = new Uint8Array(Math.max(group.capacity, group.lastSlot, 2 * group.summed.length) + 1);
    sums.rows = this.heap.floats((group.summed.length * group.window.length + 1) * this.lattice.stride);
    sums.start = Math.ceil(sums.rows.address / width) * width;
    this.places.view.set(
      this.sums.flatMap(({ group: { window }, start }, index) =>
        window.flatMap((offset, place) => [index, offset, start / width + place, window.length]),
      ),
    );
    this.sumSlot(sums, EDGE_SLOT);
  }

  private sumSlot({ group, rows, start }: Sums, slot: number): void {
    const size = group.window.length * this.lattice.stride;
    const first = (start - rows.address) / 4 + slot * size;
    rows.view.fill(0, first, first + size);
    this.aim(start);
    group.addAttributes(slot, this);
    group.summed[slot] = 1;
  }

  private aim(rows: number): void {
    this.target = rows;
    // Growing the heap detaches the views.
    if (this.useValues.length > 0) return;
    this.useWords = this.uses.view;
    this.useValues = new Float32Array(this.useWords.buffer, this.uses.address, this.uses.length);
  }

  private flush(): void {
    if (this.useCount === 0) return;
    this.kernels.addAttributes(this.table.table, this.table.mask, this.uses.address, this.useCount, this.width);
    this.useCount = 0;
  }
}
