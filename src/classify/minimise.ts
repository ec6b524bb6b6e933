const MEMORY = 20;
const MOST_ITERATIONS = 500;
/** Stops when no partial derivative is larger, as scikit-learn does. */
const TOLERANCE = 1e-4;

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

function addScaled(target: Float64Array, scale: number, other: Float64Array): Float64Array {
  for (let at = 0; at < target.length; at++) target[at] += scale * other[at];
  return target;
}

/** Minimises a small, smooth, convex function from zero by L-BFGS. `objective` fills in the gradient. */
export function minimise(
  size: number,
  objective: (point: Float64Array, gradient: Float64Array) => number,
): Float64Array {
  let point: Float64Array = new Float64Array(size);
  let gradient = new Float64Array(size);
  let loss = objective(point, gradient);
  const history: { step: Float64Array; change: Float64Array; curvature: number }[] = [];
  for (
    let iteration = 0;
    iteration < MOST_ITERATIONS && gradient.some((value) => Math.abs(value) > TOLERANCE);
    iteration++
  ) {
    let direction: Float64Array = gradient.map((value) => -value);
    const shares = history.map(({ step, change, curvature }) => {
      const share = dot(step, direction) / curvature;
      addScaled(direction, -share, change);
      return share;
    });
    const scale = history[0] ? history[0].curvature / dot(history[0].change, history[0].change) : 1;
    direction = direction.map((value) => value * scale);
    for (let at = history.length - 1; at >= 0; at--) {
      const { step, change, curvature } = history[at];
      addScaled(direction, shares[at] - dot(change, direction) / curvature, step);
    }
    const slope = dot(direction, gradient);
    const nextGradient = new Float64Array(size);
    let next = point;
    let nextLoss = Number.POSITIVE_INFINITY;
    for (let length = 2; !(nextLoss <= loss + 1e-4 * length * slope); ) {
      length /= 2;
      if (length < 1e-4) return point;
      next = addScaled(point.slice(), length, direction);
      nextLoss = objective(next, nextGradient);
    }
    const step = addScaled(next.slice(), -1, point);
    const change = addScaled(nextGradient.slice(), -1, gradient);
    const curvature = dot(step, change);
    if (curvature > 0 && history.unshift({ step, change, curvature }) > MEMORY) history.pop();
    [point, gradient, loss] = [next, nextGradient, nextLoss];
  }
  return point;
}
