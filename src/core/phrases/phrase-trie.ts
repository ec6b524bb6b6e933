import { hashString, mix } from "../util/hash.ts";
import { Heap } from "../wasm/heap.ts";
import { CHECK_SEED, matchForm, type PhraseData } from "./phrase-index.ts";

/** An index of phrases, copied to where kernels/phrases.ts can search it. */
export class PhraseTrie {
  readonly heap = new Heap();
  /** What kernels take as `trie`. */
  readonly address: number;

  /** An index without a filter gets one that lets everything through. */
  constructor({ buckets, checks, nodes, filter = Int32Array.of(-1) }: PhraseData) {
    const copy = (values: Int32Array): number => this.heap.copy(values).address;
    this.address = copy(
      Int32Array.of(copy(buckets), buckets.length - 2, copy(checks), copy(nodes), copy(filter), filter.length - 1, 0),
    );
  }

  /** The node with these hashes, or 0. */
  find(place: number, check: number): number {
    return this.heap.kernels.findNode(this.address, place, check);
  }
}

const tries = new WeakMap<PhraseData, PhraseTrie>();

/** The lists that hold a word as a phrase of its own. */
export function listsOfWord(data: PhraseData, word: string): number[] {
  if (!tries.has(data)) tries.set(data, new PhraseTrie(data));
  const form = matchForm(word);
  const node = (tries.get(data) as PhraseTrie).find(mix(0, hashString(form)), mix(0, hashString(form, CHECK_SEED)));
  return data.sets[node >> 1];
}
