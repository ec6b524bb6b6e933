import type { Lattice } from "../../../core/sequence/lattice.ts";
import { padded } from "../../../core/wasm/heap.ts";
import { type Bags, forEachAttribute } from "./bags.ts";

/**
 * Where each attribute's weights lie in the weight vector: after the transitions, a common attribute has a row with a
 * weight for every tag, and a rare one has a cell for each of the one or two tags that it was seen with.
 */
export interface Layout {
  size: number;
  rowsStart: number;
  cellsStart: number;
  rowCount: number;
  /** For each attribute: its row, or -1. */
  rows: Int32Array;
  /** Attribute k has cells[k] up to cells[k + 1]. */
  cells: Int32Array;
  cellTags: Uint16Array;
  /** A token that has each attribute, or -1. */
  examples: Int32Array;
  /** How many tokens have each attribute. */
  counts: Int32Array;
}

const NONE = -1;
const MANY = -2;

/** Attributes seen `commonCount` times get a row. */
export function planLayout(
  bags: Bags,
  attributeCount: number,
  targets: Int32Array,
  lattice: Lattice,
  commonCount: number,
): Layout {
  const counts = new Int32Array(attributeCount);
  const examples = new Int32Array(attributeCount).fill(NONE);
  const seen = new Int16Array(2 * attributeCount).fill(NONE);
  forEachAttribute(bags, (token, attribute, value) => {
    const tag = Math.max(targets[token], 0);
    const at = 2 * attribute;
    if (counts[attribute]++ === 0) {
      examples[attribute] = token;
      seen[at] = tag;
    } else if (seen[at] !== tag && seen[at + 1] !== tag) seen[at + 1] = seen[at + 1] === NONE ? tag : MANY;
    if (value !== 1) seen[at + 1] = MANY;
  });

  const rows = new Int32Array(attributeCount).fill(NONE);
  const cells = new Int32Array(attributeCount + 1);
  const cellTags = new Uint16Array(2 * attributeCount);
  let rowCount = 0;
  let cellCount = 0;
  for (let attribute = 0; attribute < attributeCount; cells[++attribute] = cellCount) {
    if (counts[attribute] >= commonCount || seen[2 * attribute + 1] === MANY) rows[attribute] = rowCount++;
    else
      for (let at = 2 * attribute; at < 2 * attribute + 2 && seen[at] !== NONE; at++) cellTags[cellCount++] = seen[at];
  }
  const rowsStart = lattice.transitionCount;
  const cellsStart = rowsStart + rowCount * lattice.stride;
  const size = cellsStart + padded(cellCount);
  return {
    size,
    rowsStart,
    cellsStart,
    rowCount,
    rows,
    cells,
    cellTags: cellTags.slice(0, cellCount),
    examples,
    counts,
  };
}

/** Sets all the weights of each attribute to one value, and those of transitions to 1. */
export function fillByAttribute(
  vector: Float32Array,
  { rows, cells, rowsStart, cellsStart }: Layout,
  stride: number,
  valueFor: (attribute: number) => number,
): void {
  vector.fill(1);
  for (let attribute = 0; attribute < rows.length; attribute++) {
    const row = rows[attribute];
    const from = row >= 0 ? rowsStart + row * stride : cellsStart + cells[attribute];
    const to = row >= 0 ? from + stride : cellsStart + cells[attribute + 1];
    if (to > from) for (let at = from, value = valueFor(attribute); at < to; at++) vector[at] = value;
  }
}
