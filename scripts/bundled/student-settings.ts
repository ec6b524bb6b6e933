// The options of `distill` that the ready compact models are made with, beside their data.

const SHARED = { lower: 0.2, upper: 0.04, swap: 0.25, batch: 4096, learningRate: 0.003, dropout: 0.03, threads: 1 };

export const BUNDLED = { ...SHARED, maxSize: 31.8, width: 96, iterations: 4, nameless: 0.25 };
export const SMALL = { ...SHARED, maxSize: 4.95, width: 48, iterations: 2, nameless: 0.25 };
