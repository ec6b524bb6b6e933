import { firstWhere } from "./search.ts";

/** Searches that go by bisection, before a directory is worth its milliseconds. One post needs fewer. */
const BISECTIONS = 1000;

/** Finds a hash in a sorted array of them. Its top bits lead to a run of a few, so a search costs about two cache misses. */
export class HashDirectory {
  private readonly shift: number;
  /** For each value of the top bits, from the most negative on: where its hashes start. */
  private starts?: Int32Array;
  private bisections = 0;

  constructor(private readonly hashes: Int32Array) {
    this.shift = 32 - Math.max(1, Math.floor(Math.log2(hashes.length + 1)) - 1);
  }

  /** -1 if it is not there. */
  indexOf(hash: number): number {
    const { starts, hashes } = this;
    if (!starts) return this.bisect(hash);
    const run = this.runOf(hash);
    for (let at = starts[run], end = starts[run + 1]; at < end; at++) if (hashes[at] === hash) return at;
    return -1;
  }

  private bisect(hash: number): number {
    const { hashes } = this;
    if (++this.bisections === BISECTIONS) this.starts = this.startsOfRuns();
    const at = firstWhere(hashes.length, (index) => hashes[index] >= hash);
    return hashes[at] === hash ? at : -1;
  }

  private startsOfRuns(): Int32Array {
    const { hashes } = this;
    const starts = new Int32Array(2 ** (32 - this.shift) + 1);
    for (let at = 0; at < hashes.length; at++) starts[this.runOf(hashes[at]) + 1]++;
    for (let run = 1; run < starts.length; run++) starts[run] += starts[run - 1];
    return starts;
  }

  private runOf(hash: number): number {
    return (hash ^ (1 << 31)) >>> this.shift;
  }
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
