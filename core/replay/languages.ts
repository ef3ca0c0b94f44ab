/** Which values can be compared between two different languages. */
import { isObject, type JsonObject } from "../json/value.ts";
import { type Case, isSingleCall, STAGED_TAGS, valuesOf } from "./steps.ts";
import { type Language, partsOf, tagOf, type Value } from "./value.ts";

/** Whether the rules between languages apply. Two workers may be in any two. */
export function areForeign(a: Language, b: Language): boolean {
  return a !== b || a === "other";
}

/** The tags that mean the same to every language. A tuple arrives as a list. */
const SHARED = ["float", "tuple", "set", "bytes", "result", "function", "default"];
const NOT_IN: Record<Language, string[]> = {
  python: ["undefined", "bigint"],
  javascript: ["frozenset", "decimal", "fraction", "complex", "time", "timedelta"],
  other: [],
};

function obstacle(value: Value, languages: readonly Language[]): string | undefined {
  if (typeof value === "bigint" && languages.includes("javascript")) {
    return "an integer that a JavaScript number cannot hold";
  }
  if (!Array.isArray(value) && !isObject(value)) return undefined;
  const tag = tagOf(value), first = languages[0]!;
  if (tag !== undefined) {
    if (languages.includes("other") && STAGED_TAGS.includes(tag)) return `a value tagged ${tag}`;
    const mixed = languages.some((language) => language !== first);
    if (mixed ? !SHARED.includes(tag) : NOT_IN[first].includes(tag)) {
      return `a value tagged ${tag}`;
    }
    // JavaScript's sets tell lists apart by identity, and Python's tell no `true` from 1.
    const loose = (item: Value): boolean => typeof item === "boolean" || partsOf(item).length > 0;
    if (mixed && tag === "set" && ((value as JsonObject).v as Value[]).some(loose)) {
      return "a set of other than numbers and strings";
    }
  }
  for (const part of partsOf(value)) {
    const found = obstacle(part, languages);
    if (found !== undefined) return found;
  }
}

/** Why sides in these languages cannot all be asked this case, or `undefined` if they can. */
export function whyNotSent(steps: Case, languages: readonly Language[]): string | undefined {
  const found = languages.includes("other") && !isSingleCall(steps)
    ? "steps"
    : languages.includes("javascript") &&
        steps.some(({ kwargs = {} }) => Object.keys(kwargs).length)
    ? "keyword arguments"
    : obstacle(steps.flatMap(valuesOf), languages);
  return found && `a side cannot receive ${found}`;
}
