/** Learns which sizes of argument make calls too slow, so that a budget is not spent on waiting. */
import { isNumber, isObject, toDouble } from "../../../core/json/value.ts";
import type { Case } from "../../../core/replay/steps.ts";
import { partsOf, type Value } from "../../../core/replay/value.ts";
import { atomsOf } from "../cases/parts.ts";

/** Roughly the characters that `value` takes in a recording. */
export function bulkOf(value: Value): number {
  if (typeof value === "string") return value.length + 2;
  if (typeof value === "bigint") return value.toString(16).length;
  if (isObject(value) && typeof value.v === "string") return value.v.length;
  return partsOf(value).reduce((sum: number, part) => sum + bulkOf(part), 4);
}

type Measure = [scale: string, bits: number];

/** For each argument: its length, and how far its numbers go above and below zero. */
function measuresOf(steps: Case): Measure[] {
  return steps.flatMap(({ args }) => args).flatMap((value, at) => {
    const numbers = atomsOf(value).filter(isNumber).map(toDouble);
    const length = typeof value === "string" ? value.length : partsOf(value).length;
    const sizes = {
      above: numbers.reduce((most, number) => Math.max(most, number), 0),
      below: numbers.reduce((most, number) => Math.max(most, -number), 0),
      zero: +(numbers.includes(0) || (length === 0 && numbers.length === 0)),
      length,
    };
    return Object.entries(sizes).filter(([, size]) => size > 0)
      .map((
        [scale, size],
      ): Measure => [`${at} ${scale}`, Math.min(64, Math.ceil(Math.log2(size + 1)))]);
  });
}

/** A size is to blame if this share of the cases of at least that size were costly, and more than one. */
const BLAME = 0.3;

export class Costs {
  /** For each scale and number of bits, how many cases ran and how many were costly. */
  readonly #tallies = new Map<string, { ran: number; costly: number }[]>();
  readonly #ceilings = new Map<string, number>();

  note(call: Case, costly: boolean): void {
    const suspects = measuresOf(call).map(([scale, bits]) => {
      if (!this.#tallies.has(scale)) this.#tallies.set(scale, []);
      const tallies = this.#tallies.get(scale)!, tally = tallies[bits] ??= { ran: 0, costly: 0 };
      tally.ran++;
      tally.costly += +costly;
      const sum = (key: "ran" | "costly"): number =>
        tallies.slice(bits).reduce((total, each) => total + each[key], 0);
      return { scale, bits, share: costly && sum("costly") > 1 ? sum("costly") / sum("ran") : 0 };
    });
    const [worst] = suspects.sort((a, b) => b.share - a.share);
    if (worst === undefined || worst.share < BLAME) return;
    this.#ceilings.set(worst.scale, Math.min(worst.bits, this.#ceilings.get(worst.scale) ?? 64));
  }

  affords(call: Case): boolean {
    return this.#ceilings.size === 0 ||
      measuresOf(call).every(([scale, bits]) => bits < (this.#ceilings.get(scale) ?? Infinity));
  }
}
