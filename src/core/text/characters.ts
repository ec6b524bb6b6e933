// Text as kernels read it: a 32-bit cell for each UTF-16 unit, with the unit in its low half and the Unicode properties
// of its character in the high half. Properties come from the engine, the first time that a character is met.
import type { Block, Heap } from "../wasm/heap.ts";

/** Bit k stands for pattern k, as in kernels/characters.ts. */
const PROPERTIES = [
  /\p{Lu}/u,
  /\p{Ll}/u,
  /\p{Lo}/u,
  /\p{L}/u,
  /\p{M}/u,
  /\p{Nd}/u,
  /\p{N}/u,
  /\p{Extended_Pictographic}/u,
  /\s/,
  /[\s\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\u0085]/,
  /\p{Changes_When_Uppercased}/u,
];
/** The second unit of a surrogate pair. */
const TRAILING = 1 << 27;
/** What lies before and after a text: a space. */
const EDGE = 0x3000020;

/** The cell of each unit that has been met, or else 0, as for all surrogates. */
const cells = new Int32Array(0x10000);
const astral = new Map<number, number>();

/** V8 has many kinds of string. A loop that meets them all would look this method up anew for each unit. */
const { charCodeAt } = String.prototype;

function propertiesOf(point: number): number {
  const character = String.fromCodePoint(point);
  return PROPERTIES.reduce((bits, pattern, bit) => (pattern.test(character) ? bits | (0x10000 << bit) : bits), 0);
}

function cellAt(text: string, at: number, start: number, end: number): number {
  const unit = text.charCodeAt(at);
  if (unit >> 11 !== 0x1b) {
    cells[unit] = unit | propertiesOf(unit);
    return cells[unit];
  }
  const first = unit < 0xdc00 ? at : at - 1;
  const point = first >= start && first + 1 < end ? (text.codePointAt(first) as number) : 0;
  if (point < 0x10000) return unit;
  if (!astral.has(point)) astral.set(point, propertiesOf(point));
  return unit | (astral.get(point) as number) | (first < at ? TRAILING : 0);
}

/** Holds one text at a time in a heap. */
export class Characters {
  private block: Block<Int32Array>;

  constructor(private readonly heap: Heap) {
    this.block = heap.integers(1024);
  }

  /** The address of the first cell of `text[start..end]`, until the next call. */
  load(text: string, start = 0, end = text.length): number {
    if (end - start + 8 > this.block.length) this.block = this.heap.atLeast(this.block, end - start + 8);
    const { view } = this.block;
    let to = 0;
    view[to++] = EDGE;
    for (let at = start; at < end; at++) view[to++] = cells[charCodeAt.call(text, at)] || cellAt(text, at, start, end);
    view[to] = EDGE;
    return this.block.address + 4;
  }
}
