/**
 * Proposes where a series changes level: the most likely path through a grid of levels and noise
 * scales, where each switch has a price. The noise is Student's t with 3 degrees of freedom, whose
 * long tails let a spike pass without a switch. The time grows with the length, and no faster.
 */
import { median } from "../stats/ranks.ts";

/** Multiples of the usual difference between neighbours. */
const SCALES = [0.35, 0.7, 1.4, 2.8];
const MAX_LEVELS = 64;
/** A switch makes a path less likely by the series' length to this power. */
const PRICE = 3;

/** The medians of three neighbours, thinned until they are `spacing` apart and few enough. */
function levelsOf(values: number[], spacing: number): number[] {
  const sorted = Float64Array.from(values.slice(2), (c, at) => {
    const a = values[at]!, b = values[at + 1]!;
    return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
  }).sort();
  for (;; spacing *= 1.3) {
    const levels = [sorted[0]!];
    for (const value of sorted) if (value - levels.at(-1)! >= spacing) levels.push(value);
    if (levels.length <= MAX_LEVELS) return levels;
  }
}

/** The usual difference between neighbours, which a step hardly changes. It is at least `floor`. */
export function noiseOf(values: number[], floor: number): number {
  const gaps = values.slice(1).map((value, at) => Math.abs(value - values[at]!));
  // A coarse clock gives mostly equal neighbours.
  return Math.max(floor, median(gaps) || gaps.reduce((sum, gap) => sum + gap, 0) / gaps.length);
}

/** The first index of each level but the first, in order. */
export function propose(values: number[], noise: number): number[] {
  const levels = levelsOf(values, noise / 3), states = levels.length * SCALES.length;
  // For each state, how likely the best path to it is against the best of all, and where it came to it.
  const likelihood = new Float64Array(states).fill(1), since = new Int32Array(states);
  const bestSince = new Int32Array(values.length), price = values.length ** -PRICE;
  let best = 1;
  for (let at = 0; at < values.length; at++) {
    const rescale = 1 / best;
    let state = best = 0;
    for (const scale of SCALES) {
      const sharpness = 1 / (3 * (scale * noise) ** 2);
      for (let level = 0; level < levels.length; level++, state++) {
        let path = likelihood[state]! * rescale;
        if (path < price) [path, since[state]] = [price, at];
        const gap = values[at]! - levels[level]!, spread = 1 + gap * gap * sharpness;
        likelihood[state] = path /= scale * spread * spread;
        if (path > best) [best, bestSince[at]] = [path, since[state]!];
      }
    }
  }
  const starts: number[] = [];
  for (let start = bestSince.at(-1)!; start > 0; start = bestSince[start - 1]!) starts.push(start);
  return starts.reverse();
}
