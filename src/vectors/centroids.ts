import { addScaled, dot, normalise } from "./arithmetic.ts";

/** The direction of the sum of each class's vectors; zero for a class that has none. */
export function centroidsOf(
  members: Iterable<[label: number, vector: Float32Array]>,
  classes: number,
  dimensions: number,
): Float32Array[] {
  const sums = Array.from({ length: classes }, () => new Float64Array(dimensions));
  for (const [label, vector] of members) addScaled(sums[label], vector);
  return sums.map((sum) => new Float32Array(normalise(sum)));
}

/** A vector's cosine with each centroid. A zero vector's are all 0. */
export function cosinesTo(centroids: readonly Float32Array[], vector: Float32Array): number[] {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return centroids.map((centroid) => dot(centroid, vector) / length);
}
