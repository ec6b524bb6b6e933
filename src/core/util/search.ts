/** By bisection, the first index below `length` that passes a test which all later ones pass too; else `length`. */
export function firstWhere(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
