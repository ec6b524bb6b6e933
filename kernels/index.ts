// The hot loops, in AssemblyScript. scripts/build-kernels.ts compiles these exports and generates their types.
// Kernels keep no state and allocate nothing: every buffer is an address from src/core/wasm/heap.ts.

export * from "./descent";
export { scoreBags, sumCells, sumLists } from "./design";
export { fillDirectory, indexOfHash } from "./directory";
export * from "./hashtags";
export { crfLoss, forwardBackward, spanProbability, viterbi } from "./lattice";
export * from "./layers";
export * from "./likelihood";
export * from "./lookup";
export { lstmBackward, lstmForward } from "./lstm";
export * from "./margin";
export * from "./matrix";
export * from "./panels";
export * from "./phrases";
export * from "./quantised";
export * from "./spelling";
export { optimisePairs } from "./svm";
export * from "./tokenize";
export { bestCut, bestCutOfLevels, classTotals, partitionSamples } from "./trees";
export * from "./vector";
export * from "./word-cache";
