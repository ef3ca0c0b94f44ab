/** The types that hints, defaults and examples show together. */
import { isInteger, isNumber, type JsonObject } from "../../../core/json/value.ts";
import { same } from "../../../core/json/writer.ts";
import { partsOf, tagOf, type Value } from "../../../core/replay/value.ts";
import type { Shape, ShapeField } from "../workers/mod.ts";
import { distinct, entriesOf, itemsOf } from "./parts.ts";

export const ANY: Shape = { kind: "any" };

/** Examples of more kinds than this show that any kind is meant. */
const MIXED = 3;
const NO_NAMES: ReadonlySet<string> = new Set();
const TAGGED_KINDS = [
  "undefined",
  "float",
  "bigint",
  "bytes",
  "decimal",
  "fraction",
  "complex",
  "date",
  "datetime",
  "time",
  "timedelta",
  "regex",
] as const;

export function optionsOf(shape: Shape): Shape[] {
  return shape.kind === "union" ? shape.of.flatMap(optionsOf) : [shape];
}

/** Whether `shape` says nothing, or only that the value may be missing. */
export function isUnknown(shape: Shape): boolean {
  return optionsOf(shape).every(({ kind }) => ["any", "none", "undefined"].includes(kind));
}

/** `names` are the words of the source: an object with such a key is a record, and any other a table. */
export function shapeOf(value: Value, names = NO_NAMES): Shape {
  if (value === null) return { kind: "none" };
  if (typeof value === "boolean") return { kind: "bool" };
  if (typeof value === "string") return { kind: "string" };
  if (isNumber(value)) return { kind: isInteger(value) ? "int" : "float" };
  const tag = tagOf(value), items = itemsOf(value), entries = entriesOf(value);
  const shapes = (values: Value[]): Shape[] => values.map((item) => shapeOf(item, names));
  if (items && tag === "tuple") return { kind: "tuple", items: shapes(items) };
  if (items) return { kind: (tag ?? "list") as "list", of: merged(shapes(items)) };
  if (entries === undefined) {
    if (tag === "result") return { kind: "opaque", name: tag };
    if (tag === "path") return { kind: tag, class: (value as JsonObject).class as "str" };
    if (tag === "function") {
      const answers = partsOf(value).filter((answer) => answer !== null && !tagOf(answer));
      return { kind: tag, returns: merged(shapes(answers)) };
    }
    const kind = TAGGED_KINDS.find((known) => known === tag);
    return kind ? { kind } : { kind: "literal", values: [value] };
  }
  if ((value as JsonObject).enum) return { kind: "literal", values: [value] };
  if (tag === "object" || (!tag && entries.some(([key]) => names.has(key as string)))) {
    const fields = entries.map(([name, field]) => (
      { name: name as string, shape: shapeOf(field, names), optional: false }
    ));
    return { kind: "record", fields, class: tag && (value as JsonObject).class as string };
  }
  return {
    kind: tag === "map" ? "map" : "dict",
    key: merged(shapes(entries.map(([key]) => key))),
    value: merged(shapes(entries.map(([, item]) => item))),
  };
}

function mergedFields(a: ShapeField[], b: ShapeField[]): ShapeField[] {
  return [...Map.groupBy([...a, ...b], ({ name }) => name)].map(([name, both]) => ({
    name,
    shape: merged(both.map(({ shape }) => shape)),
    optional: both.length < 2 || both.some(({ optional }) => optional),
  }));
}

/** One shape for two of a kind, or nothing if they are of different kinds. */
function joined(a: Shape, b: Shape): Shape | undefined {
  // An empty object, such as the default of an options argument, fits any record.
  if (a.kind === "dict" && b.kind === "record") return joined(b, a);
  if (a.kind === "record" && b.kind === "dict" && !a.class && isUnknown(b.value)) {
    return { ...a, fields: mergedFields(a.fields, []) };
  }
  // A default or an example of a hinted choice, such as `Literal["up", "down"]`, does not widen it.
  if (a.kind === "literal" && a.values.some((value) => shapeOf(value).kind === b.kind)) {
    return a;
  }
  // Nor does an array widen a hinted tuple, which JavaScript has no other way to write.
  if (a.kind === "tuple" && b.kind === "list" && a.hinted) return a;
  if (a.kind !== b.kind) return undefined;
  if (a.kind === "instance") return a.type === (b as typeof a).type ? a : undefined;
  if (a.kind === "made") return a.call === (b as typeof a).call ? a : undefined;
  if (a.kind === "literal") return { ...a, values: distinct([a, b as typeof a].flatMap(valuesOf)) };
  if ("key" in a && "key" in b) {
    return { ...a, key: merged([a.key, b.key]), value: merged([a.value, b.value]) };
  }
  if (a.kind === "record" && b.kind === "record") {
    return a.class === b.class ? { ...a, fields: mergedFields(a.fields, b.fields) } : undefined;
  }
  if (a.kind === "tuple" && b.kind === "tuple") {
    if (!a.rest && !b.rest && a.items.length === b.items.length) {
      return { ...a, items: a.items.map((item, at) => merged([item, b.items[at]!])) };
    }
    const rest = merged([...a.items, ...b.items, a.rest ?? ANY, b.rest ?? ANY]);
    return { kind: "tuple", items: [], rest };
  }
  if (a.kind === "list" || a.kind === "set" || a.kind === "frozenset") {
    return { ...a, of: merged([a.of, (b as typeof a).of]) };
  }
  return a;
}

function valuesOf({ values }: { values: Value[] }): Value[] {
  return values;
}

/** What may be any of `shapes`. `any` gives way to whatever says more. */
export function merged(shapes: Shape[]): Shape {
  const options: Shape[] = [];
  for (const shape of shapes.flatMap(optionsOf)) {
    const at = options.findIndex((option) => joined(option, shape));
    if (at < 0) options.push(shape);
    else options[at] = joined(options[at]!, shape)!;
  }
  const known = options.filter(({ kind }) => kind !== "any");
  const of = known.length > MIXED || isUnknown({ kind: "union", of: options }) ? options : known;
  return of.length > 1 ? { kind: "union", of } : of[0] ?? ANY;
}

/** A hint with the shapes of its examples. Its own options stay apart, as a mixture is of neither type. */
export function widened(hint: Shape, shown: Shape[]): Shape {
  const rivals = (shape: Shape): number => optionsOf(hint).filter((it) => joined(it, shape)).length;
  const apart = optionsOf(hint).filter((it) => /tuple|record/.test(it.kind) && rivals(it) > 1);
  if (apart.length === 0) return merged([hint, ...shown]);
  const rest = [...optionsOf(hint), ...shown].filter((it) => !apart.some((one) => joined(one, it)));
  return { kind: "union", of: [...apart, ...rest.length > 0 ? optionsOf(merged(rest)) : []] };
}

/** Of several tuples or records, whether `value` is of this one. */
function isOf(value: Value, option: Shape): boolean {
  if (option.kind === "tuple") return itemsOf(value)?.length === option.items.length;
  const entries = new Map(entriesOf(value));
  return option.kind === "record" &&
    option.fields.every(({ name, shape, optional }) =>
      entries.has(name)
        ? shape.kind !== "literal" || shape.values.some((it) => same(it, entries.get(name)))
        : optional
    );
}

/** The option of `shape` that `value` is, or else the shape of the value itself. */
export function optionFor(value: Value, shape: Shape): Shape {
  if (shape.kind === "list" && Array.isArray(value)) return shape;
  const own = shapeOf(value), options = optionsOf(shape);
  const tuple = Array.isArray(value) &&
    options.find((it) => it.kind === "tuple" && it.hinted && isOf(value, it));
  if (tuple) return tuple;
  const isKeyed = (option: Shape): boolean => ["dict", "map", "record"].includes(option.kind);
  return (options.length > 1 && isKeyed(own) || own.kind === "tuple"
    ? options.find((option) =>
      isOf(value, option) && (option.kind === "tuple") === (own.kind === "tuple")
    )
    : undefined) ??
    options.find((option) => option.kind === own.kind && own.kind !== "literal") ??
    options.find((option) =>
      option.kind === "literal"
        ? option.values.some((known) => same(known, value))
        : isKeyed(option) && isKeyed(own)
    ) ?? own;
}

/** The shape of the item at `place` in a list, a tuple or a set. */
export function itemShape(shape: Shape, place: number): Shape {
  if (shape.kind === "tuple") return shape.items[place] ?? shape.rest ?? ANY;
  return "of" in shape && shape.kind !== "union" ? shape.of : ANY;
}
