// Small vector sums, for single words and mentions.

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** Adds `scale × other` to `target`, in place. */
export function addScaled<Vector extends Float32Array | Float64Array>(
  target: Vector,
  other: ArrayLike<number>,
  scale = 1,
): Vector {
  for (let at = 0; at < target.length; at++) target[at] += scale * other[at];
  return target;
}

/** Scales to length 1, in place. A zero vector stays zero, so its cosine with anything is 0. */
export function normalise<Vector extends Float32Array | Float64Array>(vector: Vector): Vector {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  for (let at = 0; at < vector.length; at++) vector[at] /= length;
  return vector;
}
