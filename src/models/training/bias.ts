/**
 * The index of the best of some ascending biases against O, given the F1 of each on held-out posts. F1 jitters from
 * one bias to the next, so each is judged together with its neighbours, less its `penalty`.
 */
export function bestBiasIndex(
  biases: readonly number[],
  f1: readonly number[],
  penalty: (bias: number) => number,
): number {
  const merit = biases.map((bias, at) => {
    const near = f1.slice(Math.max(at - 2, 0), at + 3);
    return near.reduce((sum, score) => sum + score, 0) / near.length - penalty(bias);
  });
  return merit.indexOf(Math.max(...merit));
}
