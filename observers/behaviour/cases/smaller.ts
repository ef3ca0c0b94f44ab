/** Simpler values of the same type, boldest first, and the order in which simple is measured. */
import { float, isNumber, type JsonObject, toDouble } from "../../../core/json/value.ts";
import { canonicalText } from "../../../core/json/writer.ts";
import type { Case } from "../../../core/replay/steps.ts";
import { partsOf, tagOf, type Value } from "../../../core/replay/value.ts";
import type { Shape } from "../workers/mod.ts";
import { integer } from "./numbers.ts";
import { allowed } from "./objects.ts";
import {
  atomsOf,
  bytesOf,
  collection,
  entriesOf,
  type Entry,
  itemsOf,
  keyed,
  spelledBy,
} from "./parts.ts";
import { ANY, itemShape, optionFor } from "./shapes.ts";
import { tokensOf } from "./texts.ts";

const MOST_TWINS = 8, MOST_TOKENS = 40;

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
  if (text.length <= 1) yield* "ab";
  for (const rest of shorter(characters)) yield rest.join("");
  for (const character of new Set(characters)) {
    for (const plain of /\d/.test(character) ? "01" : "aA") yield text.replaceAll(character, plain);
  }
}

/** How many characters lie between what two texts start and end with alike. */
export function distance(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  let start = 0, end = 0;
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a.at(-1 - end) === b.at(-1 - end)) end++;
  return a.length + b.length - 2 * (start + end);
}

/** Texts that are partly `text`, and partly a real `example`. */
export function* blends(text: string, example: string): Generator<string> {
  const own = tokensOf(text).slice(0, MOST_TOKENS), real = tokensOf(example).slice(0, MOST_TOKENS);
  yield example;
  for (let keep = 1; keep <= own.length; keep++) {
    for (const cut of new Set([keep, 1, 0])) {
      yield [...real.slice(0, Math.max(0, real.length - cut)), ...own.slice(-keep)].join("");
      yield [...own.slice(0, keep), ...real.slice(cut)].join("");
    }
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
  if (kind === "function") {
    const answers = partsOf(value);
    for (const v of smaller(answers, { kind: "list", of: shape.returns })) {
      if ((v as Value[]).length > 0) yield { ...value as JsonObject, v };
    }
  }
  if (kind === "path") {
    const { text = "" } = value as { text?: string };
    yield* smallerTexts(text).map((text) => ({ ...value as JsonObject, text }));
  }
  if (kind === "bytes") {
    const texts = smallerTexts(spelledBy(value) as string);
    yield* texts.map((text) => ({ ...value as JsonObject, ...bytesOf(text) }));
  }
  if (value === true) yield false;
  if (typeof value === "boolean" && declared.kind === "any") yield* [0, 1, 2];
  if (kind === "string") yield* smallerTexts(value as string).map((text) => allowed(text, shape));
  if (kind === "int") yield* smallerIntegers(BigInt(value as number)).map(integer);
  if (kind === "float") {
    const finite = isNumber(value) ? toDouble(value) : 0;
    yield* smallerFloats(finite).filter(Number.isFinite).map((next) => float(next + 0));
  }
  const items = itemsOf(value), entries = entriesOf(value);
  if (items) {
    const keep = kind !== "tuple" ? 0 : shape.rest ? shape.items.length : items.length;
    for (const rest of shorter(items, keep)) yield collection(tagOf(value), rest);
    // Equal items often have to stay equal.
    for (const [at, item] of items.slice(0, MOST_TWINS).entries()) {
      if (keep > 0 || items.indexOf(item, at + 1) < 0) continue;
      for (const next of smaller(item, itemShape(shape, at))) {
        yield collection(tagOf(value), items.map((other) => other === item ? next : other));
      }
    }
    for (const [at, item] of items.entries()) {
      for (const next of smaller(item, itemShape(shape, at))) {
        yield collection(tagOf(value), items.with(at, next));
      }
    }
  } else if (entries) {
    const as = kind === "record" ? shape : { map: tagOf(value) === "map" };
    for (const next of smallerEntries(entries, shape)) yield keyed(next, as);
  }
}

function weights(steps: Case): number[] {
  const all = steps.map(({ args, kwargs = {}, wait = 0 }) => [args, kwargs, wait]);
  const atoms = atomsOf(all), text = canonicalText(all, "compact-utf8").replaceAll("false", "true");
  const sum = (weigh: (atom: Value) => number): number =>
    atoms.reduce((total: number, atom) => total + weigh(atom), 0);
  return [
    steps.length,
    // In a scenario, an empty key would look like the cause.
    text.length + (steps.length > 1 ? 2 * atoms.filter((atom) => atom === "").length : 0),
    sum((atom) => isNumber(atom) ? Math.abs(toDouble(atom)) : +(atom === true)),
    sum((atom) => typeof atom === "string" ? atom.replace(/[a0]/g, "").length : 0),
    sum((atom) => typeof atom === "string" ? atom.replace(/[aA01]/g, "").length : 0),
    sum((atom) => +(atom === "0")),
  ];
}

/** With fewer steps, then shorter as text, then with smaller numbers, then with plainer characters. */
export function simplestFirst(a: Case, b: Case): number {
  const others = weights(b);
  return weights(a).map((weight, at) => weight - others[at]!).find(Boolean) ?? 0;
}
