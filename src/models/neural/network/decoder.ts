import type { Entity, TokenizedDocument } from "../../../core/document.ts";
import { Lattice } from "../../../core/sequence/lattice.ts";
import { TagSet } from "../../../core/sequence/tag-set.ts";
import type { Block, Heap } from "../../../core/wasm/heap.ts";
import { type Calibration, calibrated } from "./calibration.ts";

/** How scores become entities. */
export interface Decoding {
  labels: string[];
  plain?: boolean;
  /** Subtracted from the score of O, to trade precision for recall. */
  outsideBias?: number;
  calibration?: Calibration;
  /** A span with a lower calibrated score is dropped. */
  leastScore?: number;
  /** The Unicode scripts that it was taught. A span with a letter of any other is dropped. */
  scripts?: string[];
}

export function tagsOf({ labels, plain }: Decoding): TagSet {
  return new TagSet(labels, plain ? "plain" : "bio");
}

/** Matches a letter of none of these Unicode scripts. */
export function letterOutside(scripts: readonly string[]): RegExp {
  const known = scripts.map((script) => `\\p{Script=${script}}`).join("");
  return new RegExp(`[^\\P{L}\\p{Script=Common}${known}]`, "u");
}

/** Reads a network's scores: the address of a row of `lattice.stride` floats for each token. */
export class Decoder {
  readonly lattice: Lattice;
  private readonly calibration?: Calibration;
  private readonly scripts: string[];
  /** Made for the first name that needs it, since each script takes a scan of Unicode. */
  private untaught?: RegExp;
  private readonly leastScore: number;
  private held: Block<Float32Array>;

  constructor(heap: Heap, decoding: Decoding) {
    this.lattice = new Lattice(heap, tagsOf(decoding));
    this.lattice.setTransitions(new Float32Array(this.lattice.transitionCount), { outsideBias: decoding.outsideBias });
    this.calibration = decoding.calibration;
    this.leastScore = decoding.leastScore ?? 0;
    this.scripts = decoding.scripts ?? [];
    this.held = heap.floats(0);
  }

  /** Brings scores into the heap, until the next call. */
  hold(scores: Float32Array): number {
    this.held = this.lattice.heap.atLeast(this.held, scores.length);
    this.held.view.set(scores);
    return this.held.address;
  }

  entities(scores: number, { text, tokens }: TokenizedDocument): Entity[] {
    const { calibration } = this;
    const entities = this.lattice.entities(scores, text, tokens);
    if (!calibration && this.scripts.length === 0) return entities;
    const kept: Entity[] = [];
    for (let at = 0; at < entities.length; at++) {
      const entity = entities[at];
      if (calibration) entity.score = calibrated(entity.score ?? 1, calibration);
      if ((entity.score ?? 1) >= this.leastScore && !this.isUntaught(entity.text)) kept.push(entity);
    }
    return kept;
  }

  /** The probability of each tag at each token, without padding. */
  marginals(scores: number, length: number): Float32Array {
    const { stride, tags } = this.lattice;
    const marginals = this.lattice.marginals(scores, length);
    for (let token = 1; token < length; token++) {
      marginals.copyWithin(token * tags.size, token * stride, token * stride + tags.size);
    }
    return marginals.subarray(0, length * tags.size);
  }

  private isUntaught(name: string): boolean {
    const { scripts } = this;
    if (scripts.length === 0 || (scripts.includes("Latin") && /^[ -~]*$/.test(name))) return false;
    this.untaught ??= letterOutside(scripts);
    return this.untaught.test(name);
  }
}
