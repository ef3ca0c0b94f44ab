/** Reading the values of a timing tool's JSON. A refusal names the path of the field. */
import { dig, isNumber, type Json, type JsonObject, toDouble } from "../../../core/json/value.ts";
import { Refusal } from "../../../core/refusal.ts";
import { asArray, asObject, mustBe } from "../../../core/shape.ts";
import type { ToolFile } from "../tool.ts";

type Field = Json | undefined;

/** Any number. `RunBuilder` reports one that is not finite as a failure. */
export function number(value: Field, path: string): number {
  return isNumber(value) ? toDouble(value) : mustBe("a number", value, path);
}

/** A time, a rate or a size. */
export function amount(value: Field, path: string): number {
  const found = number(value, path);
  return found < 0 && found > -Infinity ? mustBe("zero or more", value, path) : found;
}

export function amounts(value: Field, path: string): number[] {
  return asArray(value, path).map((item, index) =>
    typeof item === "number" && item >= 0 ? item : amount(item, `${path}[${index}]`)
  );
}

export function count(value: Field, path: string): number {
  const found = number(value, path);
  return Number.isSafeInteger(found) && found >= 0 ? found : mustBe("a count", value, path);
}

/** A mean with its spread. A spread that is there but unusable makes the mean unusable too. */
export function meanWithSpread(
  value: number,
  stddev: number | undefined,
  n: number | undefined,
): { value: number; stddev?: number; n?: number } {
  if (stddev === undefined || n === undefined || n < 2) return { value };
  return Number.isFinite(stddev) ? { value, stddev, n } : { value: stddev };
}

/** A string, number or boolean as text. */
export function scalar(value: Field): string | undefined {
  if (isNumber(value)) return String(toDouble(value));
  return typeof value === "string" || typeof value === "boolean" ? String(value) : undefined;
}

export function isAbsent(value: Field): value is null | undefined {
  return value === undefined || value === null;
}

/** Each object of an array, with its path. */
export function* objects(value: Field, path: string): Generator<[JsonObject, string]> {
  for (const [index, item] of asArray(value, path).entries()) {
    const place = `${path}[${index}]`;
    yield [asObject(item, place), place];
  }
}

/** The value of a file that holds just one. */
export function onlyDocument({ values }: ToolFile): JsonObject {
  if (values.length > 1) {
    throw new Refusal(
      `the file holds ${values.length} JSON documents, but this tool writes one`,
      "Save each run as its own file.",
    );
  }
  return asObject(values[0], "the file");
}

/** Whether the first of {@link rows} has all of `keys`, for detection. */
export function firstRowHas({ values: [first] }: ToolFile, ...keys: string[]): boolean {
  const row = Array.isArray(first) ? first[0] : first;
  return keys.every((key) => dig(row, key) !== undefined);
}

/** The objects of an array, of JSON Lines, or of several arrays in a row, with their paths. */
export function rows({ values }: ToolFile): [JsonObject, string][] {
  return [...objects(values.flat() as Json[], "")];
}
