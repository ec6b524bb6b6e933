// Reads request bodies within one budget of memory. A body is charged for the bytes that have come, not for those it
// declares, and when room runs out the upload that has been silent longest gives way, so none can hold up the others.
import type { HonoRequest } from "hono";
import { cutShort, Refusal } from "./errors.ts";

/** The bodies in memory add up to no more than this many of the largest. */
const BODIES_HELD = 64;
/** A body this small costs about what its connection does, and is read without the cost of a web stream. */
const SMALL_BODY = 16_384;

export const busy = (): Refusal => new Refusal(429, "The server is at its limit. Try again shortly.");

interface Upload {
  bytes: number;
  /** Ends the wait for its next bytes. */
  stop?(reason: Refusal): void;
}

export class Uploads {
  private held = 0;
  /** Those that hold bytes and wait for more, the longest silent first. */
  private readonly unfinished = new Set<Upload>();

  constructor(private readonly maxBody: number) {}

  /** Holds a request's body until `use` is done with it. */
  async withBody<Result>(request: HonoRequest, use: (body: Uint8Array) => Promise<Result>): Promise<Result> {
    const upload: Upload = { bytes: 0 };
    try {
      return await use(await this.read(request, upload));
    } finally {
      this.release(upload);
    }
  }

  private async read(request: HonoRequest, upload: Upload): Promise<Uint8Array> {
    // The HTTP parser enforces a declared length.
    const declared = Number(request.header("content-length") ?? Number.NaN);
    if (declared > this.maxBody) throw this.tooLarge();
    if (declared <= SMALL_BODY) {
      const body = new Uint8Array(await request.arrayBuffer().catch(cutShort));
      this.charge(upload, body.length);
      return body;
    }
    const chunks: Uint8Array[] = [];
    for (const reader = request.raw.body?.getReader(); reader; ) {
      const { value } = await new Promise<{ value?: Uint8Array }>((resolve, reject) => {
        upload.stop = reject;
        reader.read().catch(cutShort).then(resolve, reject);
      });
      this.unfinished.delete(upload);
      if (!value) break;
      this.charge(upload, value.length);
      this.unfinished.add(upload);
      chunks.push(value);
    }
    return Buffer.concat(chunks);
  }

  private charge(upload: Upload, bytes: number): void {
    if (upload.bytes + bytes > this.maxBody) throw this.tooLarge();
    const fits = (): boolean => this.held + bytes <= BODIES_HELD * this.maxBody;
    for (const stalled of this.unfinished) {
      if (fits()) break;
      stalled.stop?.(busy());
      this.release(stalled);
    }
    if (!fits()) throw busy();
    this.held += bytes;
    upload.bytes += bytes;
  }

  private release(upload: Upload): void {
    this.unfinished.delete(upload);
    this.held -= upload.bytes;
    upload.bytes = 0;
  }

  private tooLarge(): Refusal {
    return new Refusal(413, `The body is over ${this.maxBody} bytes. Send fewer posts at a time.`);
  }
}
