import { describeSource, MixtagError, type Source } from "../core/errors.ts";
import type { CorpusControl } from "./options.ts";

export type ProblemKind =
  | "invalid"
  | "encoding"
  | "repaired"
  | "absent"
  | "ambiguous"
  | "misaligned"
  | "overlapping"
  | "illegal"
  | "label-case"
  | "mixed-markers"
  | "duplicate"
  | "leak"
  | "lossy";

/** Something odd about a record that need not stop the run. */
export interface Problem extends Partial<Source> {
  kind: ProblemKind;
  message: string;
}

/** Warnings of one kind after which the rest are only counted. */
const SHOWN = 3;

export function describeProblem({ file, line, message }: Problem): string {
  return file === undefined ? message : `${describeSource({ file, line })}: ${message}`;
}

/** A user's text, cut short and quoted for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

export function badInput(cause: string, remedy: string, source?: Source): MixtagError {
  return new MixtagError("input", cause, remedy, source);
}

/** Passes problems to the caller without flooding a terminal. */
export class Reporter {
  private readonly counts = new Map<ProblemKind, number>();
  private readonly tallies = new Map<string, { count: number; first?: Source }>();

  constructor(private readonly control: CorpusControl & { skipInvalid?: boolean }) {}

  note(kind: ProblemKind, message: string, source?: Source): void {
    const problem = { kind, message, ...source };
    if (this.control.onProblem) {
      this.control.onProblem(problem);
      return;
    }
    const count = (this.counts.get(kind) ?? 0) + 1;
    this.counts.set(kind, count);
    if (count <= SHOWN || kind === "invalid") this.control.onWarning?.(describeProblem(problem));
  }

  /** Counts one more of something that is told once, at the end, such as records left out for one reason. */
  tally(what: string, source?: Source): void {
    const tally = this.tallies.get(what) ?? { count: 0, first: source };
    this.tallies.set(what, tally);
    tally.count++;
  }

  /** Stops the run at a bad record or, with `skipInvalid`, reports it. */
  reject(error: unknown): void {
    if (!this.control.skipInvalid || !(error instanceof MixtagError) || !error.source) throw error;
    const message = error.message.slice(describeSource(error.source).length + 2);
    this.note("invalid", `Skipped. ${message}`, error.source);
  }

  /** Runs the reading of one record, which gives nothing if the record is bad and skipped. */
  attempt<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      this.reject(error);
    }
  }

  /** Gives the totals of what was not shown. */
  finish(): void {
    const { onProblem, onWarning } = this.control;
    for (const [what, { count, first }] of this.tallies) {
      const message = `${what}: ${count}${count > 1 && first ? ", the first here" : ""}.`;
      if (onProblem) onProblem({ kind: "lossy", message, ...first });
      else onWarning?.(describeProblem({ kind: "lossy", message, ...first }));
    }
    for (const [kind, count] of this.counts) {
      if (count <= SHOWN) continue;
      if (kind === "invalid") onWarning?.(`${count} records were skipped.`);
      else onWarning?.(`${count} warnings of the kind "${kind}" in all; the first ${SHOWN} are shown.`);
    }
  }
}
