// Finds a hash in a sorted array of them. Its top bits lead to a run of a few, and its next five to a bit that is clear
// for most absent hashes. So a search costs one cache miss if it fails, and two if not.

/** Written by src/core/util/hash-directory.ts. */
@unmanaged
export class Directory {
  /** i32, ascending. */
  hashes!: usize;
  count!: i32;
  /** For each value of the top bits: where its hashes end (i32), and their bits. */
  runs!: usize;
  /** Leaves the top bits. */
  shift!: i32;
}

export function runOf(directory: Directory, hash: i32): usize {
  return directory.runs + ((<usize>hash >>> directory.shift) << 3);
}

export function fillDirectory(directory: Directory): void {
  const hashes = directory.hashes;
  const runs = directory.runs;
  const shift = directory.shift;
  for (let index: usize = 0, count = <usize>directory.count; index < count; index++) {
    const hash = load<u32>(hashes + (index << 2));
    const run = runs + ((hash >>> shift) << 3);
    store<usize>(run, index + 1);
    store<u32>(run, load<u32>(run, 4) | (1 << (hash >>> (shift - 5))), 4);
  }
}

/** -1 if it is not there. */
export function indexOfHash(directory: Directory, hash: i32): i32 {
  const run = runOf(directory, hash);
  if ((load<u32>(run, 4) & (1 << (hash >>> (directory.shift - 5)))) === 0) return -1;
  let at = directory.hashes + ((load<usize>(run) - 1) << 2);
  while (at > directory.hashes && load<i32>(at - 4) >= hash) at -= 4;
  return load<i32>(at) === hash ? <i32>((at - directory.hashes) >> 2) : -1;
}
