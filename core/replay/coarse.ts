/** An outcome as release `1d97e14` would have recorded it, which is what its corpora expect. */
import { isObject, type JsonObject } from "../json/value.ts";
import type { CallAnswer } from "./outcome.ts";
import type { Value } from "./value.ts";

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

export function coarseOutcome(outcome: CallAnswer): CallAnswer {
  return coarse({ ...outcome, fields: undefined } as Value) as CallAnswer;
}
