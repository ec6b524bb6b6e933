// word2vec and fastText files open with "words dimensions"; GloVe's do not. A record is a word, a space, and either
// decimal numbers up to the end of the line or, in binary word2vec, little-endian 32-bit floats.
import { MixtagError } from "../core/errors.ts";
import { isModelFile } from "../core/model/file.ts";
import type { Control } from "../core/options.ts";
import { ByteReader, type Chunks } from "./byte-reader.ts";
import { decodeVectors, dequantised } from "./quantise.ts";

const MOST_DIMENSIONS = 8192;
/** No record is longer, so a record is always whole in a window of this size. */
const LONGEST_RECORD = 2 ** 18;
const NEWLINE = 10;
const SPACE = 32;
const FASTTEXT_MAGIC = 793712314;

const decoder = new TextDecoder();
const fieldsOf = (line: string): string[] => line.replace(/^[ \t]+|[ \t\r]+$/g, "").split(/[ \t]+/);
const isNumber = (field: string): boolean => field !== "" && Number.isFinite(Number(field));

class VectorParser {
  dimensions = 0;
  /** The number of words that the header promises. */
  declared?: number;
  /** Records read so far. */
  count = 0;
  private binary = false;
  private line = 0;

  constructor(
    private readonly input: ByteReader,
    private readonly file: string,
  ) {}

  refuse(cause: string, remedy = "Give word2vec (binary or text), GloVe or fastText .vec vectors."): never {
    const line = this.binary || this.line === 0 ? undefined : this.line;
    throw new MixtagError("input", cause, remedy, { file: this.file, line });
  }

  /** Finds the layout from the first two lines. */
  start(): void {
    const { input } = this;
    if (input.available >= 4 && new DataView(input.bytes.buffer).getInt32(0, true) === FASTTEXT_MAGIC) {
      this.refuse("This is a fastText model, not its vectors.", "Give the .vec file that comes with it.");
    }
    if (!this.skipBlank()) this.refuse("The file holds no vectors.");
    const first = fieldsOf(this.peekLine());
    if (first.some((field) => field.includes("\r"))) {
      this.refuse("The lines end in lone carriage returns.", "Save the file with LF or CRLF line ends.");
    }
    if (first.length === 2 && first.every((field) => /^\d+$/.test(field))) {
      [this.declared, this.dimensions] = first.map(Number);
      input.at = this.lineEnd();
      this.skipBlank();
      // Raw floats all but never spell a line of digits; a text line that is merely wrong still gets its own error.
      const line = this.peekLine();
      this.binary =
        !/^\S+[ \t][\w .,+\t-]{3,}\r?$/.test(line) && fieldsOf(line).slice(1).filter(isNumber).length < this.dimensions;
    } else {
      this.dimensions =
        first.length -
        1 -
        Math.max(
          0,
          first.findLastIndex((field) => !isNumber(field)),
        );
    }
    if (this.dimensions < 1) this.refuse("The file does not start with a header, or with a word and its numbers.");
    if (this.dimensions > MOST_DIMENSIONS) {
      this.refuse(`The vectors have ${this.dimensions} dimensions.`, `At most ${MOST_DIMENSIONS} are supported.`);
    }
  }

  /** Moves to the next record, if there is one. */
  skipBlank(): boolean {
    const { input } = this;
    for (; input.at < input.bytes.length; input.at++) {
      const byte = input.bytes[input.at];
      if (byte === NEWLINE) this.line++;
      else if (this.binary || (byte !== 13 && byte !== SPACE && byte !== 9)) break;
    }
    return input.available > 0;
  }

  /** Reads one record. Its numbers are parsed, into `row`, only if the word is `wanted`. */
  read(row: Float32Array, wanted: (word: string) => boolean): string | undefined {
    this.count++;
    const word = this.binary ? this.readBinary(row, wanted) : this.readText(row, wanted);
    if (word === undefined) return undefined;
    for (let at = 0; at < row.length; at++) {
      if (!Number.isFinite(row[at])) this.refuse(`Value ${at + 1} of "${word}" is not a finite number.`, "Correct it.");
    }
    return word;
  }

  private readBinary(row: Float32Array, wanted: (word: string) => boolean): string | undefined {
    const { bytes, at } = this.input;
    const space = bytes.indexOf(SPACE, at);
    const end = space + 1 + row.byteLength;
    if (space < 0 || end > bytes.length) this.refuse(`The file ends inside word ${this.count}.`, "Copy it again.");
    this.input.at = end;
    const word = decoder.decode(bytes.subarray(at, space));
    if (!wanted(word)) return undefined;
    new Uint8Array(row.buffer).set(bytes.subarray(space + 1, end));
    return word;
  }

  private readText(row: Float32Array, wanted: (word: string) => boolean): string | undefined {
    const { bytes, at } = this.input;
    const end = this.lineEnd();
    this.input.at = end;
    let space = at;
    while (space < end && bytes[space] !== SPACE && bytes[space] !== 9) space++;
    if (!wanted(decoder.decode(bytes.subarray(at, space)))) return undefined;
    const fields = fieldsOf(decoder.decode(bytes.subarray(at, end)));
    // GloVe has a few words with spaces in them, such as ". . .", so the numbers are counted from the right.
    const parts = fields.length - row.length;
    if (parts < 1 || (parts > 1 && isNumber(fields[parts - 1]))) {
      const cause = `The line has ${fields.length - 1} values, and the vectors have ${row.length} dimensions.`;
      this.refuse(cause, "Correct or remove the line.");
    }
    for (let index = 0; index < row.length; index++) row[index] = Number(fields[parts + index]);
    const word = fields.slice(0, parts).join(" ");
    return wanted(word) ? word : undefined;
  }

  private lineEnd(): number {
    const { bytes, at, ended } = this.input;
    const end = bytes.indexOf(NEWLINE, at);
    if (end < 0 && !ended) this.refuse(`A line is longer than ${LONGEST_RECORD} bytes.`);
    return end < 0 ? bytes.length : end;
  }

  private peekLine(): string {
    const window = this.input.bytes.subarray(this.input.at, this.input.at + LONGEST_RECORD);
    const end = window.indexOf(NEWLINE);
    if (this.line === 0) this.line = 1;
    return decoder.decode(end < 0 ? window : window.subarray(0, end));
  }
}

/** Takes the rows of a file as they go by. */
export interface VectorVisitor {
  /** Whether to parse this word's numbers. */
  wants(word: string): boolean;
  /** `row` is reused. */
  take(word: string, row: Float32Array): void;
  /** Whether the rest of the file can be left unread. */
  isDone(): boolean;
}

/** Walks a stream of vectors in any of the formats, in constant memory, and returns their dimensions. */
export async function scanVectors(
  chunks: Chunks,
  file: string,
  visitor: VectorVisitor,
  control: Control = {},
): Promise<number> {
  const input = new ByteReader(chunks);
  const parser = new VectorParser(input, file);
  try {
    await input.fill(2 * LONGEST_RECORD);
    if (isModelFile(input.bytes)) {
      await input.fill(Number.POSITIVE_INFINITY);
      return await scanQuantised(input.bytes, file, visitor);
    }
    parser.start();
    const { dimensions, declared } = parser;
    const row = new Float32Array(dimensions);
    while (!visitor.isDone()) {
      if (input.available < LONGEST_RECORD && !input.ended) {
        await input.fill(4 * LONGEST_RECORD);
        control.signal?.throwIfAborted();
        control.onProgress?.({ task: "reading vectors", done: parser.count, total: declared });
      }
      if (parser.skipBlank()) {
        const word = parser.read(row, visitor.wants);
        if (word !== undefined) visitor.take(word, row);
      } else if (input.ended) {
        if (declared === undefined || parser.count === declared) break;
        const cause = `The header promises ${declared} words, and the file has ${parser.count}.`;
        throw new MixtagError("input", cause, "Copy it again, or correct the header.", { file });
      }
    }
    return dimensions;
  } finally {
    await input.close();
  }
}

async function scanQuantised(bytes: Uint8Array, file: string, visitor: VectorVisitor): Promise<number> {
  const table = await decodeVectors(bytes, file);
  for (const [index, word] of table.words.entries()) {
    if (visitor.isDone()) break;
    if (visitor.wants(word)) visitor.take(word, dequantised(table, index));
  }
  return table.dimensions;
}
