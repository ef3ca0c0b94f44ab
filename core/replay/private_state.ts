/** A class may lay out its private fields anew without behaving otherwise. */
import { isObject, type JsonObject } from "../json/value.ts";
import { same } from "../json/writer.ts";
import { partsOf, tagOf, type Value } from "./value.ts";

/** For each class, the names of the private fields that its instances in `value` have. */
function layoutsIn(value: Value, found = new Map<string, Set<string>>()): Map<string, Set<string>> {
  if (tagOf(value) === "object") {
    const { class: name, v } = value as { class: string; v: JsonObject };
    const own = Object.keys(v).filter((key) => key.startsWith("_"));
    found.set(name, new Set([...found.get(name) ?? [], ...own]));
  }
  for (const part of partsOf(value)) layoutsIn(part, found);
  return found;
}

function stripped(value: Value, classes: string[]): Value {
  if (Array.isArray(value)) return value.map((item) => stripped(item, classes));
  if (!isObject(value)) return value;
  const hide = tagOf(value) === "object" && classes.includes(value.class as string);
  const members = (object: JsonObject, kept: (key: string) => boolean): JsonObject =>
    Object.fromEntries(
      Object.keys(object).filter((key) => kept(key) && object[key] !== undefined)
        .map((key) => [key, stripped(object[key]!, classes)]),
    );
  if (!hide) return members(value, () => true);
  return { ...value, v: members(value.v as JsonObject, (key) => !key.startsWith("_")) };
}

/** Both values without the private fields of each class that names them differently, if any does. */
export function withoutRelaidState(a: Value, b: Value): [Value, Value] | undefined {
  const theirs = layoutsIn(b);
  const classes = [...layoutsIn(a)]
    .filter(([name, own]) =>
      theirs.has(name) && !same([...own].sort(), [...theirs.get(name)!].sort())
    )
    .map(([name]) => name);
  return classes.length > 0 ? [stripped(a, classes), stripped(b, classes)] : undefined;
}
