/** Statistics that go by order, so that a spike counts as one value however far off it is. */

export function median(values: readonly number[]): number {
  const sorted = Float64Array.from(values).sort(), { length } = sorted;
  return sorted[(length - 1) >> 1]! / 2 + sorted[length >> 1]! / 2;
}

/** Mann and Whitney's test: by how many standard deviations `b` ranks above `a`. */
export function rankScore(a: readonly number[], b: readonly number[]): number {
  const sorted = Float64Array.from(a).sort(), pairs = a.length * b.length;
  let below = 0, upTo = 0, wins = 0;
  for (const value of Float64Array.from(b).sort()) {
    while (sorted[below]! < value) below++;
    while (sorted[upTo]! <= value) upTo++;
    wins += (below + upTo) / 2;
  }
  return (wins - pairs / 2) / Math.sqrt(pairs * (a.length + b.length + 1) / 12);
}

/** How often neighbours share a sign, from 0 for no more than by chance to 1 for always. */
export function persistence(residuals: readonly number[]): number {
  let sum = 0;
  for (let at = 1; at < residuals.length; at++) {
    sum += Math.sign(residuals[at]!) * Math.sign(residuals[at - 1]!);
  }
  return Math.max(0, sum / residuals.length);
}
