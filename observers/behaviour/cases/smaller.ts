/** Simpler values of the same type, boldest first, and the order in which simple is measured. */
import { float, isNumber, toDouble } from "../../../core/json/value.ts";
import { canonicalText } from "../../../core/json/writer.ts";
import { type Case, tagOf, type Value } from "../../../core/replay/value.ts";
import type { Shape } from "../workers/mod.ts";
import { integer } from "./numbers.ts";
import { atomsOf, collection, entriesOf, type Entry, itemsOf, keyed } from "./parts.ts";
import { ANY, itemShape, optionFor } from "./shapes.ts";

const MOST_TWINS = 8;

/** `items` without a run of them: all, then halves, quarters and so on. */
export function* shorter<T>(items: T[], keep = 0): Generator<T[]> {
  for (let size = items.length - keep; size > 0; size >>= 1) {
    for (let at = keep; at < items.length; at += size) yield items.toSpliced(at, size);
  }
}

function* smallerIntegers(value: bigint): Generator<bigint> {
  yield* [0n, 1n, 2n, -1n, -value, value / 1000n, value / 10n];
  for (let step = value / 2n; step !== 0n; step /= 2n) yield value - step;
  yield value < 0n ? value + 2n : value - 2n;
}

function* smallerFloats(value: number): Generator<number> {
  yield* [0, 1, Math.trunc(value), -value, 0.5, 1.5];
  for (let digits = 1; digits < 16; digits++) yield Number(value.toPrecision(digits));
  for (const part of [value / 10, value / 2, value % 1]) yield Number(part.toPrecision(12));
}

function* smallerTexts(text: string): Generator<string> {
  const characters = [...text];
  for (const rest of shorter(characters)) yield rest.join("");
  for (const character of new Set(characters)) {
    for (const plain of /\d/.test(character) ? "01" : "aA") yield text.replaceAll(character, plain);
  }
}

function* smallerEntries(entries: Entry[], shape: Shape): Generator<Entry[]> {
  const field = (key: Value) =>
    shape.kind === "record" ? shape.fields.find(({ name }) => name === key) : undefined;
  if ("key" in shape) yield* shorter(entries);
  for (const [at, [key, value]] of entries.entries()) {
    if (field(key)?.optional) yield entries.toSpliced(at, 1);
    const of = "key" in shape ? shape.value : field(key)?.shape ?? ANY;
    for (const next of smaller(value, of)) yield entries.with(at, [key, next]);
    if (!("key" in shape)) continue;
    for (const next of smaller(key, shape.key)) yield entries.with(at, [next, value]);
  }
}

/** Candidates, of which {@link simplestFirst} tells which really are simpler. */
export function* smaller(value: Value, declared: Shape): Generator<Value> {
  const shape = optionFor(value, declared), { kind } = shape;
  if (kind === "literal") return;
  if (value === true) yield false;
  if (typeof value === "string") yield* smallerTexts(value);
  if (kind === "int") yield* smallerIntegers(BigInt(value as number)).map(integer);
  if (kind === "float") {
    const finite = isNumber(value) ? toDouble(value) : 0;
    yield* smallerFloats(finite).filter(Number.isFinite).map((next) => float(next + 0));
  }
  const items = itemsOf(value), entries = entriesOf(value);
  if (items) {
    const keep = kind !== "tuple" ? 0 : shape.rest ? shape.items.length : items.length;
    for (const rest of shorter(items, keep)) yield collection(kind, rest);
    // Equal items often have to stay equal.
    for (const [at, item] of items.slice(0, MOST_TWINS).entries()) {
      if (keep > 0 || items.indexOf(item, at + 1) < 0) continue;
      for (const next of smaller(item, itemShape(shape, at))) {
        yield collection(kind, items.map((other) => other === item ? next : other));
      }
    }
    for (const [at, item] of items.entries()) {
      for (const next of smaller(item, itemShape(shape, at))) {
        yield collection(kind, items.with(at, next));
      }
    }
  } else if (entries) {
    const as = kind === "record" ? shape : { map: tagOf(value) === "map" };
    for (const next of smallerEntries(entries, shape)) yield keyed(next, as);
  }
}

function weights({ args, kwargs = {} }: Case): number[] {
  const atoms = atomsOf([args, kwargs]);
  const sum = (weigh: (atom: Value) => number): number =>
    atoms.reduce((total: number, atom) => total + weigh(atom), 0);
  return [
    canonicalText([args, kwargs], "compact-utf8").replaceAll("false", "true").length,
    sum((atom) => isNumber(atom) ? Math.abs(toDouble(atom)) : +(atom === true)),
    sum((atom) => typeof atom === "string" ? atom.replace(/[a0]/g, "").length : 0),
    sum((atom) => typeof atom === "string" ? atom.replace(/[aA01]/g, "").length : 0),
  ];
}

/** Shorter as text, then with smaller numbers, then with plainer characters. */
export function simplestFirst(a: Case, b: Case): number {
  const others = weights(b);
  return weights(a).map((weight, at) => weight - others[at]!).find(Boolean) ?? 0;
}
