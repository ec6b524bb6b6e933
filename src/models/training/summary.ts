// What training has to say when it ends. It names things from the user's posts, so no model file holds it.
import type { Score } from "../../evaluate/score.ts";

export interface TypeSummary {
  label: string;
  /** The distinct names that it was taught. */
  names: number;
  /** On held-out posts, among others without the type. Absent if there were too few to hold any out. */
  heldOut?: Score;
  /** Of the held-out names that were in no training post: how many there were and were found, and some that were not. */
  unseen: { count: number; found: number; missed: string[] };
}

/** A name in the unlabelled posts that is probably of a type. */
export interface Suggestion {
  name: string;
  label: string;
  /** From 0 to 1; only their order means anything. */
  score: number;
  mentions: number;
}

export interface TrainingSummary {
  types: TypeSummary[];
  /** The labels came from a list, so `heldOut` counts only listed names. */
  listed: boolean;
  /** For an encoder model without development posts: `types` scores only the compact model in it, or nothing. */
  scored?: "compact" | "nothing";
  /** For an extension: what it does to varied posts that it did not learn from. */
  elsewhere?: { posts: number; finds: string[]; oldNames: number; lost: string[] };
  /** The likeliest first. */
  suggestions: Suggestion[];
}

const SHOWN = 5;
/** Below these, a type needs more examples. */
const [FEW_NAMES, LOW_RECALL, LOW_PRECISION] = [30, 0.5, 0.6];

const percent = (share: number): string => `${Math.round(100 * share)}%`;
const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function such(names: readonly string[]): string {
  const shown = [...new Set(names)].slice(0, SHOWN).map((name) => JSON.stringify(name));
  return shown.length > 0 ? `, such as ${shown.join(", ")}` : "";
}

function describeType({ label, names, heldOut, unseen }: TypeSummary, { listed, scored }: TrainingSummary): string {
  const taught = `${label}: learnt from ${counted(names, "name")}`;
  if (scored === "nothing") return `${taught}.`;
  if (!heldOut) return `${taught}, too few to hold any out for a check.`;
  const { recall, precision, predicted } = heldOut;
  const fresh = `${unseen.found} of the ${counted(unseen.count, "name")} that it had never seen`;
  if (listed) return `${taught}. With some taken off the list, it found ${fresh}.`;
  const right = predicted > 0 ? `, and ${percent(precision)} of its finds were right` : "";
  const found = `${taught}. In held-out posts it found ${percent(recall)} of the names${right}.`;
  return unseen.count > 0 ? `${found} It found ${fresh}.` : found;
}

function advice({ types, listed, suggestions }: TrainingSummary): string {
  const [{ label, names, heldOut, unseen }] = types.toSorted((a, b) => (a.heldOut?.f1 ?? 0) - (b.heldOut?.f1 ?? 0));
  if (listed && suggestions.length > 0) {
    const likely = such(suggestions.map(({ name }) => name));
    return `Next, list the names that it found in your posts, if they are right${likely}. --suggest FILE writes them.`;
  }
  if (listed) return "Next, give it more names, and more posts that use them.";
  if (!heldOut || names < FEW_NAMES || unseen.found < LOW_RECALL * unseen.count) {
    const missed = unseen.missed.length > 0 ? ` It missed names${such(unseen.missed).slice(1)}.` : "";
    return `Next, label posts with other names of ${label}: variety helps more than repeats.${missed}`;
  }
  return heldOut.precision < LOW_PRECISION
    ? `Next, label posts on the same topics that hold no ${label}, or give such posts as --unlabelled.`
    : "Next, tag some new posts, correct the mistakes, and add those posts to these.";
}

/** In plain words, a line at a time. */
export function describeSummary(summary: TrainingSummary): string[] {
  const { types, scored, elsewhere } = summary;
  const lines = types.map((type) => describeType(type, summary));
  if (scored === "nothing") return [...lines, "Next, give --dev some other labelled posts, to check and calibrate it."];
  if (scored === "compact" && types.some(({ heldOut }) => heldOut)) {
    lines.push("That is its compact model alone. Give --dev to check it with the transformer.");
  }
  if (elsewhere) {
    const { posts, finds, oldNames, lost } = elsewhere;
    lines.push(
      `In ${posts} posts on other topics it found ${counted(finds.length, "new name")}${such(finds)}.`,
      `The old types lost ${lost.length} of their ${counted(oldNames, "name")} there${such(lost)}.`,
    );
  }
  return [...lines, advice(summary)];
}
