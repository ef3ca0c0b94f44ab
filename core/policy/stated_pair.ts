/** Reads a pair of a stored report, far enough that judging it again can check the rest. */
import { isNumber, type Json, type JsonObject, toDouble } from "../json/value.ts";
import { listOf, oneOf, optional, type Read, satisfying, string } from "../members.ts";
import { asNumber, asObject, mustBe } from "../shape.ts";
import type { Pair } from "./pair.ts";

/** An object with at least these members. Judging the pair again refuses any that do not belong. */
function withMembers(members: Record<string, Read<unknown>>): Read<JsonObject> {
  return (value, path) => {
    const object = asObject(value, path);
    for (const [key, read] of Object.entries(members)) read(object[key], `${path}.${key}`);
    return object;
  };
}

function number(wanted: string, test: (value: number) => boolean): Read<unknown> {
  return satisfying(wanted, (value) => isNumber(value) && test(toDouble(value)));
}

const interval = optional((value, path) =>
  listOf(asNumber)(value, path).length === 2 || mustBe("two numbers", value, path)
);
const checkUnjudged = withMembers({ lane: string, metric: string, reason: string });
const checkJudged = withMembers({
  lane: string,
  metric: string,
  reason: optional(string),
  kind: oneOf(["score", "timing"]),
  better: optional(oneOf(["higher", "lower"])),
  paired: optional(withMembers({ plain: interval, widened: interval })),
});
const checkValue = withMembers({
  value: asNumber,
  unit: string,
  stderr: optional(number("a number", Number.isFinite)),
  items: optional(number("an integer", Number.isSafeInteger)),
});
const checkSpread = withMembers({
  n: number("a count of two or more", (n) => Number.isInteger(n) && n >= 2),
  stddev: number("zero or more", (stddev) => stddev >= 0 && stddev < Infinity),
});

function checkRow(item: Json | undefined, path: string): void {
  const row = asObject(item, path);
  if (row.a === undefined && row.b === undefined) return void checkUnjudged(row, path);
  checkJudged(row, path);
  if (row.paired !== undefined) asNumber(row.delta, `${path}.delta`);
  for (const side of ["a", "b"]) {
    const value = checkValue(row[side], `${path}.${side}`);
    if (value.n !== undefined) checkSpread(value, `${path}.${side}`);
  }
}

export const readPair = withMembers({
  sides: listOf(string),
  unknown: listOf(string),
  rows: listOf(checkRow),
  differences: listOf(withMembers({ field: string, lane: optional(string), a: string, b: string })),
  one_sided: listOf(withMembers({ lane: string, metric: optional(string), side: string })),
}) as Read<Pair>;
