/** What an entry of a version 1 corpus can be compared with, as it recorded other things of a value. */
import { isObject, type JsonObject } from "../json/value.ts";
import type { CallAnswer } from "./outcome.ts";
import { withSharedMembers } from "./parting.ts";
import { taggedIn, type Value } from "./value.ts";

function coarse(value: Value): Value {
  if (Array.isArray(value)) return value.map(coarse);
  if (!isObject(value)) return value;
  const each = (entries: [string, Value | undefined][]): JsonObject =>
    Object.fromEntries(
      entries.flatMap(([key, part]) => part === undefined ? [] : [[key, coarse(part)]]),
    );
  const { $: tag, v } = value;
  if (tag === "tuple") return { $: tag, v: coarse(v!) };
  if (tag === "map" && value.class) {
    const pairs = v as [string, Value][],
      isPlain = pairs.every(([key]) => typeof key === "string" && key !== "$");
    return isPlain ? each(pairs) : { $: tag, v: coarse(pairs) };
  }
  if (tag !== "object") return each(Object.entries(value));
  const fields = Object.entries(v as JsonObject).filter(([key]) => key !== "cause");
  return { ...value, v: each(fields.map(([key, part]) => [key.replace(/^#/, ""), part])) };
}

/** Such an entry has an object's private fields, and none of its getters or of a call's effects. */
export function coarsePair(expected: CallAnswer, outcome: CallAnswer): CallAnswer[] {
  const holdsObject = taggedIn([expected.args ?? [], expected.kwargs ?? {}], "object").length > 0;
  const unknown = holdsObject ? { args: undefined, kwargs: undefined } : {};
  const [old, now] = [expected, { ...outcome, fields: undefined, effects: undefined }]
    .map((it) => coarse({ ...it, ...unknown } as Value) as CallAnswer);
  return [withSharedMembers(old!, now!), withSharedMembers(now!, old!)];
}
