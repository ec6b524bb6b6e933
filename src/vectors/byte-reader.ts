import { joinBytes } from "../core/util/bytes.ts";

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A window on a stream of bytes, which holds no more than the record being read and one chunk. */
export class ByteReader {
  bytes: Uint8Array = new Uint8Array(0);
  /** The first unread byte. */
  at = 0;
  ended = false;
  private readonly chunks: AsyncIterator<Uint8Array> | Iterator<Uint8Array>;

  constructor(chunks: Chunks) {
    this.chunks = Symbol.asyncIterator in chunks ? chunks[Symbol.asyncIterator]() : chunks[Symbol.iterator]();
  }

  get available(): number {
    return this.bytes.length - this.at;
  }

  /** Reads on until `length` unread bytes are in view, or the stream ends. */
  async fill(length: number): Promise<void> {
    const parts = [this.bytes.subarray(this.at)];
    let total = this.available;
    while (total < length && !this.ended) {
      const next = await this.chunks.next();
      if (next.done) this.ended = true;
      else total += parts[parts.push(next.value) - 1].length;
    }
    if (parts.length === 1) return;
    this.bytes = joinBytes(parts);
    this.at = 0;
  }

  async close(): Promise<void> {
    await this.chunks.return?.();
  }
}
