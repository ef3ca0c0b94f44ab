/**
 * Finds the steps and the drift in one series of values. It works on logarithms, which differ between
 * engines in their last bit, so nothing that it finds is hashed.
 */
import { median, persistence, rankScore } from "../stats/ranks.ts";
import { noiseOf, propose } from "./propose.ts";

/** The fewest runs that make a level. */
export const LEAST_RUNS = 3;
const LEAST_STEP = 0.02, LEAST_DRIFT = 0.05;
/** What a rank test must score, and how many times the noise a gap must be to need no such test. */
const LEAST_SCORE = 3, LEAST_GAP = 3;
/** Every split that is at most e to this power less likely than the best is in a step's range. */
const RANGE_MARGIN = 3;
/** A step is judged by at most this many runs on each side. */
const NEAR = 100;

/** Each member is an index into the series. `at` is the first at the new level. */
export interface FoundStep {
  at: number;
  /** The first and the last index that `at` may really be. */
  earliest: number;
  latest: number;
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function residualsOf(values: number[]): number[] {
  const level = median(values);
  return values.map((value) => value - level);
}

/** What is left of `values` after a straight line through the medians of their outer thirds. */
function offLine(values: number[]): number[] {
  const third = Math.ceil(values.length / 3);
  const rise = median(values.slice(-third)) - median(values.slice(0, third));
  return residualsOf(values.map((value, at) => value - rise * at / (values.length - third)));
}

/** By how much noise that lingers from run to run makes a difference look surer than it is. */
function inflation(residuals: number[]): number {
  const lingering = Math.min(0.5, persistence(residuals));
  return Math.sqrt((1 + lingering) / (1 - lingering));
}

/** The usual distance of `values` from their median. */
function scatterOf(values: number[]): number {
  return median(residualsOf(values).map(Math.abs));
}

/** The room between the top tenth of `low` and the bottom tenth of `high`. */
function gapBetween(low: number[], high: number[]): number {
  const quantile = (values: number[], share: number): number =>
    Float64Array.from(values).sort()[Math.round(share * (values.length - 1))]!;
  return quantile(high, 0.1) - quantile(low, 0.9);
}

/** How sure a step from `before` to `after` is. One of less than 1 is dropped. */
function strength(before: number[], after: number[], noise: number): number {
  if (Math.min(before.length, after.length) < LEAST_RUNS) return 0;
  const rise = median(after) - median(before);
  if (Math.abs(rise) < LEAST_STEP) return Math.abs(rise) / LEAST_STEP / 2;
  const residuals = [before, after].flatMap(residualsOf);
  const misfit = (rest: number[]): number =>
    sum(rest.map((it) => Math.log1p(Math.abs(it) / noise)));
  // What a slope fits better is drift.
  if (misfit(offLine([...before, ...after])) < misfit(residuals)) return 0.5;
  const gap = rise > 0 ? gapBetween(before, after) : gapBetween(after, before);
  const scatter = Math.max(noise, scatterOf(before), scatterOf(after));
  // A few runs cannot pass a rank test however far off they are, so a clear gap will do too.
  return Math.max(Math.abs(rankScore(before, after)) / LEAST_SCORE, gap / scatter / LEAST_GAP) /
    inflation(residuals);
}

/** How unlikely a value is to belong with `values`, under the same noise as in `propose.ts`. */
function surpriseAmong(values: number[], noise: number): (value: number) => number {
  const level = median(values), scale = Math.max(noise / 2, 1.3 * scatterOf(values));
  return (value) => Math.log(scale) + 2 * Math.log1p(((value - level) / scale) ** 2 / 3);
}

class Levels {
  readonly #values: number[];
  readonly #noise: number;
  /** The first index of each level, and then the length. */
  readonly #edges: number[];

  constructor(values: number[]) {
    this.#values = values;
    this.#noise = noiseOf(values, LEAST_STEP / 10);
    this.#edges = [0, ...propose(values, this.#noise), values.length];
  }

  #sides(edge: number): [before: number[], after: number[]] {
    const [from, at, to] = this.#edges.slice(edge - 1, edge + 2) as [number, number, number];
    return [
      this.#values.slice(Math.max(from, at - NEAR), at),
      this.#values.slice(at, Math.min(to, at + NEAR)),
    ];
  }

  /** Drops the weakest step until all that are left are sure. */
  prune(): void {
    const edges = this.#edges;
    const strengthAt = (edge: number): number =>
      edge > 0 && edge < edges.length - 1 ? strength(...this.#sides(edge), this.#noise) : Infinity;
    const strengths = edges.map((_, edge) => strengthAt(edge));
    for (;;) {
      const weakest = strengths.reduce(
        (least, it, edge) => it < strengths[least]! ? edge : least,
        0,
      );
      if (strengths[weakest]! >= 1) return;
      edges.splice(weakest, 1);
      strengths.splice(weakest - 1, 3, strengthAt(weakest - 1), strengthAt(weakest));
    }
  }

  /** Moves each step to where it fits best. */
  settle(): FoundStep[] {
    return this.#edges.slice(1, -1).map((start, index) => {
      const sides = this.#sides(index + 1), first = start - sides[0].length;
      const [before, after] = sides.map((side) => surpriseAmong(side, this.#noise));
      let cost = 0;
      const costs = sides.flat().map((value) => cost += before!(value) - after!(value)).slice(
        0,
        -1,
      );
      const least = Math.min(...costs),
        isNear = (it: number): boolean => it <= least + RANGE_MARGIN;
      const at = this.#edges[index + 1] = first + 1 + costs.indexOf(least);
      return {
        at,
        earliest: first + 1 + costs.findIndex(isNear),
        latest: first + 1 + costs.findLastIndex(isNear),
      };
    });
  }
}

/** `values` on a scale where a difference is a share of their size. */
function relative(values: number[]): number[] {
  if (values.every((value) => value > 0)) return values.map(Math.log);
  const sizes = values.map(Math.abs).filter(Boolean), usual = median(sizes) || 1;
  return values.map((value) => Math.asinh(2 * value / usual));
}

export function findSteps(values: number[]): FoundStep[] {
  if (values.length < 2 * LEAST_RUNS) return [];
  const levels = new Levels(relative(values));
  levels.prune();
  levels.settle();
  levels.prune();
  return levels.settle();
}

/** The levels at the two ends of a stretch without a step, if it has moved all the same. */
export function findDrift(values: number[]): [before: number, after: number] | undefined {
  const scaled = relative(values), quarter = Math.floor(values.length / 4);
  if (quarter < LEAST_RUNS) return undefined;
  const first = scaled.slice(0, quarter), last = scaled.slice(-quarter);
  const isSure = Math.abs(rankScore(first, last)) > LEAST_SCORE * inflation(offLine(scaled));
  if (!isSure || Math.abs(median(last) - median(first)) < LEAST_DRIFT) return undefined;
  return [median(values.slice(0, quarter)), median(values.slice(-quarter))];
}
