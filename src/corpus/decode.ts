// Bytes to text, piece by piece. A file has one encoding.

import { MixtagError } from "../core/errors.ts";
import { joinBytes } from "../core/util/bytes.ts";

const count = (text: string, part: string): number => text.split(part).length - 1;

/** Hears of a guess or a loss, and the line that it concerns. */
type OnDoubt = (message: string, line: number) => void;

/**
 * The text of a stream whose first chunk holds any byte-order mark whole. The mark overrides `encoding`. With neither,
 * the first chunk that is not ASCII decides between UTF-8 and Windows-1252, which Excel writes without saying so.
 */
export async function* decodeText(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  encoding?: string,
  onDoubt?: OnDoubt,
): AsyncGenerator<string> {
  // Loaded only now, since a command that is given its text needs none of its two dozen files.
  const { getBOMEncoding, isomorphicDecode, TextDecoder } = await import("@exodus/bytes/encoding.js");
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  /** Bytes that may start a character, while the encoding is unknown. */
  let held: Uint8Array | undefined;
  let line = 1;

  function open(name: string): void {
    try {
      decoder = new TextDecoder(name);
    } catch {
      throw new MixtagError("usage", `There is no encoding "${name}".`, "Give a name such as windows-1251.");
    }
  }

  function decode(chunk: Uint8Array, stream: boolean): string {
    const declared = held ? undefined : (getBOMEncoding(chunk) ?? encoding);
    if (declared) open(declared);
    const bytes = held?.length ? joinBytes([held, chunk]) : chunk;
    held = new Uint8Array();
    if (!decoder) {
      const text = new TextDecoder().decode(bytes, { stream });
      const first = text.search(/[^\0-\x7f]/);
      if (first < 0) {
        held = bytes.subarray(text.length);
        return text;
      }
      // The start of an emoji shows UTF-8 too, even where a limit on length cut off the rest.
      const sound =
        text.replace(/[\0-\x7f\ufffd]+/g, "").length +
        2 * (isomorphicDecode(bytes).match(/\xf0\x9f|\xef\xbf\xbd/g)?.length ?? 0);
      const isLegacy = count(text, "\ufffd") > sound;
      open(isLegacy ? "windows-1252" : "utf-8");
      const message = "This is not UTF-8, so the file was read as Windows-1252. If that is wrong, give --encoding.";
      if (isLegacy) onDoubt?.(message, line + count(text.slice(0, first), "\n"));
    }
    const text = decoder?.decode(bytes, { stream }) ?? "";
    if (decoder?.encoding !== "utf-8" || !text.includes("\ufffd")) return text;
    const written = isomorphicDecode(bytes).split("\n");
    for (const [index, read] of text.split("\n").entries()) {
      if (count(read, "\ufffd") <= count(written[index], "\xef\xbf\xbd")) continue;
      onDoubt?.(
        "Bytes that are not UTF-8 were read as \ufffd. If the file has another encoding, give --encoding.",
        line + index,
      );
    }
    return text;
  }

  for await (const chunk of chunks) {
    const text = decode(chunk, true);
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) line++;
    yield text;
  }
  yield decode(new Uint8Array(), false);
}
