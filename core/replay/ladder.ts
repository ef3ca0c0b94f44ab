/**
 * Compares two values, from the strictest way to the loosest: exactly, within a tolerance, ignoring
 * order, and as a value inside an interval. Recordings call each way a rung.
 */
import { type Edition, NEWEST } from "../edition.ts";
import {
  emptyObject,
  isInteger,
  isNumber,
  isObject,
  type JsonNumber,
  type JsonObject,
  toDouble,
} from "../json/value.ts";
import { canonicalText, same } from "../json/writer.ts";
import { grouped } from "../name_map.ts";
import { areForeign } from "./languages.ts";
import type { Rung, Settings } from "./model.ts";
import { type Language, tagOf, type Value } from "./value.ts";

/** The relative difference that rounding may explain. */
export const ROUNDING = 1e-9;

/** What is left when everyday numbers cancel is no smaller than this, and varies by less than this factor. */
const LEAST_RESIDUE = 1e-20, RESIDUE_RANGE = 1e6;

/** Beyond this many items that differ, two collections are matched in sorted order alone. */
const MAX_MATCHED = 300;

/** The tags that no two languages spell alike. */
const LOCAL = ["date", "datetime", "time", "timedelta", "regex", "complex", "fraction", "decimal"];

export interface Ladder {
  settings: Settings;
  languages: readonly [Language, Language];
  /** The newest by default. */
  edition?: Edition;
}

/** The differences that one way of comparing allows. */
interface Leeway {
  /** Whether the two values come from different languages. */
  foreign: boolean;
  /** Whether a language writes a whole float as an integer. */
  untyped: boolean;
  tolerance?: number;
  /** Whether the user gave the tolerance, which then holds for all numbers. */
  asked?: boolean;
  unordered?: boolean;
  enclosure?: boolean;
  /** Whether to pass over what the two languages cannot both spell. */
  blind?: boolean;
  /** Whether to pass over two tiny numbers that may both be rounding error. */
  nearZero?: boolean;
  /** Whether a map or a set has an order that its caller can see. */
  isOrdered?(value: JsonObject): boolean;
  edition: Edition;
}

/** `value` in the terms that all languages share, at its top level. */
function shared(value: Value): Value {
  if (!isObject(value) || value.$ === undefined) return value;
  const { $: tag, v } = value;
  if (tag === "undefined") return null;
  if (tag === "bigint") return BigInt(v as string);
  if (tag === "tuple") return v!;
  if (tag === "frozenset") return { $: "set", v };
  if (tag === "object") return (v as JsonObject).$ === undefined ? v! : value;
  if (tag === "map") {
    const fields = emptyObject(), pairs = v as [Value, Value][];
    for (const [key, item] of pairs) {
      if ((typeof key === "string" && key !== "$") || isInteger(key)) fields[`${key}`] = item;
    }
    if (Object.keys(fields).length === pairs.length) return fields;
  }
  return { ...value, class: undefined };
}

function numbersAgree(a: JsonNumber, b: JsonNumber, leeway: Leeway): boolean {
  const { foreign, untyped, tolerance, asked } = leeway, x = toDouble(a), y = toDouble(b);
  if (isInteger(a) && isInteger(b)) {
    const [m, n] = [BigInt(a), BigInt(b)];
    if (m === n) return true;
    if (!asked) {
      // JavaScript's floats are whole from about 1e15 on, where their last digit is rounding.
      const doubles = untyped && !foreign && typeof a === "number" && tolerance !== undefined;
      return doubles && Math.abs(x - y) <= 4 * Number.EPSILON * Math.max(Math.abs(x), Math.abs(y));
    }
    const size = (whole: bigint): bigint => whole < 0n ? -whole : whole;
    const larger = size(m) > size(n) ? size(m) : size(n);
    // In integers, since doubles would lose the difference or overflow.
    return tolerance! > 0 && Number((size(m - n) << 200n) / larger) / 2 ** 200 <= tolerance!;
  }
  if (!Number.isFinite(x) || !Number.isFinite(y)) return false;
  if (!foreign && !asked) {
    if (!untyped && isInteger(a) !== isInteger(b)) return false;
    if (x === 0 && y === 0) return Object.is(x, y);
  }
  if (!tolerance) {
    return x === y && (typeof a !== "bigint" && typeof b !== "bigint" ||
      BigInt(typeof a === "bigint" ? a : x) === BigInt(typeof b === "bigint" ? b : y));
  }
  // When terms cancel, the result is near zero and all its digits are rounding error.
  const floor = Math.min(tolerance / 1000, ROUNDING);
  const gap = Math.abs(x - y),
    [small, large] = [Math.abs(x), Math.abs(y)].sort((m, n) => m - n) as [number, number];
  if (gap <= tolerance * large) return true;
  if (gap > floor || leeway.edition < 3 || large > 1000 * floor) return gap <= floor;
  if (small === 0) return large >= LEAST_RESIDUE || leeway.nearZero === true;
  return leeway.nearZero === true && large < RESIDUE_RANGE * small;
}

function realOf(value: Value): number {
  if (isNumber(value)) return toDouble(value);
  const word = tagOf(value) === "float" && (value as JsonObject).v;
  return word === "inf" ? Infinity : word === "-inf" ? -Infinity : NaN;
}

function intervalOf(value: Value): [number, number] | undefined {
  const ends = shared(value);
  if (!Array.isArray(ends) || ends.length !== 2) return undefined;
  const [low, high] = ends.map(realOf) as [number, number];
  return low <= high ? [low, high] : undefined;
}

function encloses(interval: Value, value: Value): boolean {
  const ends = intervalOf(interval), real = realOf(value);
  return ends !== undefined && ends[0] <= real && real <= ends[1];
}

function overlap(a: Value, b: Value): boolean {
  const x = intervalOf(a), y = intervalOf(b);
  return x !== undefined && y !== undefined && x[0] <= y[1] && y[0] <= x[1];
}

/** A text that values share if they are the same, whatever order does not count. */
function keyOf(given: Value, leeway: Leeway): string {
  const value = leeway.foreign ? shared(given) : given;
  const keys = (items: Value[], ordered: boolean): string => {
    const each = items.map((item) => keyOf(item, leeway));
    return `[${ordered ? each : each.sort()}]`;
  };
  if (Array.isArray(value)) return keys(value, !leeway.unordered);
  if (!isObject(value)) {
    return leeway.foreign && isNumber(value) && typeof value !== "bigint"
      ? `${toDouble(value)}`
      : canonicalText(value);
  }
  const names = Object.keys(value).filter((name) => value[name] !== undefined).sort();
  const member = (name: string): string => {
    if (name !== "v" || !isBag(value)) return keyOf(value[name]!, leeway);
    if (value.$ !== "map") return keys(value.v as Value[], false);
    return `${(value.v as Value[][]).map((pair) => keys(pair, true)).sort()}`;
  };
  return `{${names.map((name) => `${canonicalText(name)}:${member(name)}`)}}`;
}

function isBag({ $: tag }: JsonObject): boolean {
  return tag === "set" || tag === "frozenset" || tag === "map";
}

/** Whether the items can be paired off so that each pair agrees. */
function pairOff(a: Value[], b: Value[], leeway: Leeway): boolean {
  if (a.length !== b.length) return false;
  const sorted = (items: Value[]): Value[] =>
    items.map((item) => ({ item, real: realOf(item), key: keyOf(item, leeway) })).sort((x, y) =>
      +isNaN(x.real) - +isNaN(y.real) || x.real - y.real || (x.key < y.key ? -1 : +(x.key > y.key))
    ).map(({ item }) => item);
  const left = sorted(a), right = sorted(b);
  // No pair is judged twice, or the work would double with each level of nesting.
  const judged = new Map<Value, Map<Value, boolean>>();
  const fit = (x: Value, y: Value): boolean => {
    if (typeof x !== "object" || typeof y !== "object") return agree(x, y, leeway);
    const row = judged.get(x) ?? judged.set(x, new Map()).get(x)!;
    return row.get(y) ?? row.set(y, agree(x, y, leeway)).get(y)!;
  };
  if (left.every((item, at) => fit(item, right[at]!))) return true;
  if (leeway.tolerance === undefined) return false;
  const lone = (items: Value[], others: Value[]): Value[] => {
    if (items.length <= MAX_MATCHED) return items;
    const spare = grouped(others, (item) => keyOf(item, leeway));
    return items.filter((item) => spare.get(keyOf(item, leeway))?.pop() === undefined);
  };
  const xs = lone(left, right), ys = lone(right, left);
  if (xs.length > MAX_MATCHED) return false;
  const fits: number[][] = [], partner: number[] = [];
  const place = (x: number, seen: Set<number>): boolean =>
    (fits[x] ??= [...ys.keys()].filter((y) => fit(xs[x]!, ys[y]!))).some((y) => {
      if (seen.has(y)) return false;
      if (seen.add(y) && partner[y] !== undefined && !place(partner[y], seen)) return false;
      partner[y] = x;
      return true;
    });
  return xs.every((_, x) => place(x, new Set()));
}

function fieldsAgree(a: JsonObject, b: JsonObject, leeway: Leeway): boolean {
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && agree(a[key]!, b[key]!, leeway));
}

function agree(a: Value, b: Value, leeway: Leeway): boolean {
  // A getter that was not read may stand where the other side has a field.
  if (Object.is(a, b) || tagOf(a) === "unread" || tagOf(b) === "unread") return true;
  if (leeway.blind && [a, b].some((value) => LOCAL.includes(tagOf(value)!))) return true;
  if (leeway.foreign) [a, b] = [shared(a), shared(b)];
  if (isNumber(a) && isNumber(b)) return numbersAgree(a, b, leeway);
  if (leeway.enclosure && (encloses(a, b) || encloses(b, a))) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    if (leeway.unordered) return pairOff(a, b, leeway);
    return a.length === b.length && a.every((item, at) => agree(item, b[at]!, leeway));
  }
  if (!isObject(a) || !isObject(b)) return a === b;
  if (a.$ !== b.$) return false;
  if (a.$ === undefined) return fieldsAgree(a, b, leeway);
  if (a.$ === "object") {
    // Nothing tells an object that shows no field from any other.
    if ([a, b].some(({ more, v }) => more && Object.keys(v!).length === 0)) return true;
    return a.class === b.class && fieldsAgree(a.v as JsonObject, b.v as JsonObject, leeway);
  }
  if (a.class !== b.class || a.more !== b.more || `${a.fields}` !== `${b.fields}`) return false;
  if (isBag(a) && !leeway.unordered && leeway.isOrdered?.(a)) return agree(a.v!, b.v!, leeway);
  if (a.$ === "map") {
    const entries = ({ v }: JsonObject): Value[] =>
      (v as Value[][]).map(([key, value]) => ({ key, value }));
    return pairOff(entries(a), entries(b), leeway);
  }
  if (isBag(a)) return pairOff(a.v as Value[], b.v as Value[], leeway);
  if (a.$ === "tuple" || a.$ === "generator") return agree(a.v!, b.v!, leeway);
  if (a.$ === "bigint") return numbersAgree(BigInt(a.v as string), BigInt(b.v as string), leeway);
  if (a.$ === "complex") return agree(a.v!, b.v!, { ...leeway, unordered: false });
  if (a.$ === "decimal" && leeway.asked) {
    const x = Number(a.v), y = Number(b.v);
    if (leeway.tolerance! > 0 && numbersAgree(x, y, leeway)) return true;
  }
  return a.v === b.v || same(a.v, b.v);
}

/** The ways of comparing that the settings allow, strictest first. */
function rungsOf({ settings, languages: [a, b], edition = NEWEST }: Ladder): [Rung, Leeway][] {
  const { compare = "tolerance", tolerance } = settings;
  const foreign = areForeign(a, b);
  const isOrdered = (value: JsonObject): boolean =>
    edition >= 3 && !foreign && (a === "javascript" || value.class === "OrderedDict");
  const exact = { foreign, untyped: a !== "python", isOrdered, edition };
  if (compare === "exact") return [["exact", exact]];
  const asked = tolerance !== undefined;
  const near = { ...exact, asked, tolerance: asked ? toDouble(tolerance) : ROUNDING };
  const rungs: [Rung, Leeway][] = [["exact", exact], ["tolerance", near]];
  return compare === "tolerance" ? rungs : [...rungs, [compare, { ...near, [compare]: true }]];
}

/** The strictest rung at which two values agree, if there is one. */
export function rungOf(a: Value, b: Value, ladder: Ladder): Rung | undefined {
  if (same(a, b)) return "exact";
  return rungsOf(ladder).find(([rung, leeway]) =>
    agree(a, b, leeway) || (rung === "enclosure" && overlap(a, b))
  )?.[0];
}

/** Whether two values differ only in what their languages have no common form for. */
export function lostInTranslation(a: Value, b: Value, ladder: Ladder): boolean {
  const [, leeway] = rungsOf(ladder).at(-1)!;
  return leeway.foreign && agree(a, b, { ...leeway, blind: true });
}

/** Whether two values differ only in numbers so near zero that both may be rounding error. */
export function tooNearZero(a: Value, b: Value, ladder: Ladder): boolean {
  return agree(a, b, { ...rungsOf(ladder).at(-1)![1], nearZero: true });
}

/** Whether two values differ only in their types, as `0` and `0.0` or a list and a tuple do. */
export function sameButForType(a: Value, b: Value): boolean {
  return agree(a, b, { foreign: true, untyped: true, edition: NEWEST });
}
