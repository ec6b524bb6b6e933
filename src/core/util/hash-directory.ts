import { Heap } from "../wasm/heap.ts";
import type { Kernels } from "../wasm/kernels.ts";

/** Finds a hash in a sorted array of them: see kernels/directory.ts. */
export class HashDirectory {
  /** What kernels take as `directory`. */
  readonly address: number;
  private readonly kernels: Kernels;

  constructor(hashes: Int32Array, heap = new Heap()) {
    const bits = Math.max(1, Math.floor(Math.log2(hashes.length + 1)) - 2);
    const fields = [heap.copy(hashes).address, hashes.length, heap.integers(2 << bits).address, 32 - bits];
    this.address = heap.copy(Int32Array.from(fields)).address;
    this.kernels = heap.kernels;
    this.kernels.fillDirectory(this.address);
  }

  /** -1 if it is not there. */
  indexOf(hash: number): number {
    return this.kernels.indexOfHash(this.address, hash);
  }
}
