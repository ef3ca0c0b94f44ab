/** The layout of Lean's expressions, and the names that they mention. */
import type { Constant } from "./constant.ts";
import type { Heap, ObjectShape, Ref } from "./heap.ts";

/** In the order of `Expr`'s constructors: a word, the count of fields, and those that are children. */
const NODES = [
  ["var", 1, []],
  ["free variable", 1, []],
  ["metavariable", 1, []],
  ["sort", 1, []],
  ["const", 2, []],
  ["app", 2, [0, 1]],
  ["fun", 3, [1, 2]],
  ["pi", 3, [1, 2]],
  ["let", 4, [1, 2, 3]],
  ["literal", 1, []],
  ["metadata", 2, [1]],
  ["proj", 3, [2]],
] as const;
const EXPRESSION: ObjectShape = {
  what: "an expression",
  fields: NODES.map(([, fields]) => fields),
};

export interface ExpressionNode {
  word: typeof NODES[number][0];
  children: Ref[];
}

export function readNode(heap: Heap, expression: Ref): ExpressionNode {
  const [word, , children] = NODES[heap.tag(expression, EXPRESSION)]!;
  return { word, children: children.map((index) => heap.field(expression, index)) };
}

/** The names that a constant mentions. A theorem's value counts only `withProofs`. */
export function mentions(constant: Constant, withProofs: boolean): Set<string> {
  const { module: { heap, names }, kind, type, value } = constant;
  const found = new Set(constant.related), seen = new Set<Ref>(), pending = [type];
  if (value !== undefined && (withProofs || kind !== "theorem")) pending.push(value);
  for (let next; (next = pending.pop()) !== undefined;) {
    if (seen.has(next)) continue;
    seen.add(next);
    const { word, children } = readNode(heap, next);
    if (word === "const" || word === "proj") found.add(names.text(heap.field(next, 0)));
    pending.push(...children);
  }
  return found;
}
