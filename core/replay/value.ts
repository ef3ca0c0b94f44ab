/**
 * What a function takes and gives: JSON, in which `1`, `1.0` and `-0.0` differ, and an object with
 * the tag `$` for whatever JSON would hide. docs/reference/replay-format.md lists the tags.
 */
import { emptyObject, isObject, type Json, type JsonObject } from "../json/value.ts";
import { canonicalText } from "../json/writer.ts";
import { mustBe } from "../shape.ts";
import {
  boolean,
  listOf,
  natural,
  objectOf,
  oneOf,
  optional,
  type Read,
  string,
  tableOf,
} from "../members.ts";

export type Value = Json;

/** The way into a value, by index and by name. */
export type Path = (number | string)[];

export const LANGUAGES = ["python", "javascript", "other"] as const;
export type Language = typeof LANGUAGES[number];

export function tagOf(value: Value | undefined): string | undefined {
  return isObject(value) ? value.$ as string | undefined : undefined;
}

export function matching(pattern: RegExp, wanted: string): Read<string> {
  return (value, path) =>
    typeof value === "string" && pattern.test(value) ? value : mustBe(wanted, value, path);
}

export const readName = matching(/^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u, "a name");

const values = listOf(readValue);
const pair: Read<Value[]> = (value, path) =>
  Array.isArray(value) && value.length === 2
    ? values(value, path)
    : mustBe("a key and a value", value, path);

function tagged(members: Record<string, Read<unknown>>): Read<unknown> {
  return objectOf<Record<string, unknown>>({ $: string, class: optional(string), ...members });
}

const COLLECTION = tagged({ v: values }), SCALAR = tagged({ v: readValue });
const TAGS: Record<string, Read<unknown>> = {
  float: tagged({ v: oneOf(["nan", "inf", "-inf"]) }),
  undefined: tagged({}),
  unread: tagged({}),
  bigint: tagged({ v: matching(/^-?\d+$/, "decimal digits") }),
  bytes: tagged({ v: matching(/^[0-9a-f]*$/, "lowercase hex digits") }),
  tuple: tagged({ v: values, fields: optional(listOf(string)) }),
  set: COLLECTION,
  frozenset: COLLECTION,
  map: tagged({ v: listOf(pair) }),
  decimal: SCALAR,
  fraction: SCALAR,
  complex: SCALAR,
  date: SCALAR,
  datetime: SCALAR,
  time: SCALAR,
  timedelta: SCALAR,
  regex: SCALAR,
  object: tagged({
    class: string,
    v: tableOf(readValue),
    more: optional(boolean),
    enum: optional(boolean),
  }),
  generator: tagged({ v: values, more: boolean }),
  cycle: tagged({ v: natural }),
  result: tagged({ v: readName }),
  function: tagged({
    v: values,
    async: optional(boolean),
    names: optional(listOf(string)),
    quiet: optional(boolean),
  }),
  default: tagged({ names: listOf(readName), v: optional(readValue) }),
  error: tagged({ v: readName }),
  path: tagged({ v: matching(/^\w[\w.-]*$/, "a file's name"), text: optional(string) }),
};
const readTag = oneOf(Object.keys(TAGS));

/** `value`, if all its tags are well formed. */
export function readValue(value: Json | undefined, path: string): Value {
  if (value === undefined) return mustBe("a value", value, path);
  if (Array.isArray(value)) {
    value.forEach((item, at) => typeof item === "object" && readValue(item, `${path}[${at}]`));
  } else if (isObject(value)) {
    if (value.$ === undefined) tableOf(readValue)(value, path);
    else TAGS[readTag(value.$, `${path}.$`)]!(value, path);
  }
  return value;
}

/** Compact JSON with keys in their own order, which a function can see and canonical text loses. */
export function valueText(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(valueText).join(",")}]`;
  if (!isObject(value)) return canonicalText(value);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return `{${keys.map((key) => `${canonicalText(key)}:${valueText(value[key]!)}`).join(",")}}`;
}

/** The values directly inside `value`. */
export function partsOf(value: Value): Value[] {
  if (Array.isArray(value)) return value;
  if (!isObject(value)) return [];
  if (value.$ === undefined) return Object.values(value) as Value[];
  if (value.$ === "object") return Object.values(value.v as JsonObject) as Value[];
  return Array.isArray(value.v) ? value.v : [];
}

/** The values with one of these tags inside `value`, itself included. */
export function taggedIn(value: Value, ...tags: string[]): JsonObject[] {
  if (typeof value !== "object") return [];
  const inner = partsOf(value).flatMap((part) => taggedIn(part, ...tags));
  return tags.includes(tagOf(value)!) ? [value as JsonObject, ...inner] : inner;
}

/** `value` with each part for which `replace` gives another. */
export function replaced(value: Value, replace: (part: JsonObject) => Value | undefined): Value {
  if (Array.isArray(value)) return value.map((item) => replaced(item, replace));
  if (!isObject(value)) return value;
  const other = replace(value);
  if (other !== undefined) return other;
  const copy = emptyObject();
  for (const [key, part] of Object.entries(value)) {
    if (part !== undefined) copy[key] = replaced(part, replace);
  }
  return copy;
}

/** Whether some of `value` was cut short or is out of sight, as a function's or a lock's state is. */
export function isPartial(value: Value): boolean {
  if (typeof value !== "object") return false;
  return (tagOf(value) !== undefined && (value as JsonObject).more === true) ||
    partsOf(value).some(isPartial);
}
