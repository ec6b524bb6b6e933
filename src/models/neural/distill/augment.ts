// Copies of posts that a teacher never has to read: in another case, or with other names in them.

import { entityAt, type Span } from "../../../core/document.ts";
import type { TagSet } from "../../../core/sequence/tag-set.ts";
import type { TokenSpan } from "../../../core/text/align.ts";
import { applyTokenStyle, type TokenStyle } from "../../../core/text/token-style.ts";
import { tokenize } from "../../../core/text/tokenize.ts";
import { scriptBlockOf } from "../../../core/text/words.ts";
import { pick, type Random } from "../../../core/util/random.ts";
import type { Example } from "../network/example.ts";
import { namesIn } from "./found-names.ts";
import type { Augmentation } from "./options.ts";
import { CERTAIN } from "./soft-targets.ts";

/** The share of swapped-in names that come from lists, where there are lists. */
const LISTED = 0.5;

const wordsOf = (text: string, tokens: readonly Span[]): string[] =>
  tokens.map(({ start, end }) => text.slice(start, end));

/** A name's words, each after a space unless it opens the name or touches the word before it. */
const spacedWordsOf = (text: string, tokens: readonly Span[]): string[] =>
  wordsOf(text, tokens).map((word, at) => (tokens[at - 1]?.end < tokens[at].start ? ` ${word}` : word));

/** Names are swapped within one type and one script. */
const poolKey = (label: string, words: string[]): string => `${scriptBlockOf(words[0])} ${label}`;

export class Augmenter {
  private readonly seen = new Map<string, string[][]>();
  private readonly listed = new Map<string, string[][]>();

  /** `names` gives further names to swap in, by label, and `style` is how the examples were cut. */
  constructor(
    examples: readonly Example[],
    private readonly tags: TagSet,
    private readonly shares: Augmentation,
    names: Record<string, readonly string[]> = {},
    style: TokenStyle = [],
  ) {
    const known = new Set<string>();
    const add = (pools: Map<string, string[][]>, label: string, words: string[]): void => {
      const identity = `${pools === this.seen} ${label} ${words.join(" ")}`;
      if (words.length === 0 || known.has(identity)) return;
      known.add(identity);
      const key = poolKey(label, words);
      if (!pools.get(key)?.push(words)) pools.set(key, [words]);
    };
    for (const example of examples) {
      const { text, tokens } = example.document;
      for (const name of namesIn(example, tags)) {
        if (!this.isSwappable(example.document, name)) continue;
        add(this.seen, name.label, spacedWordsOf(text, tokens.slice(name.first, name.last + 1)));
      }
    }
    for (const [label, list] of Object.entries(names)) {
      for (const name of list)
        add(this.listed, label, spacedWordsOf(name, applyTokenStyle(style, name, tokenize(name))));
    }
  }

  /** The example itself, or a changed copy whose targets follow the change. */
  vary(example: Example, random: Random): Example {
    const { lower, upper, swap } = this.shares;
    const draw = random();
    const recase = (word: string): string =>
      draw < lower ? word.toLowerCase() : draw < lower + upper ? word.toUpperCase() : word;
    const swapping = this.tags.scheme === "bio" && random() < swap;
    if (draw >= lower + upper && !swapping) return example;

    const { document, soft } = example;
    const words = wordsOf(document.text, document.tokens);
    const names = namesIn(example, this.tags);
    const { size } = this.tags;
    const copy = {
      ...document,
      text: "",
      tokens: [] as Span[],
      entities: document.entities && [],
    } as Example["document"];
    const rows: number[] = [];
    const append = (gap: string, word: string): void => {
      const start = copy.text.length + gap.length;
      copy.text += gap + recase(word);
      copy.tokens.push({ start, end: copy.text.length });
    };
    const gapBefore = (token: number): string =>
      document.text.slice(document.tokens[token - 1]?.end ?? 0, document.tokens[token].start);

    for (let token = 0, next = 0; token < words.length; ) {
      const name = names[next]?.first === token ? names[next++] : undefined;
      const end = (name?.last ?? token) + 1;
      const opening = copy.tokens.length;
      const substitute =
        name && swapping && this.isSwappable(document, name) && this.draw(name.label, words.slice(token, end), random);
      if (substitute) {
        for (const [at, word] of substitute.entries()) {
          append(at === 0 ? gapBefore(token) : word[0] === " " ? " " : "", word.trimStart());
          if (soft) rows.push(...this.rowInName(soft.subarray(token * size, (token + 1) * size), at > 0));
        }
      } else {
        for (let at = token; at < end; at++) append(gapBefore(at), words[at]);
        if (soft) for (const value of soft.subarray(token * size, end * size)) rows.push(value);
      }
      if (name)
        copy.entities?.push(entityAt(copy.text, { ...copy.tokens[opening], end: copy.text.length }, name.label));
      token = end;
    }
    return { ...example, document: copy, soft: soft && Uint8Array.from(rows) };
  }

  /** A handle, a hashtag's first word, or a sign that a corpus labels apart cannot trade places with a name. */
  private isSwappable({ text, tokens }: Example["document"], { first, last }: TokenSpan): boolean {
    const name = text.slice(tokens[first].start, tokens[last].end);
    return /^[^@]*\p{L}/u.test(name) && !/[@#]/.test(text[tokens[first - 1]?.end - 1] ?? "");
  }

  /** Another name of the type, in lower case if the one that it replaces was. */
  private draw(label: string, replaced: string[], random: Random): string[] | undefined {
    const key = poolKey(label, replaced);
    const pool = (random() < LISTED && this.listed.get(key)) || this.seen.get(key);
    const name = pool && pick(pool, random);
    return /\p{Lu}/u.test(replaced.join("")) ? name : name?.map((word) => word.toLowerCase());
  }

  /** The probabilities of a name's first token, with those of B moved to I for the tokens `inside` it. */
  private rowInName(first: Float32Array | Uint8Array, inside: boolean): number[] {
    const row = [...first].fill(0, 1);
    for (let tag = 1; tag < row.length; tag += 2)
      row[inside ? tag + 1 : tag] = Math.min(CERTAIN, first[tag] + first[tag + 1]);
    return row;
  }
}
