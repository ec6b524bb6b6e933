// Gives a trained network a new label set, starting each new tag from the old tags that it already uses for it.
import { alignEntities } from "../../../core/text/align.ts";
import { type Decoding, tagsOf } from "../network/decoder.ts";
import { type Example, likeliestTags } from "../network/example.ts";
import { layoutOf, type NetworkData } from "../network/shape.ts";
import type { CompactData } from "./data.ts";
import { Head } from "./head.ts";

/** Posts enough to see how the two label sets correspond. */
const SAMPLE = 2000;
/** Keeps a tag that starts from O, being new to the network, from competing with O at once. */
const HANDICAP = 3;

/** For each new tag, the old tags' total probability on its tokens. */
function overlapOf(base: CompactData, decoding: Decoding, examples: readonly Example[]): Float64Array[] {
  const [old] = base.readers;
  const [from, to] = [tagsOf(old), tagsOf(decoding)];
  const head = new Head(base, old);
  const overlap = to.names.map(() => new Float64Array(from.size));
  for (let post = 0; post < examples.length; post += Math.ceil(examples.length / SAMPLE)) {
    const { document, soft } = examples[post];
    const { length } = document.tokens;
    const path = soft ? likeliestTags(soft, length) : to.encode(alignEntities(document).spans, new Int32Array(length));
    const marginals = head.marginals(document);
    for (const [token, tag] of path.entries()) {
      for (let source = 0; source < from.size; source++) overlap[tag][source] += marginals[token * from.size + source];
    }
  }
  return overlap;
}

export function relabel(base: CompactData, decoding: Decoding, examples: readonly Example[]): NetworkData {
  const [old] = base.readers;
  const oldTags = tagsOf(old).names;
  const { names } = tagsOf(decoding);
  const shape = { ...old.network.shape, tags: names.length };
  const [before, after] = [layoutOf(old.network.shape).output, layoutOf(shape).output];
  const weights = new Float32Array(layoutOf(shape).size);
  weights.set(old.network.weights.subarray(0, before.offset));

  const overlap = overlapOf(base, decoding, examples);
  const claims = oldTags.map((_, source) => overlap.reduce((total, row) => total + row[source], 1e-9));
  for (const [tag, name] of names.entries()) {
    const same = oldTags.indexOf(name);
    // O has a share in every tag, for the names that the old network misses, which should not dilute a clear match.
    const shares = overlap[tag].map((mass, source) => (source === 0 ? 0.2 * mass + 0.1 : mass));
    if (same >= 0) shares.fill(0)[same] = 1;
    const total = shares.reduce((sum, share) => sum + share);
    const bias = after.offset + after.inputs * after.outputs + tag;
    for (const [source, share] of shares.entries()) {
      for (let row = 0; row <= after.inputs; row++) {
        weights[after.offset + row * after.outputs + tag] +=
          (share / total) * old.network.weights[before.offset + row * before.outputs + source];
      }
      // Tags that divide an old one between them divide its probability too.
      const portion = Math.log(overlap[tag][source] / claims[source] + 1e-9);
      if (same < 0) weights[bias] += (share / total) * Math.max(portion, source === 0 ? -2 * HANDICAP : -HANDICAP);
    }
  }
  return { shape, weights };
}
