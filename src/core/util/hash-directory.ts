/** Finds a hash in a sorted array of them. Its top bits lead to a run of a few, so a search costs about two cache misses. */
export class HashDirectory {
  private readonly shift: number;
  /** For each value of the top bits, from the most negative on: where its hashes start. */
  private readonly starts: Int32Array;

  constructor(private readonly hashes: Int32Array) {
    const bits = Math.max(1, Math.floor(Math.log2(hashes.length + 1)) - 1);
    this.shift = 32 - bits;
    this.starts = new Int32Array(2 ** bits + 1);
    for (let at = 0; at < hashes.length; at++) this.starts[this.runOf(hashes[at]) + 1]++;
    for (let run = 1; run < this.starts.length; run++) this.starts[run] += this.starts[run - 1];
  }

  /** -1 if it is not there. */
  indexOf(hash: number): number {
    const run = this.runOf(hash);
    for (let at = this.starts[run], end = this.starts[run + 1]; at < end; at++) if (this.hashes[at] === hash) return at;
    return -1;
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
