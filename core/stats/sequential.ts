/**
 * The test for paired rounds, which stays valid however often it is asked.
 *
 * Each round's delta lies below the true median as a fair coin falls. So a value with too few rounds
 * below it is ruled out, and likewise above. "Too few" is a boundary that a coin crosses within `n`
 * throws with probability at most `α × n / (n + 50)`, and so ever with at most α. It is computed
 * exactly, with `+ × ÷` alone, so the intervals can be hashed.
 */
import type { IntactVerdict } from "../verdict/verdict.ts";
import type { Interval } from "./noise.ts";

const ALPHA = 0.05;
/** The round by which half of α may be spent. */
const HALFWAY = 50;

/** What the rounds' deltas come to. The intervals are absent while there are too few rounds. */
export interface Paired {
  rounds: number;
  median: number;
  plain?: Interval;
  /** After Bonferroni's correction. */
  widened?: Interval;
}

/** For a count of rounds, the most that may lie past a bound that holds at `alpha`. -1 if none. */
function boundary(alpha: number): (rounds: number) => number {
  // The chance of each count of heads, among the coins that have not crossed yet.
  const chances = [1], allowed = [-1];
  let spent = 0, lowest = 0;
  return (rounds) => {
    for (let n = allowed.length; n <= rounds; n++) {
      chances.push(0);
      for (let heads = n; heads > lowest; heads--) {
        chances[heads] = (chances[heads]! + chances[heads - 1]!) / 2;
      }
      chances[lowest]! /= 2;
      while (spent + chances[lowest]! <= alpha * n / (n + HALFWAY)) spent += chances[lowest++]!;
      allowed.push(lowest - 1);
    }
    return allowed[rounds]!;
  };
}

function insert(sorted: number[], value: number): void {
  let low = 0, high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! < value) low = middle + 1;
    else high = middle;
  }
  sorted.splice(low, 0, value);
}

/** Tests that together claim a change in one direction wrongly with probability {@link ALPHA}. */
export class SequentialTest {
  readonly #boundaries: ((rounds: number) => number)[];

  constructor(tests: number) {
    this.#boundaries = [boundary(ALPHA / 2), boundary(ALPHA / Math.max(2, tests))];
  }

  /** The fewest rounds in which a difference, however large, can be shown. */
  get fewestRounds(): number {
    let rounds = 1;
    while (this.#boundaries[1]!(rounds) < 0) rounds++;
    return rounds;
  }

  /** `deltas` come in the order of their rounds. */
  summarise(deltas: readonly number[]): Paired {
    const sorted: number[] = [], rounds = deltas.length;
    const bounds = this.#boundaries.map((): Interval => [-Infinity, Infinity]);
    // Every round's interval holds at once, so what one ruled out stays ruled out.
    for (const delta of deltas) {
      insert(sorted, delta);
      bounds.forEach((bound, index) => {
        const past = this.#boundaries[index]!(sorted.length);
        if (past < 0) return;
        bound[0] = Math.max(bound[0], sorted[past]!);
        bound[1] = Math.min(bound[1], sorted.at(-1 - past)!);
      });
    }
    const median = (sorted[(rounds - 1) >> 1]! + sorted[rounds >> 1]!) / 2;
    return this.settle({ rounds, median, plain: bounds[0], widened: bounds[1] });
  }

  /** Makes each interval hold the one before it and the median, which later rounds may have moved. */
  settle({ rounds, median, ...given }: Paired): Paired {
    if (rounds < this.fewestRounds) return { rounds, median };
    const around = (inner: Interval, [low, high] = inner): Interval => [
      Math.min(low, inner[0]),
      Math.max(high, inner[1]),
    ];
    const plain = around([median, median], given.plain);
    return { rounds, median, plain, widened: around(plain, given.widened) };
  }
}

/** The verdict, and the interval that decided it. */
export function judgeIntervals(
  plain: Interval,
  widened: Interval,
  tolerance: number,
): [IntactVerdict, Interval] {
  const outside = ([low, high]: Interval): boolean => low > tolerance || high < -tolerance;
  if (plain[0] >= -tolerance && plain[1] <= tolerance) return ["CONSISTENT", plain];
  if (!outside(plain)) return ["INCOMPARABLE", plain];
  return [outside(widened) ? "DIVERGENT" : "INCOMPARABLE", widened];
}
