/** For version 1 recordings, which hold private fields: ignores those that were only renamed or restructured. */
import type { Edition } from "../edition.ts";
import { isObject, type JsonObject } from "../json/value.ts";
import { type Language, partsOf, tagOf, type Value } from "./value.ts";

/** For each field of a class's instances, the kind of collection that it holds, if any. */
type Layout = Map<string, string | undefined>;

function collectionOf(value: Value): string | undefined {
  if (Array.isArray(value)) return "list";
  if (!isObject(value)) return undefined;
  const tag = tagOf(value) ?? "map";
  if (tag === "object") return `${value.class}`;
  return Array.isArray(value.v) || tag === "map" ? tag : undefined;
}

function layoutsIn(value: Value, found = new Map<string, Layout>()): Map<string, Layout> {
  if (tagOf(value) === "object") {
    const { class: name, v } = value as { class: string; v: JsonObject };
    const layout = found.get(name) ?? found.set(name, new Map()).get(name)!;
    for (const key of Object.keys(v)) layout.set(key, layout.get(key) ?? collectionOf(v[key]!));
  }
  for (const part of partsOf(value)) layoutsIn(part, found);
  return found;
}

/** The fields that say nothing of behaviour. With `unmarked`, any field may be a private one. */
function ignoredFields(a: Layout, b: Layout, unmarked: boolean): string[] {
  const all = [...a.keys(), ...b.keys()], marked = all.filter((key) => /^[_#]/.test(key));
  const moved = (unmarked ? all : marked).filter((key) =>
    a.has(key) !== b.has(key) || (a.get(key) && b.get(key) && a.get(key) !== b.get(key))
  );
  return moved.length > 0 ? [...moved, ...marked] : [];
}

function stripped(value: Value, hidden: Map<string, string[]>): Value {
  if (Array.isArray(value)) return value.map((item) => stripped(item, hidden));
  if (!isObject(value)) return value;
  const members = (object: JsonObject, without: string[] = []): JsonObject =>
    Object.fromEntries(
      Object.keys(object).filter((key) => !without.includes(key) && object[key] !== undefined)
        .map((key) => [key, stripped(object[key]!, hidden)]),
    );
  if (tagOf(value) !== "object") return members(value);
  return { ...value, v: members(value.v as JsonObject, hidden.get(value.class as string)) };
}

/** Both values without the private fields of each class that lays them out differently, if any does. */
export function withoutPrivateState(
  a: Value,
  b: Value,
  language: Language,
  edition: Edition,
): [Value, Value] | undefined {
  const theirs = layoutsIn(b), hidden = new Map<string, string[]>();
  for (const [name, own] of layoutsIn(a)) {
    const fields = ignoredFields(
      own,
      theirs.get(name) ?? own,
      edition < 3 && language === "javascript",
    );
    if (fields.length > 0) hidden.set(name, fields);
  }
  return hidden.size > 0 ? [stripped(a, hidden), stripped(b, hidden)] : undefined;
}
