/** Integers and floats: small ones, the sources' own, and those just beside a boundary. */
import { float, isNumber, type JsonNumber, toDouble } from "../../../core/json/value.ts";
import type { Value } from "../../../core/replay/value.ts";
import type { Supply } from "./vocabulary.ts";

/** Spelt out, because `**` may round differently from one machine to another. */
const tenTo = (power: number): number => Number(`1e${power}`);

export function integer(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

function anyFloat(value: number): Value {
  if (Number.isFinite(value)) return float(value);
  return { $: "float", v: Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf" };
}

function whole(value: JsonNumber): bigint {
  return typeof value === "bigint" ? value : BigInt(Math.trunc(toDouble(value)));
}

/** A number from the case at hand, the sources, or their boundaries, if it is within reach. */
function landmark({ random, vocabulary, reach, nearby }: Supply): number {
  const { numbers, boundaries } = vocabulary, roll = random.share();
  const found = roll < 0.25
    ? random.pick(nearby.filter(isNumber))
    : roll < 0.65
    ? random.early(numbers)
    : random.early(boundaries);
  const value = found === undefined ? Infinity : toDouble(found);
  const limit = reach < 1 ? tenTo(2 + Math.floor(reach * reach * 16)) : Number.MAX_VALUE;
  if (Math.abs(value) > limit) return random.between(0, 12);
  return random.chance(0.08) ? -value : value;
}

export function drawInteger(supply: Supply): number | bigint {
  const { random, reach } = supply, roll = random.share();
  if (roll < 0.35) return random.between(-3, 12);
  if (roll < 0.5) return random.between(-30, 130);
  if (roll < 0.6) return random.low(tenTo(random.between(2, 3 + Math.floor(3 * reach))));
  const mark = whole(landmark(supply));
  return integer(mark + BigInt(random.pick([0, 0, 0, -1, -1, 1, -2, 2])));
}

export function drawFloat(supply: Supply): Value {
  const { random, reach } = supply, roll = random.share();
  if (roll < 0.25) return anyFloat(toDouble(drawInteger(supply)));
  if (roll < 0.4) return float(random.between(-20, 40) / random.pick([2, 4]));
  if (roll < 0.6) return float(random.between(-300, 1500) / tenTo(random.between(1, 3)));
  if (roll < 0.66) return float(Number(`${random.between(1, 9999)}e${random.between(-12, 1)}`));
  if (roll < 0.67 && reach === 1) return anyFloat(random.pick([NaN, Infinity, -Infinity, -0]));
  const mark = landmark(supply), step = random.pick([-1, -1, -5, -4, 0, 1, 5]);
  const gap = step * tenTo(-random.between(1, 6)) * (random.chance(0.5) ? 1 : mark);
  return anyFloat(Number((mark + gap).toPrecision(15)));
}

export function mutateInteger(value: JsonNumber, supply: Supply): number | bigint {
  const { random } = supply, old = whole(value), roll = random.share();
  if (roll < 0.4) return drawInteger(supply);
  if (roll < 0.75) return integer(old + BigInt(random.pick([-1, 1, -1, 1, -2, 2, -3, 5, -10, 10])));
  return integer(random.pick([-old, old * 2n, old / 2n, old / 10n, old * 10n + 1n, old * 3n]));
}

export function mutateFloat(value: JsonNumber, supply: Supply): Value {
  const { random } = supply, old = toDouble(value);
  if (random.chance(0.5)) return drawFloat(supply);
  const step = random.pick([-1, 1, -0.5, 0.5, -0.1, 0.1, -0.01, 0.01]);
  const next = random.pick([old + step, old + step, -old, old * 2, old / 2, Math.round(old)]);
  return anyFloat(Number(next.toPrecision(15)));
}
