/** The edge catalogue: for each type, the values at which code most often goes wrong. */
import { float } from "../../../core/json/value.ts";
import type { Value } from "../../../core/replay/value.ts";
import type { Shape } from "../workers/mod.ts";
import { allowed, errorsOf, file, making, standIn } from "./objects.ts";
import { collection, type Entry, keyed } from "./parts.ts";
import { optionsOf } from "./shapes.ts";

const tagged = ($: string, ...payloads: Value[]): Value[] => payloads.map((v) => ({ $, v }));

/** Each starts with an ordinary value, which stands in while another argument is at its edge. */
const SIMPLE: Partial<Record<Shape["kind"], Value[]>> = {
  none: [null],
  undefined: [{ $: "undefined" }],
  bool: [true, false],
  int: [3, 0, 1, 2, -1, 10],
  float: [1.5, 0, 1, -1, 0.5, -2.5, 0.1, 100].map(float),
  bigint: tagged("bigint", "3", "0", "1", "-1", "9007199254740993"),
  string: ["ab", "", "a", " ", "0", "A b", "12", "-1.5"],
  bytes: tagged("bytes", "6162", "", "00", "ff", "c3a9"),
  decimal: tagged("decimal", "1.5", "0", "-1", "0.10", "2.675", "1000"),
  fraction: tagged("fraction", [3, 2], [0, 1], [-1, 3], [7, 1]),
  complex: tagged("complex", [1.5, float(2)], [float(0), float(0)], [float(0), float(-1)]),
  date: tagged("date", "2021-06-15", "1970-01-01", "2020-02-29", "1999-12-31"),
  datetime: tagged("datetime", "2021-06-15T12:30:45", "1970-01-01T00:00:00", "2020-02-29T23:59:59"),
  time: tagged("time", "12:30:45", "00:00:00", "23:59:59.999999"),
  timedelta: tagged("timedelta", [0, 90, 0], [0, 0, 0], [1, 0, 0], [-1, 86399, 0], [365, 0, 1]),
};

const INT: Shape = { kind: "int" }, STRING: Shape = { kind: "string" };

/** What is tried where nothing shows a type. */
export const GUESSES: Shape[] = [
  INT,
  STRING,
  { kind: "list", of: INT },
  { kind: "float" },
  { kind: "list", of: STRING },
  { kind: "bool" },
  { kind: "list", of: { kind: "list", of: INT } },
  { kind: "dict", key: STRING, value: INT },
];

export const FEW_OPTIONS = 4;

const EDGES = new WeakMap<Shape, Value[]>();

/** None, if no value of `shape` can be made. */
export function edgesOf(shape: Shape): Value[] {
  return EDGES.get(shape) ?? EDGES.set(shape, edgesFor(shape)).get(shape)!;
}

function edgesFor(shape: Shape): Value[] {
  switch (shape.kind) {
    case "any":
      return [3, "ab", 0, "", true, 1.5];
    case "union":
      return optionsOf(shape).flatMap(edgesOf);
    case "literal":
      return shape.values;
    case "string":
      return shape.starts ?? SIMPLE.string!.map((text) => allowed(text as string, shape));
    case "function": {
      const answers = edgesOf(shape.returns).slice(0, 3), [usual] = answers;
      if (usual === undefined) return [standIn(shape, [])];
      const failing = errorsOf(shape).flatMap((error) => [[error], [error, usual]]);
      return [...answers.map((it) => [it]), ...failing].map((it) => standIn(shape, it));
    }
    case "path":
      return ["one\ntwo\n", undefined, ""].map((text) => file(shape, "a.txt", text));
    case "made": {
      const needed = [...shape.args, ...shape.kwargs.map((it) => it.shape)];
      if (!needed.every(canMake)) return [];
      const edge = (turn: number) => (of: Shape): Value => edgesOf(of)[turn] ?? edgesOf(of)[0]!;
      return (needed.length > 0 ? [0, 1, 2] : [0]).map((turn) => making(shape, edge(turn)));
    }
    case "list":
    case "set":
    case "frozenset": {
      const all = edgesOf(shape.of.kind === "any" ? INT : shape.of).slice(0, 6);
      const one = all.slice(0, 1), singles = all.map((item) => [item]);
      return [all.slice(0, 4), [], ...singles, [...one, ...one], all]
        .map((items) => collection(shape.kind, items));
    }
    case "tuple": {
      const fixed = shape.items.map(edgesOf);
      if (fixed.some(({ length }) => length === 0)) return [];
      const tails = shape.rest ? edgesOf({ kind: "list", of: shape.rest }) as Value[][] : [[], []];
      return tails.map((tail, turn) =>
        collection("tuple", [...fixed.map((edges) => edges[turn % edges.length]!), ...tail])
      );
    }
    case "dict":
    case "map": {
      const values = edgesOf(shape.value), keys = edgesOf(keyShape(shape)).slice(0, values.length);
      const entries = keys.map((key, at): Entry => [key, values[at]!]);
      return [2, 0, 1].map((size) => keyed(entries.slice(0, size), { map: shape.kind === "map" }));
    }
    case "record": {
      const fields = shape.fields.map((field) => ({ ...field, edges: edgesOf(field.shape) }));
      if (fields.some(({ optional, edges }) => !optional && edges.length === 0)) return [];
      // Many options at once seldom go together.
      const bare = fields.filter(({ optional }) => optional).length > FEW_OPTIONS ? 0 : 2;
      return [0, 1, 2].map((turn) =>
        keyed(
          fields.filter(({ optional, edges }) => !optional || (turn !== bare && edges.length > 0))
            .map(({ name, edges }) => [name, edges[turn % edges.length]!]),
          shape,
        )
      );
    }
    default:
      return SIMPLE[shape.kind] ?? [];
  }
}

/** Keys of no known type are strings, which every language takes. */
export function keyShape({ key }: { key: Shape }): Shape {
  return key.kind === "any" ? STRING : key;
}

export function canMake(shape: Shape): boolean {
  return edgesOf(shape).length > 0;
}
