import { MixtagError } from "../errors.ts";
import { bindKernels, type Kernels, kernelModule } from "./kernels.ts";

const PAGE = 65536;
const MOST_PAGES = 65536;

export type NumberArray =
  Float32Array | Float64Array | Int32Array | Uint32Array | Int16Array | Uint16Array | Int8Array | Uint8Array;

export interface ArrayKind<View extends NumberArray> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): View;
  readonly BYTES_PER_ELEMENT: number;
}

/** A typed array that kernels can reach at `address`. */
export class Block<View extends NumberArray> {
  private cached: View;

  constructor(
    private readonly memory: WebAssembly.Memory,
    private readonly kind: ArrayKind<View>,
    readonly address: number,
    readonly length: number,
  ) {
    this.cached = new kind(memory.buffer, address, length);
  }

  /** Any allocation may detach a view: fetch it again afterwards. */
  get view(): View {
    if (this.cached.length === 0) this.cached = new this.kind(this.memory.buffer, this.address, this.length);
    return this.cached;
  }

  addressOf(index: number): number {
    return this.address + index * this.kind.BYTES_PER_ELEMENT;
  }
}

/** One WebAssembly memory with the kernels bound to it. Blocks are never freed; the heap is collected whole. */
export class Heap {
  readonly memory: WebAssembly.Memory;
  readonly module: WebAssembly.Module;
  readonly kernels: Kernels;
  /** The first page belongs to the kernels' constants, and keeps 0 free to mean "no buffer". */
  private used = PAGE;

  /** Only a heap with the kernels for `shared` memory can be worked on by a pool of threads. */
  constructor(shared?: WebAssembly.Module) {
    this.memory = new WebAssembly.Memory({ initial: 2, maximum: MOST_PAGES, shared: !!shared });
    this.module = shared ?? kernelModule();
    this.kernels = bindKernels(this.module, this.memory);
  }

  /** A zeroed block, aligned and padded to 64 bytes. */
  allocate<View extends NumberArray>(kind: ArrayKind<View>, length: number): Block<View> {
    const address = this.used;
    const end = address + Math.ceil((length * kind.BYTES_PER_ELEMENT) / 64) * 64;
    const pages = this.memory.buffer.byteLength / PAGE;
    const needed = Math.ceil(end / PAGE);
    if (needed > MOST_PAGES) {
      throw new MixtagError(
        "limit",
        "The job needs more than 4 GB of working memory.",
        "Use fewer posts, labels or features.",
      );
    }
    if (needed > pages) this.memory.grow(Math.min(Math.max(needed, Math.ceil(pages * 1.25)), MOST_PAGES) - pages);
    this.used = end;
    return new Block(this.memory, kind, address, length);
  }

  floats(length: number): Block<Float32Array> {
    return this.allocate<Float32Array>(Float32Array, length);
  }

  integers(length: number): Block<Int32Array> {
    return this.allocate<Int32Array>(Int32Array, length);
  }

  /** A block holding `values`, which must lie outside this heap. */
  copy<View extends NumberArray>(values: View): Block<View> {
    const block = this.allocate(values.constructor as ArrayKind<View>, values.length);
    block.view.set(values);
    return block;
  }

  /** `block` if it holds `length` elements, or else a new, empty one with room to spare. */
  atLeast<View extends NumberArray>(block: Block<View>, length: number): Block<View> {
    if (length <= block.length) return block;
    return this.allocate(block.view.constructor as ArrayKind<View>, Math.max(length, 2 * block.length));
  }

  /** `atLeast`, keeping what the block holds. */
  grown<View extends NumberArray>(block: Block<View>, length: number): Block<View> {
    const larger = this.atLeast(block, length);
    if (larger !== block) larger.view.set(block.view);
    return larger;
  }
}

/** Rounds up to whole SIMD vectors of four floats. */
export function padded(length: number): number {
  return (length + 3) & ~3;
}
