import type { Network } from "./network.ts";

const MEAN_STEP = 0.1;
const SQUARE_STEP = 0.01;
const WEIGHT_DECAY = 0.02;
/** A gradient is cut down to this many times the recent average length. */
const LONGEST = 2;

export class Adam {
  private readonly means: number;
  private readonly squares: number;
  private steps = 0;
  private usualNorm = 0;

  constructor(private readonly network: Network) {
    this.means = network.pool.heap.floats(network.weights.length).address;
    this.squares = network.pool.heap.floats(network.weights.length).address;
  }

  step(rate: number): void {
    const { weights, gradients, pool } = this.network;
    const { dot, adamStep } = pool.heap.kernels;
    const norm = Math.sqrt(dot(gradients.address, gradients.address, gradients.length));
    if (norm === 0) return;
    const scale = Math.min(1, (LONGEST * (this.usualNorm || norm)) / norm);
    this.steps++;
    this.usualNorm += (scale * norm - this.usualNorm) / Math.min(this.steps, 50);
    const correction = Math.sqrt(1 - (1 - SQUARE_STEP) ** this.steps) / (1 - (1 - MEAN_STEP) ** this.steps);
    const buffers = [weights.address, gradients.address, this.means, this.squares, weights.length] as const;
    adamStep(...buffers, scale, rate * correction, rate * WEIGHT_DECAY, MEAN_STEP, SQUARE_STEP);
    this.network.pack();
  }
}
