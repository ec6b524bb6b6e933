// Text becomes tokens here, by the grammar of kernels/tokenize.ts. A model may then cut them finer (token-style.ts,
// hashtags.ts), and reads each in a normal form (words.ts), once for each distinct word (word-cache.ts). The text itself
// never changes: tokens are offsets.

import emojiRegex from "emoji-regex";
import type { Span } from "../document.ts";
import { lazy } from "../util/lazy.ts";
import { type Block, Heap } from "../wasm/heap.ts";
import { Characters } from "./characters.ts";

const EMOJI = new RegExp(emojiRegex().source, "y");
/** Tokens found by one call of the kernel. */
const BATCH = 256;
/** A heap never shrinks, so a longer text gets one of its own. */
const LONGEST_IN_SHARED_HEAP = 2 ** 16;

class Tokenizer {
  private readonly heap = new Heap();
  private readonly characters = new Characters(this.heap);
  private readonly found: Block<Int32Array> = this.heap.integers(2 * BATCH + 1);

  tokenize(text: string): Span[] {
    const { length } = text;
    const cells = this.characters.load(text);
    const { view, address } = this.found;
    const tokens: Span[] = [];
    for (let from = 0; from < length; ) {
      // The kernel stops before anything that may be an emoji. `ℹ` is one, but it is a letter first.
      const unit = text.charCodeAt(from);
      EMOJI.lastIndex = from;
      if (unit > 127 && unit !== 0x2139 && EMOJI.test(text)) {
        tokens.push({ start: from, end: EMOJI.lastIndex });
        from = EMOJI.lastIndex;
        continue;
      }
      const count = this.heap.kernels.scanTokens(cells, from, length, address, BATCH);
      for (let at = 0; at < 2 * count; at += 2) tokens.push({ start: view[at], end: view[at + 1] });
      from = view[2 * count];
    }
    return tokens;
  }
}

const shared = lazy(() => new Tokenizer());

/** Cuts a post into tokens. Nothing but white space and direction marks lies between them. */
export function tokenize(text: string): Span[] {
  return (text.length > LONGEST_IN_SHARED_HEAP ? new Tokenizer() : shared()).tokenize(text);
}
