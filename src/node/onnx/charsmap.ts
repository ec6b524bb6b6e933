// SentencePiece's own normaliser, for which the JavaScript tokenizer substitutes NFKC. Its table, in base 64, is the
// size of a trie as a u32, a double-array trie over UTF-8, and the replacements that the trie points to, ended by 0.

const PRINTABLE_ASCII = /^[ -~]*$/;
/** The Rust tokenizer looks up a whole grapheme only if it has fewer bytes than this. */
const LONG_GRAPHEME = 6;
const graphemes = new Intl.Segmenter();

export function charsmapNormaliser(base64: string): (text: string) => string {
  const table = Buffer.from(base64, "base64");
  const replacements = 4 + table.readUInt32LE(0);
  const unitAt = (node: number): number => table.readUInt32LE(4 + 4 * node);
  const offsetOf = (unit: number): number => (unit >>> 10) << ((unit & 512) >>> 6);

  /** The replacement for the shortest prefix of `text` that has one. */
  function replacementOf(text: string): string | undefined {
    let node = offsetOf(unitAt(0));
    for (const byte of Buffer.from(text)) {
      node ^= byte;
      const unit = unitAt(node);
      if (byte === 0 || (unit & 0x800000ff) !== byte) return undefined;
      node ^= offsetOf(unit);
      if (unit & 256) {
        const start = replacements + (unitAt(node) & 0x7fffffff);
        return table.toString("utf8", start, table.indexOf(0, start));
      }
    }
    return undefined;
  }

  const byCharacter = (text: string): string => Array.from(text, (one) => replacementOf(one) ?? one).join("");
  const byGrapheme = ({ segment }: Intl.SegmentData): string =>
    (Buffer.byteLength(segment) < LONG_GRAPHEME ? replacementOf(segment) : undefined) ?? byCharacter(segment);
  return (text) =>
    PRINTABLE_ASCII.test(text) ? byCharacter(text) : Array.from(graphemes.segment(text), byGrapheme).join("");
}
