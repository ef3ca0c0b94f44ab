/**
 * The relative difference of two numbers, bit for bit as the Python package computes it.
 *
 * With `scale = max(|a|, |b|, 1e-12)`, two floats give `|a/scale - b/scale|` in doubles. If either
 * is an integer, the exact rational `|a - b| / scale` is rounded once.
 */
import { isInteger, type JsonNumber, toDouble } from "../json/value.ts";

const FLOOR = 1e-12;

/** Every double is a whole multiple of 2^-1074. */
const UNIT = 1074n;

/** `value` as a count of 2^-1074. */
function inUnits(value: JsonNumber): bigint {
  if (isInteger(value)) return BigInt(value) << UNIT;
  const view = new DataView(new ArrayBuffer(8)), double = toDouble(value);
  view.setFloat64(0, Math.abs(double));
  const bits = view.getBigUint64(0), exponent = bits >> 52n;
  const size = exponent === 0n ? bits : (BigInt.asUintN(52, bits) | 1n << 52n) << (exponent - 1n);
  return double < 0 ? -size : size;
}

function abs(value: bigint): bigint {
  return value < 0n ? -value : value;
}

/** The double nearest to `top / bottom`, ties to even. */
function nearest(top: bigint, bottom: bigint): number {
  const scaled = top << UNIT;
  // The quotient is `mantissa * 2^dropped` units, with a mantissa of at most 53 bits.
  const dropped = BigInt(Math.max(0, (scaled / bottom).toString(2).length - 53));
  const divisor = bottom << dropped, twiceRest = 2n * (scaled % divisor);
  let mantissa = scaled / divisor;
  if (twiceRest > divisor || (twiceRest === divisor && (mantissa & 1n) === 1n)) mantissa++;
  const view = new DataView(new ArrayBuffer(8));
  view.setBigUint64(0, (dropped << 52n) + mantissa);
  return view.getFloat64(0);
}

/** What a delta is a share of. */
export function scaleOf(a: JsonNumber, b: JsonNumber): number {
  return Math.max(Math.abs(toDouble(a)), Math.abs(toDouble(b)), FLOOR);
}

/** A delta of `size`, negative if `b` is the smaller. */
export function signed(size: number, a: JsonNumber, b: JsonNumber): number {
  const exact = (value: JsonNumber): number | bigint =>
    typeof value === "bigint" ? value : toDouble(value);
  return exact(b) < exact(a) ? 0 - size : size;
}

export function relativeDelta(a: JsonNumber, b: JsonNumber): number {
  const x = toDouble(a), y = toDouble(b);
  const scale = scaleOf(a, b);
  if (!isInteger(a) && !isInteger(b)) return Math.abs(x / scale - y / scale);
  // Where the subtraction is exact, the division is the only rounding.
  if (Number.isInteger(x) && Number.isInteger(y) && scale < 2 ** 52) return Math.abs(x - y) / scale;
  const left = inUnits(a), right = inUnits(b);
  const sizes = [abs(left), abs(right), inUnits(FLOOR)];
  return nearest(abs(left - right), sizes.reduce((most, size) => size > most ? size : most));
}
