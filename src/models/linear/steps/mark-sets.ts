import type { Mark } from "../features/sentence.ts";

/** Some marks, with the sets that one more has led to. */
export type MarkSet = Mark[] & { longer?: Map<Mark, MarkSet> };

const MOST_SETS = 2 ** 15;

/** Gives the same array for the same sequence of marks, so that their weights are summed once (features/groups.ts). */
export class MarkSets {
  private empty: MarkSet = [];
  private readonly byKey = new Map<unknown, MarkSet>();
  private size = 0;

  /** `set`, and then `mark`. */
  with(set: MarkSet | undefined, mark: Mark): MarkSet {
    const parent = set ?? this.empty;
    parent.longer ??= new Map();
    let longer = parent.longer.get(mark);
    if (!longer) {
      longer = [...parent, mark];
      parent.longer.set(mark, longer);
      if (++this.size === MOST_SETS) this.forget();
    }
    return longer;
  }

  /** The marks that `key` stands for. */
  of<Key>(key: Key, marksOf: (key: Key) => Mark[]): MarkSet {
    let set = this.byKey.get(key);
    if (!set) {
      set = marksOf(key);
      this.byKey.set(key, set);
    }
    return set;
  }

  private forget(): void {
    this.empty = [];
    this.byKey.clear();
    this.size = 0;
  }
}
