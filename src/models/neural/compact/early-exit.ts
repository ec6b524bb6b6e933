// Most tokens are plainly outside any name, and the LSTM's state shows it. A logistic regression on that state lets
// them skip the convolution, which is more than half of the network's work. It learns from the network's own answers.

import type { TokenizedDocument } from "../../../core/document.ts";
import { seededRandom, shuffle } from "../../../core/util/random.ts";
import type { CompactData } from "./data.ts";
import { Head } from "./head.ts";

const MOST_TOKENS = 400_000;
/** A token with this chance of being in a name needs the whole network. */
const POSSIBLE = 0.2;
/** The share of such tokens that may exit all the same. */
const MISSED = 0.004;
/** With fewer of them, that share cannot be measured. */
const LEAST_POSSIBLE = 1000;
/** The line is drawn where nearly all of them lie on one side, so they count for more in fitting it. */
const POSSIBLE_WEIGHT = 20;
const PASSES = 5;
const RATE = 0.02;

interface Sample {
  state: Float32Array;
  isPossible: boolean;
}

function samplesOf(head: Head, posts: readonly TokenizedDocument[]): Sample[] {
  const samples: Sample[] = [];
  for (const post of posts) {
    if (samples.length >= MOST_TOKENS) break;
    const [states, marginals] = [head.states(post), head.marginals(post)];
    const [width, tags] = [states.length / post.tokens.length, marginals.length / post.tokens.length];
    for (const token of post.tokens.keys()) {
      const state = states.subarray(token * width, (token + 1) * width);
      samples.push({ state, isPossible: marginals[token * tags] < 1 - POSSIBLE });
    }
  }
  return samples;
}

function logitOf(weights: Float32Array, { state }: Sample): number {
  let sum = weights[state.length];
  for (let at = 0; at < state.length; at++) sum += weights[at] * state[at];
  return sum;
}

/**
 * The model with an early exit fitted on a sample of `posts`, or as it is if it cannot have one. The threshold is set
 * on `heldOut` posts, since names that the network was taught are easier to see than new ones.
 */
export function withEarlyExit(
  model: CompactData,
  posts: readonly TokenizedDocument[],
  heldOut: readonly TokenizedDocument[],
): CompactData {
  const [head, ...extensions] = model.readers;
  const { hidden, convolutions } = head.network.shape;
  // A second convolution would read the first one's output at tokens that have left.
  if (model.plain || convolutions !== 1) return model;
  const whole = new Head(model, { ...head, exit: undefined });
  const possible = samplesOf(whole, heldOut).filter(({ isPossible }) => isPossible);
  if (possible.length < LEAST_POSSIBLE) return model;

  const random = seededRandom(1);
  const samples = samplesOf(whole, shuffle([...posts], random));
  const exit = new Float32Array(2 * hidden + 1);
  for (let pass = 0; pass < PASSES; pass++) {
    for (const sample of shuffle(samples, random)) {
      const { state, isPossible } = sample;
      const outside = 1 / (1 + Math.exp(-logitOf(exit, sample)));
      const step = (RATE / 3 ** pass) * (isPossible ? -POSSIBLE_WEIGHT * outside : 1 - outside);
      for (let at = 0; at < state.length; at++) exit[at] += step * state[at];
      exit[state.length] += step;
    }
  }
  const logits = Float32Array.from(possible, (sample) => logitOf(exit, sample)).sort();
  exit[2 * hidden] -= logits[Math.floor((1 - MISSED) * logits.length)];
  return { ...model, readers: [{ ...head, exit }, ...extensions] };
}
