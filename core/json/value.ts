/**
 * JSON values that keep Python's distinction between `1` and `1.0`.
 *
 * | Token                      | Value    |
 * | -------------------------- | -------- |
 * | integer within ±(2^53 − 1) | `number` |
 * | any other integer          | `bigint` |
 * | float equal to such a safe integer, such as `1.0` | {@link WholeFloat} |
 * | any other float            | `number` |
 */

/** A float that a bare `number` would pass off as an integer. */
export class WholeFloat {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }
}

export type JsonNumber = number | bigint | WholeFloat;
export type Json = null | boolean | string | JsonNumber | Json[] | JsonObject;

/** A member that is `undefined` is absent. */
export interface JsonObject {
  [key: string]: Json | undefined;
}

/** Inherits nothing, so `__proto__` and `constructor` are ordinary keys. */
const BARE: object = Object.create(null);

/** An empty object that is safe under any key. */
export function emptyObject<T = Json>(): Record<string, T> {
  return Object.create(BARE);
}

/** Whether `value` is a JSON object rather than an array, a number or a class instance. */
export function isObject(value: unknown): value is JsonObject {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === BARE || prototype === Object.prototype || prototype === null;
}

/** `value` as a JSON float. */
export function float(value: number): number | WholeFloat {
  return Number.isSafeInteger(value) ? new WholeFloat(value) : value;
}

export function isNumber(value: unknown): value is JsonNumber {
  return typeof value === "number" || typeof value === "bigint" || value instanceof WholeFloat;
}

/** Whether `value` is written without a fraction or exponent. */
export function isInteger(value: unknown): value is number | bigint {
  return typeof value === "bigint" || (Number.isSafeInteger(value) && !Object.is(value, -0));
}

/** The nearest double. */
export function toDouble(value: JsonNumber): number {
  if (typeof value === "number") return value;
  return typeof value === "bigint" ? Number(value) : value.value;
}

/** A shallow copy without the named members. */
export function without(object: JsonObject, ...keys: string[]): JsonObject {
  const copy: JsonObject = emptyObject();
  for (const key of Object.keys(object)) if (!keys.includes(key)) copy[key] = object[key];
  return copy;
}

/** The value at a path of keys, or `undefined` where the path leaves the objects. */
export function dig(value: Json | undefined, ...path: string[]): Json | undefined {
  for (const key of path) value = isObject(value) ? value[key] : undefined;
  return value;
}
