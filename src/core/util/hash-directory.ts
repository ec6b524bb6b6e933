import { firstWhere } from "./search.ts";

/** Searches that go by bisection, before a directory is worth its milliseconds. One post needs fewer. */
const BISECTIONS = 300;

/**
 * Finds a hash in a sorted array of them. Its top bits lead to a run of a few, and its next five to a bit that is clear
 * for most absent hashes. So a search costs one cache miss if it fails, and two if not.
 */
export class HashDirectory {
  private readonly shift: number;
  /** For each value of the top bits, from the most negative on: where its hashes end, and their bits. */
  private runs?: Int32Array;
  private bisections = 0;

  constructor(private readonly hashes: Int32Array) {
    this.shift = 32 - Math.max(1, Math.floor(Math.log2(hashes.length + 1)) - 2);
  }

  /** -1 if it is not there. */
  indexOf(hash: number): number {
    const { runs, hashes, shift } = this;
    if (!runs) return this.bisect(hash);
    const run = 2 * ((hash ^ (1 << 31)) >>> shift);
    if ((runs[run + 1] & (1 << (hash >> (shift - 5)))) === 0) return -1;
    let at = runs[run] - 1;
    while (at > 0 && hashes[at - 1] >= hash) at--;
    return hashes[at] === hash ? at : -1;
  }

  private bisect(hash: number): number {
    const { hashes } = this;
    if (++this.bisections === BISECTIONS) this.runs = runsOf(hashes, this.shift);
    const at = firstWhere(hashes.length, (index) => hashes[index] >= hash);
    return hashes[at] === hash ? at : -1;
  }
}

function runsOf(hashes: Int32Array, shift: number): Int32Array {
  const runs = new Int32Array(2 ** (33 - shift));
  for (let at = 0; at < hashes.length; at++) {
    const run = 2 * ((hashes[at] ^ (1 << 31)) >>> shift);
    runs[run] = at + 1;
    runs[run + 1] |= 1 << (hashes[at] >> (shift - 5));
  }
  return runs;
}

const directories = new WeakMap<Int32Array, HashDirectory>();

/** Built at the first call for each array. */
export function directoryOf(hashes: Int32Array): HashDirectory {
  let directory = directories.get(hashes);
  if (!directory) {
    directory = new HashDirectory(hashes);
    directories.set(hashes, directory);
  }
  return directory;
}
