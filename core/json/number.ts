/**
 * The number rules: which tokens are numbers, what they mean, and how Python spells them.
 *
 * A token with `.`, `e` or `E` is a float and any other an integer. A float has the shortest
 * digits that round-trip, keeps `.0`, and takes a signed exponent of two digits or more below
 * 1e-4 and from 1e16.
 */
import { float, isInteger, type JsonNumber, toDouble } from "./value.ts";

const MINUS = 0x2d, DOT = 0x2e, ZERO = 0x30;

/** The canonical spelling of a finite number. */
export function spellNumber(value: JsonNumber): string {
  if (isInteger(value)) return `${value}`;
  const double = toDouble(value);
  const size = Math.abs(double);
  if (size === 0) return Object.is(double, -0) ? "-0.0" : "0.0";
  if (size >= 1e-4 && size < 1e16) return Number.isInteger(double) ? `${double}.0` : `${double}`;
  const text = double.toExponential();
  const oneDigit = text.charCodeAt(text.length - 2) < ZERO;
  return oneDigit ? `${text.slice(0, -1)}0${text.slice(-1)}` : text;
}

/** The value of a well-formed token, or `undefined` if it overflows a double. */
export function numberFromToken(token: string): JsonNumber | undefined {
  const double = Number(token);
  if (/[.eE]/.test(token)) return Number.isFinite(double) ? float(double) : undefined;
  return Number.isSafeInteger(double) ? double + 0 : BigInt(token);
}

function skipDigits(bytes: Uint8Array, at: number): number {
  while (((bytes[at]! | 0) - ZERO) >>> 0 < 10) at++;
  return at;
}

/** Where the integer part of the token at `start` ends, or -1 if there is none. */
export function integerEnd(bytes: Uint8Array, start: number): number {
  const first = bytes[start] === MINUS ? start + 1 : start;
  if (bytes[first] === ZERO) return first + 1;
  const end = skipDigits(bytes, first);
  return end === first ? -1 : end;
}

/** Where a fraction that may start at `at` ends, or -1 if its digits are missing. */
export function fractionEnd(bytes: Uint8Array, at: number): number {
  if (bytes[at] !== DOT) return at;
  const end = skipDigits(bytes, at + 1);
  return end === at + 1 ? -1 : end;
}

/** Where an exponent that may start at `at` ends, or -1 if its digits are missing. */
export function exponentEnd(bytes: Uint8Array, at: number): number {
  if ((bytes[at]! | 0x20) !== 0x65) return at;
  const first = bytes[at + 1] === 0x2b || bytes[at + 1] === MINUS ? at + 2 : at + 1;
  const end = skipDigits(bytes, first);
  return end === first ? -1 : end;
}
