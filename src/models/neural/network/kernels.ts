type Call = (...values: number[]) => void;

/** From kernels/matrix.ts, layers.ts and vector.ts, which name and explain the arguments. */
export interface NetworkKernels {
  packPanels: Call;
  transposeMatrix: Call;
  sumRows: Call;
  clearGaps: Call;
  addBySlot: Call;
  dropOut: Call;
  addRectified: Call;
  rectifiedGradient: Call;
  standardiseRows: Call;
  adamStep: Call;
  addTerms: Call;
  learnTerms: Call;
  combine: Call;
  dot(a: number, b: number, length: number): number;
}
