/** What the score tools' adapters have in common. */
import type { Edition } from "../../../core/edition.ts";
import { sortByCodePoint } from "../../../core/json/string.ts";
import { isNumber, type Json, toDouble } from "../../../core/json/value.ts";
import { sha256 } from "../../../core/sha256.ts";

/** A number, or NaN for `null`, `"N/A"` and whatever else stands in for one. */
export function numberOf(value: Json | undefined): number {
  return isNumber(value) ? toDouble(value) : NaN;
}

/** The same for a score, which Python writes as a string if it was a NumPy `float32`. */
export function scoreOf(value: Json | undefined, edition: Edition): number {
  const quoted = typeof value === "string" && /^-?\d+(\.\d+)?(e[-+]?\d+)?$/.test(value);
  return quoted && edition >= 2 ? Number(value) : numberOf(value);
}

/** A string or a number as a field's value, with `1.0` spelled `1`. */
export function textOf(value: Json | undefined): string | undefined {
  if (isNumber(value)) return String(toDouble(value));
  return typeof value === "string" && value !== "" && value !== "N/A" ? value : undefined;
}

/** Stands for a text that is too long or too private to be a field's value. */
export function digestOf(text: string): string {
  return `digest ${sha256(text).slice(0, 16)}`;
}

/** A set of names as a field's value: spelled out if short, or else counted and hashed. */
export function setOf(names: readonly string[]): string {
  return setOfSorted(sortByCodePoint([...names]));
}

export function setOfSorted(names: readonly string[]): string {
  const list = names.join(" ");
  return list.length <= 60 ? list : `${names.length} with ${digestOf(list)}`;
}
