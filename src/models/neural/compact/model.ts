import { type Entity, firstEndingAfter, type TokenizedDocument } from "../../../core/document.ts";
import type { Model } from "../../../core/model/model.ts";
import { fillIn } from "../../../rules/merge.ts";
import { type Cutter, cutterOf } from "./cuts.ts";
import type { CompactData } from "./data.ts";
import { Head } from "./head.ts";

/** An added type takes a span from an older one if it is likely and scores higher, or if it is sure. */
const [LIKELY, SURE] = [0.5, 0.9];

function outranks({ start, end, score = 1 }: Entity, older: readonly Entity[], sure = SURE): boolean {
  if (score < LIKELY) return false;
  if (score >= sure) return true;
  for (let at = firstEndingAfter(older, start); older[at]?.start < end; at++) {
    if ((older[at].score ?? 1) > score) return false;
  }
  return true;
}

/** The older tags share what probability an extension leaves to O. */
function joinMarginals(older: Float32Array, added: Float32Array, tokens: number): Float32Array {
  const [olderTags, addedTags] = [older.length / tokens, added.length / tokens];
  const size = olderTags + addedTags - 1;
  return Float32Array.from({ length: tokens * size }, (_, at) => {
    const [token, tag] = [Math.floor(at / size), at % size];
    const row = token * addedTags;
    return tag < olderTags ? older[token * olderTags + tag] * added[row] : added[row + tag - olderTags + 1];
  });
}

export class CompactModel implements Model {
  private readonly first: Head;
  private readonly extensions: Head[];
  private readonly cut: Cutter;

  constructor(private readonly data: CompactData) {
    this.cut = cutterOf(data);
    [this.first, ...this.extensions] = data.readers.map((head) => new Head(data, head));
  }

  find(post: TokenizedDocument): Entity[] {
    const document = this.cut(post);
    let entities = this.first.find(document);
    for (let at = 0; at < this.extensions.length; at++) {
      const added = this.extensions[at].find(document);
      const confident = added.filter((entity) => outranks(entity, entities, this.data.readers[at + 1].sureScore));
      entities = fillIn(fillIn(confident, entities), added);
    }
    return entities;
  }

  /** The probability of each tag at each token. */
  marginals(document: TokenizedDocument): Float32Array {
    return this.extensions.reduce(
      (older, extension) => joinMarginals(older, extension.marginals(document), document.tokens.length),
      this.first.marginals(document),
    );
  }
}
