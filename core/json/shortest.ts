/**
 * A shortcut around parsing and respelling floats, which would dominate verification.
 *
 * It defines no rule. It either proves that a token such as `0.6643898053153046` is what
 * `spellNumber` would print, or declines, and the caller then asks `spellNumber`.
 */

const ZERO = 0x30;
const POWERS = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const BITS = new DataView(new ArrayBuffer(8));

/** Far above the rounding error of the sums below, in units of the token's last digit. */
const MARGIN = 1e-6;

/** `a * b - product` exactly, where `product` is the rounded product (Dekker). */
function productError(a: number, b: number, product: number): number {
  const splitA = 134217729 * a, highA = splitA - (splitA - a), lowA = a - highA;
  const splitB = 134217729 * b, highB = splitB - (splitB - b), lowB = b - highB;
  return highA * highB - product + highA * lowB + lowA * highB + lowA * lowB;
}

/** Whether the digits have no padding zero and are too large to need an exponent. */
function isTrim(bytes: Uint8Array, start: number, dot: number, end: number): boolean {
  if (bytes[end - 1] === ZERO) return end === dot + 2;
  return bytes[start] !== ZERO || end - dot < 6 || bytes[dot + 1] !== ZERO ||
    bytes[dot + 2] !== ZERO || bytes[dot + 3] !== ZERO || bytes[dot + 4] !== ZERO;
}

/** Whether the unsigned `digits.digits` token is proven canonical. */
export function isShortest(bytes: Uint8Array, start: number, dot: number, end: number): boolean {
  // Decimals of up to 15 digits all map to different doubles, so none has a shorter spelling.
  if (end - start <= 16) return isTrim(bytes, start, dot, end);
  return shortestValue(bytes, start, dot, end) >= 0;
}

/** The value of the unsigned `digits.digits` token if it is proven canonical, or else -1. */
export function shortestValue(bytes: Uint8Array, start: number, dot: number, end: number): number {
  if (end - start > 22 || !isTrim(bytes, start, dot, end)) return -1;
  // The digits, read as one integer, are head * 100 + tail: too many for one double.
  const tens = dot === end - 2 ? end - 3 : end - 2;
  let upper = 0, lower = 0, lowerDigits = 0;
  for (let at = start; at < tens; at++) {
    if (at === dot) continue;
    // Two halves of at most nine digits each stay in integer registers.
    if (upper < 1e8) upper = (upper * 10 + bytes[at]! - ZERO) | 0;
    else if (++lowerDigits <= 6) lower = (lower * 10 + bytes[at]! - ZERO) | 0;
    else return -1;
  }
  const head = upper * POWERS[lowerDigits]! + lower;
  const last = bytes[end - 1]! - ZERO;
  const tail = (bytes[tens]! - ZERO) * 10 + last;
  const scale = POWERS[end - dot - 1]!;
  const guess = (head * 100 + tail) / scale;
  if (head < 1e13) return guess;
  if (last === 0) return -1;

  // From here on, distances are in units of the last digit.
  const digits = head * 100, scaled = guess * scale;
  const guessOff = digits - scaled +
    (productError(head, 100, digits) - productError(guess, scale, scaled) + tail);
  const value = guess + guessOff / scale;
  const off = guessOff - (value - guess) * scale;

  BITS.setFloat64(0, value);
  const high = BITS.getInt32(0);
  // Around a power of two the doubles are unevenly spaced.
  if ((high & 0xfffff) === 0 && BITS.getInt32(4) === 0) return -1;
  BITS.setInt32(0, (high & 0x7ff00000) - (53 << 20));
  BITS.setInt32(4, 0);
  const halfGap = BITS.getFloat64(0) * scale;

  const roundTrips = Math.abs(off) < halfGap - MARGIN;
  const isNearest = Math.abs(off) < 0.5 - MARGIN;
  const noneShorter = last - off > halfGap + MARGIN && 10 - last + off > halfGap + MARGIN;
  return roundTrips && isNearest && noneShorter ? value : -1;
}
