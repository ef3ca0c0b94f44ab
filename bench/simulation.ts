/** A seeded simulation of the noise test's error rates under skewed noise. */
import { NoiseTest, summarise } from "../core/stats/noise.ts";
import type { IntactVerdict } from "../core/verdict/verdict.ts";
import { heading, row } from "./measure.ts";

const TOLERANCE = 0.05;
const SAMPLE_COUNTS: [number, number][] = [[5, 5], [10, 10], [30, 30], [30, 10], [30, 5], [5, 30]];

/** Uniform numbers strictly between 0 and 1, from Marsaglia's 32-bit xorshift. */
export function uniform(seed: number): () => number {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

type Noise = (random: () => number) => number;

function normal(random: () => number): number {
  return Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
}

/** Each has mean 1. */
export const NOISES: Record<string, Noise> = {
  "log-normal, 10%": (random) => Math.exp(0.1 * normal(random) - 0.005),
  "exponential tail, 3%": (random) => 0.97 - 0.03 * Math.log(random()),
  "1%, and 1 run in 20 is 30% slower": (random) =>
    0.985 + 0.01 * normal(random) + (random() < 0.05 ? 0.3 : 0),
};

/** Shares of `runs` simulated comparisons. */
export interface Rates {
  /** One metric whose true gap is 5.05%, called CONSISTENT at 5%. */
  falseConsistent: number;
  /** Any of 100 equal metrics called DIVERGENT, at 5% and at no tolerance. */
  falseDivergent: number;
  falseDivergentAtZero: number;
  /** One equal metric called CONSISTENT. */
  power: number;
}

export function simulate(noise: Noise, counts: [number, number], runs: number): Rates {
  const random = uniform(1);
  const one = new NoiseTest(1);
  const hundred = new NoiseTest(100);
  const sample = (length: number, factor: number) =>
    summarise(Array.from({ length }, () => noise(random) * factor));
  const trial = (test: NoiseTest, ratio: number, tolerance: number): IntactVerdict => {
    const a = sample(counts[0], 1);
    const b = sample(counts[1], ratio);
    const scale = Math.max(a.mean, b.mean);
    return test.judge(a.spread!, b.spread!, scale, (b.mean - a.mean) / scale, tolerance)[0];
  };
  const share = (times: number, happens: () => boolean): number =>
    Array.from({ length: times }, happens).filter(Boolean).length / times;
  const consistent = (ratio: number) => trial(one, ratio, TOLERANCE) === "CONSISTENT";
  const anyDivergent = (tolerance: number) =>
    Array.from({ length: 100 }, () => trial(hundred, 1, tolerance)).includes("DIVERGENT");
  return {
    falseConsistent: share(runs, () => consistent(1 / (1 - 1.01 * TOLERANCE))),
    falseDivergent: share(runs / 10, () => anyDivergent(TOLERANCE)),
    falseDivergentAtZero: share(runs / 10, () => anyDivergent(0)),
    power: share(runs, () => consistent(1)),
  };
}

export function errorRates(): void {
  heading(
    "Noise",
    "Samples",
    "False CONSISTENT",
    "Any false DIVERGENT",
    "The same at tolerance 0",
    "Equal, and shown so",
  );
  for (const [name, noise] of Object.entries(NOISES)) {
    for (const counts of SAMPLE_COUNTS) {
      const rates = Object.values(simulate(noise, counts, 10_000));
      row(name, counts.join(" and "), ...rates.map((rate) => `${(100 * rate).toFixed(1)}%`));
    }
  }
}
