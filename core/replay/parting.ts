/** Brings the answers to one case into the form in which they are compared. */
import { emptyObject, isObject, type JsonObject } from "../json/value.ts";
import { type Ladder, rungOf } from "./ladder.ts";
import type { CallAnswer } from "./outcome.ts";
import { tagOf, type Value } from "./value.ts";

/** `value` without the members of its objects that their twins in `other` lack. */
function shared(value: Value, other: Value | undefined, onlyTwins = false): Value {
  if (Array.isArray(value)) {
    return Array.isArray(other) ? value.map((item, at) => shared(item, other[at])) : value;
  }
  if (!isObject(value) || !isObject(other)) return value;
  const areObjects = tagOf(value) === "object" && tagOf(other) === "object";
  const copy: JsonObject = emptyObject();
  for (const [key, part] of Object.entries(value)) {
    if (part === undefined || (onlyTwins && !Object.hasOwn(other, key))) continue;
    copy[key] = shared(part, other[key], areObjects && key === "v");
  }
  return copy;
}

/** `answer`, in which an object shows only the members that it has in `other` too. */
export function withSharedMembers(answer: CallAnswer, other: CallAnswer): CallAnswer {
  return shared(answer as Value, other as Value) as CallAnswer;
}

/** The first step at which the answers part, or else the last that they all came to. */
export function partingStep([first, ...others]: CallAnswer[], ladder: Ladder): number {
  const reached = Math.min(...[first!, ...others].map(({ results = [] }) => results.length));
  const parts = (value: Value, at: number): boolean =>
    others.some(({ results }) => rungOf(value, results![at]!, ladder) === undefined);
  const step = (first!.results ?? []).slice(0, reached).findIndex(parts);
  return step < 0 ? reached : step;
}

/** What the case would have given, had it ended at `step`. */
export function endingAt(answer: CallAnswer, step: number): CallAnswer {
  const { results = [], drew } = answer;
  if (step >= results.length) return answer;
  return { kind: "returned", value: results[step]!, results: results.slice(0, step), drew };
}

/** Two answers, each cut off at the step where they part. */
export function atParting(a: CallAnswer, b: CallAnswer, ladder: Ladder): [CallAnswer, CallAnswer] {
  if (!a.results && !b.results) return [a, b];
  const step = partingStep([a, b], ladder);
  return [endingAt(a, step), endingAt(b, step)];
}
