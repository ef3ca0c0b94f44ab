/** One view of every value that holds others, so that mutation and shrinking need no case for each. */
import { Buffer } from "node:buffer";
import { emptyObject, isObject, type JsonObject } from "../../../core/json/value.ts";
import { canonicalText } from "../../../core/json/writer.ts";
import { tagOf, type Value } from "../../../core/replay/value.ts";

export type Entry = [key: Value, value: Value];

function payloadOf(value: Value): Value {
  return (value as JsonObject).v ?? null;
}

export function distinct<T>(items: T[], key: (item: T) => unknown = (item) => item): T[] {
  return [...new Map(items.map((item) => [canonicalText(key(item)), item])).values()];
}

export function bytesOf(text: string): JsonObject {
  return { $: "bytes", v: Buffer.from(text).toString("hex") };
}

/** Bytes as the text that they spell, since most are varied best as that. Any other value as it is. */
export function spelledBy(value: Value): Value {
  return tagOf(value) === "bytes" ? `${Buffer.from(payloadOf(value) as string, "hex")}` : value;
}

/** The items of a list, a tuple or a set. */
export function itemsOf(value: Value): Value[] | undefined {
  if (Array.isArray(value)) return value;
  const tag = tagOf(value), holds = tag === "tuple" || tag === "set" || tag === "frozenset";
  return holds ? payloadOf(value) as Value[] : undefined;
}

export function collection(kind: string | undefined, items: Value[]): Value {
  if (kind === undefined || kind === "list") return items;
  return { $: kind, v: kind === "tuple" ? items : distinct(items) };
}

/** The entries of a plain object, a map, or an object of a class. */
export function entriesOf(value: Value): Entry[] | undefined {
  const tag = tagOf(value);
  if (tag === "map") return payloadOf(value) as Entry[];
  const fields = tag === "object" ? payloadOf(value) : tag === undefined && value;
  return isObject(fields) ? Object.entries(fields) as Entry[] : undefined;
}

/** A plain object where that can hold `entries`, unless it must be a `map` or is of a class. */
export function keyed(entries: Entry[], as: { map?: boolean; class?: string } = {}): Value {
  if (as.map || entries.some(([key]) => typeof key !== "string" || key === "$")) {
    return { $: "map", v: distinct(entries, ([key]) => key) };
  }
  const fields = emptyObject();
  for (const [key, value] of entries) fields[key as string] = value;
  return as.class === undefined ? fields : { $: "object", class: as.class, v: fields };
}

/** Every value inside `value` that holds no other, keys included. */
export function atomsOf(value: Value): Value[] {
  if (typeof value !== "object") return [value];
  const tag = tagOf(value);
  if (tag === "function") return (payloadOf(value) as Value[]).flatMap(atomsOf);
  if (tag === "path") return [(value as JsonObject).text ?? null];
  return (itemsOf(value) ?? entriesOf(value)?.flat())?.flatMap(atomsOf) ?? [value];
}
