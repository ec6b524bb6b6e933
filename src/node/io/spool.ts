import { type FileHandle, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { fileError } from "./files.ts";

/** Items that wait in a temporary file, to be read back in order. */
export class Spool<Item> {
  private readonly sizes: number[] = [];

  private constructor(private readonly file: FileHandle) {}

  static async open<Item>(): Promise<Spool<Item>> {
    const path = join(tmpdir(), `mixtag-${crypto.randomUUID()}`);
    const file = await open(path, "wx+", 0o600).catch(Spool.refuse);
    // Once it has no name, nothing is left behind however the process ends.
    await rm(path);
    return new Spool(file);
  }

  private static refuse(error: unknown): never {
    throw fileError(error, tmpdir(), "output");
  }

  async add(item: Item): Promise<void> {
    const bytes = serialize(item);
    await this.file.appendFile(bytes).catch(Spool.refuse);
    this.sizes.push(bytes.length);
  }

  async *all(): AsyncGenerator<Item> {
    let position = 0;
    for (const size of this.sizes) {
      yield deserialize((await this.file.read(Buffer.alloc(size), 0, size, position)).buffer);
      position += size;
    }
  }

  close(): Promise<void> {
    return this.file.close();
  }
}
