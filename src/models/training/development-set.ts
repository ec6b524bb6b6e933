// A development set tunes the bias against O and calibrates scores, so one unlike the corpus spoils every score.
import type { Document } from "../../core/document.ts";
import { MixtagError } from "../../core/errors.ts";
import { fingerprint, fingerprintsOf } from "../../core/text/fingerprint.ts";
import { isSameType } from "../../evaluate/type-names.ts";
import type { TrainingJob } from "./job.ts";

/** Below this probability, it is no accident of the split that a label is in one set only. */
const CHANCE = 1e-3;
/** Published corpora share a few posts between their parts, which does no harm. */
const MOST_SHARED = 0.1;

function labelCounts(posts: readonly Document[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { entities = [] } of posts)
    for (const { label } of entities) counts.set(label, (counts.get(label) ?? 0) + 1);
  return counts;
}

const totalOf = (counts: Map<string, number>): number => [...counts.values()].reduce((sum, count) => sum + count, 0);

function refuse(dev: readonly Document[], cause: string, remedy: string): never {
  throw new MixtagError("input", cause, remedy, dev[0].source && { file: dev[0].source.file });
}

/** Refuses a set whose types are named otherwise. One that plainly leaves some types out is not scored on those. */
export function matchTypes(training: readonly Document[], dev: readonly Document[]): readonly Document[] {
  if (training.length === 0 || dev.length === 0) return dev;
  const [ours, theirs] = [labelCounts(training), labelCounts(dev)];
  if (ours.size === 0) return dev;
  const missing = [...ours.keys()].filter((label) => !theirs.has(label));
  const unknown = [...theirs.keys()].filter((label) => !ours.has(label));
  if (theirs.size === 0) refuse(dev, "The development posts hold no entity.", "Label them as the training posts are.");

  const share = totalOf(ours) / (totalOf(ours) + totalOf(theirs));
  const leftOut = missing.filter((label) => share ** (ours.get(label) ?? 0) < CHANCE);
  const isForeign = unknown.some((label) => (1 - share) ** (theirs.get(label) ?? 0) < CHANCE);
  const twin = unknown.flatMap((label) =>
    missing.filter((own) => isSameType(label, own)).map((own) => `${label}=${own}`),
  );
  const isRenamed = unknown.length > 0 && missing.length > 0 && (leftOut.length > 0 || isForeign || twin.length > 0);
  if (isRenamed || missing.length === ours.size) {
    refuse(
      dev,
      `The development posts have ${unknown.join(", ")} where the training posts have ${missing.join(", ")}.`,
      `Give each type one name: \`train\` and \`convert\` take --map ${twin.join(",") || `${unknown[0]}=${missing[0]}`}.`,
    );
  }
  if (leftOut.length === 0 || dev[0].plain) return dev;
  const judged = [...ours.keys(), ...unknown].filter((label) => !leftOut.includes(label));
  return dev.map((post) => ({ ...post, labelled: judged.filter((label) => post.labelled?.includes(label) ?? true) }));
}

/** The job's development posts, fit to tune on. */
export function developmentSet({
  documents,
  dev,
  control,
}: Pick<TrainingJob, "documents" | "dev" | "control">): readonly Document[] {
  if (dev.length === 0) return dev;
  const learnt = new Set(fingerprintsOf(documents));
  const unseen = dev.filter(({ text }) => !learnt.has(fingerprint(text)));
  const shared = dev.length - unseen.length;
  if (shared <= MOST_SHARED * dev.length) return matchTypes(documents, dev);
  if (unseen.length === 0) {
    refuse(
      dev,
      "Every development post is also a training post.",
      "Hold some out with `mixtag split`, or leave out --dev.",
    );
  }
  control.onWarning?.(`${shared} of the ${dev.length} development posts are also training posts, and tune nothing.`);
  return matchTypes(documents, unseen);
}
