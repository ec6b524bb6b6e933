// A .mixtag file, little-endian:
//   0   "MIXTAG\r\n"       8   format version, u32       12  length of the JSON, u32
//   16  length of the file, f64                          24  SHA-256 of everything from byte 56
//   56  JSON, then the typed arrays that it points to, each aligned to 8 bytes
import { MixtagError, type Source } from "../errors.ts";
import type { ArrayKind, NumberArray } from "../wasm/heap.ts";
import type { ModelData } from "./model.ts";

const MAGIC = new TextEncoder().encode("MIXTAG\r\n");
/** Version 2 only adds fields, which an older release would ignore and so give wrong answers. */
const FORMAT_VERSION = 2;
const DIGEST_START = 24;
const BODY_START = 56;

const ARRAY_KINDS: Record<string, ArrayKind<NumberArray>> = {
  Float32Array,
  Float64Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8Array,
};

interface ArrayPointer {
  $array: [kind: string, offset: number, length: number];
}

const aligned = (offset: number): number => Math.ceil(offset / 8) * 8;

export function isModelFile(bytes: Uint8Array): boolean {
  return MAGIC.every((byte, at) => bytes[at] === byte);
}

async function digestOf(file: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", file.subarray(BODY_START)));
}

/** A file without its checksum, which only `viewModel` reads, in a buffer that `allocate` makes. */
export function layOutModel<Buffer extends ArrayBufferLike>(
  data: object,
  allocate: (bytes: number) => Buffer,
): Uint8Array<Buffer> {
  const arrays: [offset: number, bytes: Uint8Array][] = [];
  let size = 0;
  // Reads `this[key]` because a Buffer has been through its own toJSON by the time it is `value`.
  function toPointer(this: Record<string, unknown>, key: string, value: unknown): unknown {
    if (!ArrayBuffer.isView(this[key])) return value;
    const array = this[key] as NumberArray;
    const pointer: ArrayPointer = { $array: [array[Symbol.toStringTag], size, array.length] };
    arrays.push([size, new Uint8Array(array.buffer, array.byteOffset, array.byteLength)]);
    size = aligned(size + array.byteLength);
    return pointer;
  }
  const json = new TextEncoder().encode(JSON.stringify(data, toPointer));
  const arraysStart = aligned(BODY_START + json.length);
  const file = new Uint8Array(allocate(arraysStart + size));
  const header = new DataView(file.buffer);
  file.set(MAGIC);
  header.setUint32(8, FORMAT_VERSION, true);
  header.setUint32(12, json.length, true);
  header.setFloat64(16, file.length, true);
  file.set(json, BODY_START);
  for (const [offset, bytes] of arrays) file.set(bytes, arraysStart + offset);
  return file;
}

export async function encodeModel(data: object): Promise<Uint8Array<ArrayBuffer>> {
  const file = layOutModel(data, (bytes) => new ArrayBuffer(bytes));
  file.set(await digestOf(file), DIGEST_START);
  return file;
}

const ALTERED = "The model was altered or damaged: its checksum does not match.";

function refuse(
  source: Source | undefined,
  cause: string,
  remedy = "Copy it again from its source, or train it again.",
): never {
  throw new MixtagError("model", cause, remedy, source);
}

/** The file, where typed arrays can view it, if its header is sound. */
function checkedFile(bytes: Uint8Array, source?: Source): Uint8Array {
  const file = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  if (!isModelFile(file)) {
    refuse(source, "This is not a mixtag model.", "Give a .mixtag file made by `mixtag train`.");
  }
  if (file.length < BODY_START) refuse(source, "The model is truncated inside its header.");
  const header = new DataView(file.buffer, file.byteOffset, BODY_START);
  const version = header.getUint32(8, true);
  if (version > FORMAT_VERSION) {
    refuse(
      source,
      `The model has format version ${version}, and this mixtag reads up to ${FORMAT_VERSION}.`,
      "Upgrade mixtag.",
    );
  }
  const size = header.getFloat64(16, true);
  if (file.length < size) refuse(source, `The model is truncated: it has ${file.length} of its ${size} bytes.`);
  if (version < 1 || size !== file.length) refuse(source, ALTERED);
  return file;
}

/** A container's contents at once, without the checksum, which only a promise can give. */
export function viewModel<Contents>(bytes: Uint8Array, source?: Source): Contents {
  const file = checkedFile(bytes, source);
  const jsonEnd = BODY_START + new DataView(file.buffer, file.byteOffset).getUint32(12, true);
  // A reviver would take ten times as long as this walk, being called for every number.
  const withArrays = (value: Record<string, unknown> & Partial<ArrayPointer>): unknown => {
    if (value.$array) {
      const [kind, offset, length] = value.$array;
      return new ARRAY_KINDS[kind](file.buffer as ArrayBuffer, file.byteOffset + aligned(jsonEnd) + offset, length);
    }
    for (const key in value) {
      const item = value[key];
      if (item && typeof item === "object") value[key] = withArrays(item as Record<string, unknown>);
    }
    return value;
  };
  try {
    return withArrays(
      JSON.parse(new TextDecoder().decode(new Uint8Array(file.subarray(BODY_START, jsonEnd)))),
    ) as Contents;
  } catch {
    return refuse(source, ALTERED);
  }
}

/** The model's arrays are views of `bytes`, not copies. */
export async function decodeModel(bytes: Uint8Array, source?: Source): Promise<ModelData> {
  // Shared memory cannot be hashed.
  const own = bytes.buffer[Symbol.toStringTag] === "ArrayBuffer" ? bytes : new Uint8Array(bytes);
  const file = checkedFile(own, source) as Uint8Array<ArrayBuffer>;
  const digest = await digestOf(file);
  if (digest.some((byte, at) => file[DIGEST_START + at] !== byte)) refuse(source, ALTERED);
  return viewModel(file, source);
}
