/**
 * The equivalence test for two means, on Welch's interval for their difference.
 *
 * Agreement needs the 95% interval inside the tolerance. That takes no correction for many metrics,
 * because the whole is CONSISTENT only if every part is. One divergence decides the whole, so that
 * needs the interval outside the tolerance after Bonferroni's correction.
 */
import type { Measure } from "../measure/run.ts";
import type { IntactVerdict } from "../verdict/verdict.ts";
import { criticalValues } from "./student.ts";

const ALPHA = 0.05;

export type SampleSpread = NonNullable<Measure["spread"]>;
export type Interval = [low: number, high: number];

/** The mean of `samples`, and their spread if there are two or more. */
export function summarise(samples: readonly number[]): { mean: number; spread?: SampleSpread } {
  const n = samples.length, first = samples[0] ?? NaN;
  // Summing offsets from one sample keeps the mean of equal samples exact.
  let offsets = 0, squares = 0;
  for (const sample of samples) offsets += sample - first;
  const mean = first + offsets / n;
  for (const sample of samples) squares += (sample - mean) * (sample - mean);
  return n < 2 ? { mean } : { mean, spread: { n, stddev: Math.sqrt(squares / (n - 1)) } };
}

/**
 * Timings have a long slow tail. A few samples that miss it have both a low mean and a small spread,
 * and the two errors cancel only between sides of equal count. So a side with fewer samples and less
 * spread than the other is given part of the other's variance: the share by which its count is short.
 */
function varianceOfMean(side: SampleSpread, other: SampleSpread, scale: number): number {
  const own = (side.stddev / scale) * (side.stddev / scale),
    others = (other.stddev / scale) * (other.stddev / scale);
  return (side.n < other.n && own < others ? own + (others - own) * (1 - side.n / other.n) : own) /
    side.n;
}

/** The standard error of the difference as a share of `scale`, and its degrees of freedom. */
function errorOf(
  a: SampleSpread | undefined,
  b: SampleSpread | undefined,
  scale: number,
): [number, number] {
  if (a === undefined || b === undefined) {
    // A single value is as noisy as the other side's samples are.
    const { n, stddev } = (a ?? b)!;
    return [stddev / scale * Math.sqrt(1 + 1 / n), n - 1];
  }
  const x = varianceOfMean(a, b, scale), y = varianceOfMean(b, a, scale);
  const shareA = x / (x + y), shareB = y / (x + y);
  return [Math.sqrt(x + y), 1 / (shareA * shareA / (a.n - 1) + shareB * shareB / (b.n - 1)) || 1];
}

/** Tests that together may call an equal pair DIVERGENT with probability {@link ALPHA}. */
export class NoiseTest {
  readonly #plain = criticalValues(ALPHA);
  readonly #adjusted: (freedom: number) => number;

  constructor(tests: number) {
    this.#adjusted = criticalValues(ALPHA / Math.max(1, tests));
  }

  /** `delta` and `tolerance` are shares of `scale`, and so is the interval that decided. */
  judge(
    a: SampleSpread | undefined,
    b: SampleSpread | undefined,
    scale: number,
    delta: number,
    tolerance: number,
  ): [IntactVerdict, Interval] {
    const [unbounded, freedom] = errorOf(a, b, scale), error = Math.min(unbounded, 1e100);
    const size = Math.abs(delta), half = this.#plain(freedom) * error;
    if (size + half <= tolerance) return ["CONSISTENT", [delta - half, delta + half]];
    if (size - half <= tolerance) return ["INCOMPARABLE", [delta - half, delta + half]];
    const wide = this.#adjusted(freedom) * error;
    return [size - wide > tolerance ? "DIVERGENT" : "INCOMPARABLE", [delta - wide, delta + wide]];
  }

  /** About how many samples a side would settle it, if the means and spreads stayed as they are. */
  samplesNeeded(
    a: SampleSpread,
    b: SampleSpread,
    scale: number,
    delta: number,
    tolerance: number,
  ): number {
    const critical = Math.abs(delta) <= tolerance ? this.#plain : this.#adjusted;
    const room = Math.abs(Math.abs(delta) - tolerance) * scale;
    const ratio = (a.stddev * a.stddev + b.stddev * b.stddev) / (room * room);
    let n = Math.min(a.n, b.n) + 1;
    while (n < 1e6 && n < critical(n - 1) ** 2 * ratio) n = Math.ceil(n * 1.1);
    return n < 1e6 ? n : Infinity;
  }
}
