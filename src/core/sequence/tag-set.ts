import { MixtagError } from "../errors.ts";
import type { TokenSpan } from "../text/align.ts";

/** `bio` marks where a span begins, `io` only that a token is in one, and `plain` gives every token a label. */
export type TagScheme = "bio" | "io" | "plain";

/** Work for each token grows with the square of the tags. */
const MOST_LABELS = 200;

/** The tags that encode a model's labels. Tag 0 is O; with `bio`, label k has B at 2k + 1 and I at 2k + 2. */
export class TagSet {
  readonly names: string[];
  private readonly indices: Map<string, number>;

  constructor(
    readonly labels: readonly string[],
    readonly scheme: TagScheme = "bio",
  ) {
    if (labels.length > MOST_LABELS) {
      throw new MixtagError(
        "limit",
        `There are ${labels.length} labels (${labels.slice(0, 5).join(", ")}, …), and a model takes at most ${MOST_LABELS}.`,
        "Check that the right column holds the labels, or merge rare ones with `mixtag convert --map`.",
      );
    }
    const named = scheme === "bio" ? labels.flatMap((label) => [`B-${label}`, `I-${label}`]) : labels;
    this.names = scheme === "plain" ? [...named] : ["O", ...named];
    this.indices = new Map(labels.map((label, index) => [label, index]));
  }

  get size(): number {
    return this.names.length;
  }

  /** Undefined for O. */
  labelOf(tag: number): string | undefined {
    return this.labels[this.scheme === "plain" ? tag : this.scheme === "io" ? tag - 1 : (tag - 1) >> 1];
  }

  /** The tag of a span's first token. */
  opening(label: string): number {
    const index = this.indices.get(label);
    if (index === undefined) {
      throw new MixtagError("input", `The model has no label "${label}".`, `Use one of ${this.labels.join(", ")}.`);
    }
    return this.scheme === "plain" ? index : this.scheme === "io" ? index + 1 : 2 * index + 1;
  }

  /** The tag that would carry on a span after `tag`, or -1 if none can. */
  continuing(tag: number): number {
    if (this.scheme === "plain" || tag === 0) return -1;
    return this.scheme === "io" ? tag : (tag + 1) & ~1;
  }

  /** Whether `tag` may follow `previous`, which is -1 at the start of a post. */
  isLegal(previous: number, tag: number): boolean {
    const inside = this.scheme === "bio" && tag > 0 && tag % 2 === 0;
    return !inside || (previous > 0 && this.continuing(previous) === tag);
  }

  /** Writes the spans' tags over `path`. */
  encode(spans: readonly TokenSpan[], path: Int32Array): Int32Array {
    for (const { first, last, label } of spans) {
      const tag = this.opening(label);
      path.fill(this.scheme === "bio" ? tag + 1 : tag, first, last + 1);
      path[first] = tag;
    }
    return path;
  }

  /** The spans of a legal path. */
  decode(path: Int32Array, length: number): TokenSpan[] {
    const spans: TokenSpan[] = [];
    for (let first = 0; first < length; first++) {
      const tag = path[first];
      if (tag === 0 && this.scheme !== "plain") continue;
      const inside = this.continuing(tag);
      let last = first;
      while (last + 1 < length && path[last + 1] === inside) last++;
      spans.push({ first, last, label: this.labelOf(tag) as string });
      first = last;
    }
    return spans;
  }
}
