// The default model learnt model labels for W-NUT's training and development posts, so a benchmark on those may not
// start from it. This is its stand-in: a new network, taught by it on other posts, with the same lists of names.
import { existsSync } from "node:fs";
import { BUNDLED } from "../../scripts/bundled/student-settings.ts";
import { required } from "../../scripts/bundled/work.ts";
import type { Document } from "../../src/core/document.ts";
import { fingerprint, fingerprintsOf } from "../../src/core/text/fingerprint.ts";
import { distill } from "../../src/node/api/distill.ts";
import { save } from "../../src/node/host/models.ts";
import { workPath } from "../harness.ts";

const NOT_LATIN = /[^\P{L}\p{Script=Latin}]/u;

/** The file of a model for Latin script that has read none of `posts`. It is built once. */
export async function baseWithout(posts: readonly Document[]): Promise<string> {
  const file = workPath("english-base.mixtag");
  if (existsSync(file)) return file;
  const { dev, lists, train, unlabelled } = await import("../../scripts/bundled/sources.ts");
  const leftOut = new Set(fingerprintsOf(posts));
  const isKept = ({ text }: Document): boolean => !NOT_LATIN.test(text) && !leftOut.has(fingerprint(text));
  const base = await distill(unlabelled.map((text) => ({ text })).filter(isKept), {
    teacher: "bundled",
    labelled: [...train, ...train].filter(isKept),
    dev: dev.filter(isKept),
    vectors: required("MIXTAG_VECTORS", "the file that scripts/export-vectors.py writes"),
    names: lists,
    ...BUNDLED,
    iterations: 3,
  });
  await save(base, file);
  return file;
}
