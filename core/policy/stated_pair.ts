/** Reads a pair of a stored report, far enough that judging it again can check the rest. */
import { isNumber, type Json, toDouble } from "../json/value.ts";
import { asArray, asNumber, asObject, mustBe } from "../shape.ts";
import type { Pair } from "./pair.ts";

/** What a member must be, and the test of that. */
type Type = [wanted: string, test: (value: Json | undefined) => boolean];

function optional([wanted, test]: Type): Type {
  return [wanted, (value) => value === undefined || test(value)];
}

function oneOf(...words: string[]): Type {
  return [`"${words.join('" or "')}"`, (value) => words.includes(value as string)];
}

function number(wanted: string, test: (value: number) => boolean): Type {
  return [wanted, (value) => isNumber(value) && test(toDouble(value))];
}

const STRING: Type = ["a string", (value) => typeof value === "string"];
const ENDS = optional([
  "two numbers",
  (ends) =>
    Array.isArray(ends) && ends.length === 2 &&
    ends.every((end) => isNumber(end) && Number.isFinite(toDouble(end))),
]);
const WANTING = { lane: STRING, metric: STRING, reason: STRING };
const JUDGED = {
  ...WANTING,
  reason: optional(STRING),
  kind: oneOf("score", "timing"),
  better: optional(oneOf("higher", "lower")),
};
const READING = {
  unit: STRING,
  stderr: optional(number("a number", Number.isFinite)),
  items: optional(number("an integer", Number.isSafeInteger)),
};
const SPREAD = {
  n: number("a count of two or more", (n) => Number.isInteger(n) && n >= 2),
  stddev: number("zero or more", (stddev) => stddev >= 0 && stddev < Infinity),
};
const LISTS = {
  differences: { field: STRING, lane: optional(STRING), a: STRING, b: STRING },
  one_sided: { lane: STRING, metric: optional(STRING), side: STRING },
};

function checkMembers(value: Json | undefined, path: string, types: Record<string, Type>): void {
  const object = asObject(value, path);
  for (const [key, [wanted, test]] of Object.entries(types)) {
    if (!test(object[key])) mustBe(wanted, object[key], `${path}.${key}`);
  }
}

function checkRow(item: Json, path: string): void {
  const row = asObject(item, path);
  if (row.a === undefined && row.b === undefined) return checkMembers(row, path, WANTING);
  checkMembers(row, path, JUDGED);
  if (row.paired !== undefined) {
    asNumber(row.delta, `${path}.delta`);
    checkMembers(row.paired, `${path}.paired`, { plain: ENDS, widened: ENDS });
  }
  for (const side of ["a", "b"]) {
    const at = `${path}.${side}`, reading = asObject(row[side], at);
    asNumber(reading.value, `${at}.value`);
    checkMembers(reading, at, READING);
    if (reading.n !== undefined) checkMembers(reading, at, SPREAD);
  }
}

export function readPair(item: Json, path: string): Pair {
  const pair = asObject(item, path);
  const each = (list: string, check: (item: Json, path: string) => void): void =>
    asArray(pair[list], `${path}.${list}`).forEach((entry, index) =>
      check(entry, `${path}.${list}[${index}]`)
    );
  for (const list of ["sides", "unknown"]) {
    each(list, (entry, at) => typeof entry === "string" || mustBe("a string", entry, at));
  }
  each("rows", checkRow);
  for (const [list, types] of Object.entries(LISTS)) {
    each(list, (entry, at) => checkMembers(entry, at, types));
  }
  return pair as Pair;
}

/** Tells apart any two lanes, or metrics of lanes. */
export function rowKey({ lane, metric }: { lane?: string; metric?: string }): string {
  return JSON.stringify([lane, metric]);
}
