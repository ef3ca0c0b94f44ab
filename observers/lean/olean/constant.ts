/** A `ConstantInfo`, with its expressions left unread. */
import type { ObjectShape, Ref } from "./heap.ts";
import type { Module } from "./module.ts";

/** In the order of `ConstantInfo`'s constructors, with the count of object fields of each value. */
const KINDS = [
  ["axiom", 1],
  ["def", 4],
  ["theorem", 3],
  ["opaque", 3],
  ["quot", 1],
  ["inductive", 6],
  ["constructor", 5],
  ["recursor", 7],
] as const;
const INFO: ObjectShape = { what: "a constant", fields: KINDS.map(() => 1) };
const SIGNATURE: ObjectShape = { what: "a constant's signature", fields: [3] };

export interface Constant {
  module: Module;
  name: string;
  kind: typeof KINDS[number][0];
  universes: string[];
  type: Ref;
  value?: Ref;
  /** What it mentions outside its expressions. */
  related: string[];
  inductive?: { parameters: bigint; constructors: string[] };
  /** For a theorem, the theorems that were declared together with it. */
  block?: string[];
  /** For an axiom, whether it is unsafe. */
  unsafe?: boolean;
}

export function kindOf({ heap }: Module, info: Ref): Constant["kind"] {
  return KINDS[heap.tag(info, INFO)]![0];
}

/** Reads the constant that `module` lists as `name`. */
export function readConstant(module: Module, name: string, info: Ref): Constant {
  const { heap, names } = module;
  const [kind, fields] = KINDS[heap.tag(info, INFO)]!, body = heap.field(info, 0);
  heap.tag(body, { what: `the fields of ${kind} ${name}`, fields: [fields] });
  const field = (index: number): Ref => heap.field(body, index), signature = field(0);
  heap.tag(signature, SIGNATURE);
  const own = names.text(heap.field(signature, 0));
  if (own !== name) heap.malformed(`it lists ${own} as ${name}`);
  const universes = names.list(heap.field(signature, 1)), type = heap.field(signature, 2);
  const common = { module, name, kind, universes, type, related: [] };
  switch (kind) {
    case "axiom":
      return { ...common, unsafe: heap.flag(body, fields) };
    case "quot":
      return common;
    case "def":
    case "opaque":
      return { ...common, value: field(1) };
    case "theorem":
      return { ...common, value: field(1), block: names.list(field(2)) };
    case "inductive": {
      const inductive = { parameters: heap.natural(body, 1), constructors: names.list(field(4)) };
      const related = [...inductive.constructors, ...names.list(field(3))];
      return { ...common, inductive, related };
    }
    case "constructor":
      return { ...common, related: [names.text(field(1))] };
    case "recursor":
      return { ...common, related: names.list(field(1)) };
  }
}
