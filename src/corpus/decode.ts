// Bytes to text, piece by piece.

import { MixtagError } from "../core/errors.ts";
import { joinBytes } from "../core/util/bytes.ts";

const LINE_FEED = 10;
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Where to cut: after the last whole line or, in a very long line, before its last character. */
function endOfWhole(bytes: Uint8Array): number {
  let end = bytes.lastIndexOf(LINE_FEED) + 1;
  if (end > 0 || bytes.length < 2 ** 15) return end;
  for (end = bytes.length - 1; end > bytes.length - 4 && bytes[end] >> 6 === 2; ) end--;
  return end;
}

/** Excel writes Windows-1252 and does not say so. A line that is not UTF-8 is taken for that. */
function decodeUnmarked(bytes: Uint8Array, legacy: (line: Uint8Array) => string): string {
  try {
    return utf8.decode(bytes);
  } catch {
    const middle =
      bytes.lastIndexOf(LINE_FEED, Math.max(0, (bytes.length >> 1) - 1)) + 1 || bytes.indexOf(LINE_FEED) + 1;
    if (middle > 0 && middle < bytes.length) {
      return decodeUnmarked(bytes.subarray(0, middle), legacy) + decodeUnmarked(bytes.subarray(middle), legacy);
    }
    return legacy(bytes);
  }
}

/** The text of a stream whose first chunk holds any byte-order mark whole. The mark overrides `encoding`. */
export async function* decodeText(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  encoding: string | undefined,
  onLegacy: () => void,
): AsyncGenerator<string> {
  // Loaded only now, since a command that is given its text needs none of its two dozen files.
  const { getBOMEncoding, TextDecoder } = await import("@exodus/bytes/encoding.js");
  function decoderFor(name: string): InstanceType<typeof TextDecoder> {
    try {
      return new TextDecoder(name);
    } catch {
      throw new MixtagError("usage", `There is no encoding "${name}".`, "Give a name such as windows-1251.");
    }
  }
  function legacy(line: Uint8Array): string {
    onLegacy();
    return new TextDecoder("windows-1252").decode(line);
  }
  let declared: InstanceType<typeof TextDecoder> | undefined;
  let rest: Uint8Array | undefined;
  for await (const chunk of chunks) {
    const name = rest ? undefined : (getBOMEncoding(chunk) ?? encoding);
    if (name) declared = decoderFor(name);
    rest ??= new Uint8Array();
    if (declared) {
      yield declared.decode(chunk, { stream: true });
      continue;
    }
    const bytes: Uint8Array = rest.length > 0 ? joinBytes([rest, chunk]) : chunk;
    const end = endOfWhole(bytes);
    rest = bytes.subarray(end);
    if (end > 0) yield decodeUnmarked(bytes.subarray(0, end), legacy);
  }
  if (rest) yield declared ? declared.decode() : decodeUnmarked(rest, legacy);
}
