import { MixtagError } from "../../../core/errors.ts";
import type { View, Vocabulary } from "../../../core/phrases/vocabulary.ts";
import type { Mark, Reading, Sentence } from "./sentence.ts";
import { splitCall } from "./template.ts";
import { POST_COLUMNS, SIZED_VIEWS, VIEWS } from "./views.ts";

/** Where an atom's value comes from. */
export type Source =
  /** A function of the word alone, so worked out once for each distinct word. */
  | { gives: "view"; index: number }
  | { gives: "tags"; read(sentence: Sentence): (string | undefined)[] }
  | { gives: "marks"; read(sentence: Sentence): (readonly Mark[] | undefined)[] }
  | { gives: "numbers"; step: string; dimensions: string[] }
  | { gives: "attributes" };

/** Resolves atoms' paths against the built-in views and a recipe's earlier steps. */
export class Sources {
  private readonly resolved = new Map<string, Source>();

  constructor(
    private readonly steps: ReadonlyMap<string, Reading>,
    private readonly vocabulary: Vocabulary,
  ) {}

  /** The same path always gives the same object. */
  resolve(path: readonly string[]): Source {
    const key = path.join(".");
    const source = this.resolved.get(key) ?? (path.length === 1 ? this.head(path[0]) : this.extend(path));
    this.resolved.set(key, source);
    return source;
  }

  private head(call: string): Source {
    const [name, argument] = splitCall(call);
    const step = this.steps.get(name);
    if (step?.gives === "tags") return { gives: "tags", read: ({ layers }) => layers[name].tags ?? [] };
    if (step?.gives === "marks") return { gives: "marks", read: ({ layers }) => layers[name].marks ?? [] };
    if (step?.gives === "numbers") return { gives: "numbers", step: name, dimensions: step.dimensions };
    if (name === "attributes") return { gives: "attributes" };
    if (!step && Object.hasOwn(POST_COLUMNS, name)) {
      return { gives: "tags", read: ({ document }) => POST_COLUMNS[name](document, argument) };
    }
    return this.wordView(call, -1);
  }

  private extend(path: readonly string[]): Source {
    const parent = this.resolve(path.slice(0, -1));
    const call = path[path.length - 1];
    if (parent.gives === "view") return this.wordView(call, parent.index);
    const view = this.view(call);
    if (parent.gives === "tags") {
      return { gives: "tags", read: (sentence) => parent.read(sentence).map((tag) => tag && view(tag)) };
    }
    throw new MixtagError(
      "input",
      `"${path[0]}" has several values for a token, so no view applies to it.`,
      `Use "${path[0]}" alone.`,
    );
  }

  private wordView(call: string, parent: number): Source {
    // A step may have the name of a built-in view that an earlier step read.
    const name = this.steps.has(call) ? `step ${call}` : call;
    return { gives: "view", index: this.vocabulary.column(name, this.view(call), parent) };
  }

  private view(call: string): View {
    const [name, argument] = splitCall(call);
    const step = this.steps.get(name);
    if (step?.gives === "view") return step.view;
    if (argument === "" && Object.hasOwn(VIEWS, name)) return VIEWS[name];
    if (/^[1-9]\d*$/.test(argument) && Object.hasOwn(SIZED_VIEWS, name)) return SIZED_VIEWS[name](Number(argument));
    const sized = Object.keys(SIZED_VIEWS).map((view) => `${view}(n)`);
    const known = [...this.steps.keys(), ...Object.keys(VIEWS), ...sized, ...Object.keys(POST_COLUMNS)];
    throw new MixtagError(
      "input",
      `A feature template reads "${call}", which is unknown.`,
      `Choose from ${known.join(", ")}.`,
    );
  }
}
