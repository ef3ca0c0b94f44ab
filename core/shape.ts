/** Checks on the shape of a parsed document. A refusal names the path of the field. */
import {
  isNumber,
  isObject,
  type Json,
  type JsonNumber,
  type JsonObject,
  toDouble,
  without,
} from "./json/value.ts";
import { brief, digest, same } from "./json/writer.ts";
import { Refusal } from "./refusal.ts";

type Field = Json | undefined;

/** The characters that Python's `str.strip` removes, as the body of a character class. */
export const PYTHON_SPACE =
  "\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000";
const NOT_BLANK = new RegExp(`[^${PYTHON_SPACE}]`);

/** Refuses the field at `path` for not being `wanted`. */
export function mustBe(wanted: string, value: Field, path: string): never {
  throw new Refusal(`${path} must be ${wanted}, but is ${brief(value)}`);
}

export function asObject(value: Field, path: string): JsonObject {
  return isObject(value) ? value : mustBe("an object", value, path);
}

export function asArray(value: Field, path: string): Json[] {
  return Array.isArray(value) ? value : mustBe("an array", value, path);
}

/** A string with something other than white space in it. */
export function asText(value: Field, path: string): string {
  if (typeof value === "string" && NOT_BLANK.test(value)) return value;
  return mustBe("a non-blank string", value, path);
}

/** A number within the range of a double. */
export function asNumber(value: Field, path: string): JsonNumber {
  if (isNumber(value) && Number.isFinite(toDouble(value))) return value;
  return mustBe("a number within the range of a double", value, path);
}

/** Lowercase hex: 64 digits for a SHA-256 digest, 40 for a git commit. */
export function asHex(value: Field, path: string, digits = 64): string {
  if (typeof value === "string" && value.length === digits && /^[0-9a-f]+$/.test(value)) {
    return value;
  }
  return mustBe(`${digits} lowercase hex digits`, value, path);
}

/** Refuses unless the field at `path` equals `expected`, which `source` describes. */
export function mustEqual(value: Field, path: string, expected: Field, source?: string): void {
  if (same(value, expected)) return;
  if (source === undefined) mustBe(brief(expected), value, path);
  const [first] = differences(value, expected, path);
  const { field, a, b } = first ?? { field: path, a: value, b: expected };
  throw new Refusal(`${field} is ${brief(a)}, but ${source} gives ${brief(b)}`);
}

/** One place where two values differ. */
export interface JsonDifference {
  field: string;
  a: Field;
  b: Field;
}

/** Every leaf at which `a` and `b` differ canonically. */
export function* differences(a: Field, b: Field, path = ""): Generator<JsonDifference> {
  if (isObject(a) && isObject(b)) {
    for (const key of new Set([...Object.keys(a), ...Object.keys(b)])) {
      const member = (object: JsonObject): Field =>
        Object.hasOwn(object, key) ? object[key] : undefined;
      yield* differences(member(a), member(b), path === "" ? key : `${path}.${key}`);
    }
  } else if (Array.isArray(a) && Array.isArray(b) && a.length === b.length) {
    for (const [index, item] of a.entries()) {
      yield* differences(item, b[index], `${path}[${index}]`);
    }
  } else if (a !== b && !same(a, b)) {
    yield { field: path, a, b };
  }
}

/** The hash that `document` keeps under `member`, which must be the digest of all the rest. */
export function checkOwnHash(document: JsonObject, member: string): string {
  const hash = digest(without(document, member));
  if (document[member] === hash) return hash;
  throw new Refusal(
    `it was changed after it was written: ${member} is ${
      brief(document[member])
    }, but hashing the rest gives ${brief(hash)}`,
    "Get the original file. A tool that respells numbers, such as 1.0 as 1, changes it too.",
  );
}
