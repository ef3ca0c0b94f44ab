/** What a parameter with no type has to be, from what its function does with it. */
import ts from "typescript";
import type { Shape } from "../../../workers/types.ts";
import { descendants } from "./literals.ts";
import type { Project } from "./project.ts";
import { ANY } from "./shapes.ts";
import { sourceAt } from "./sources.ts";
import { dotted, isAssignment, nameOf } from "./syntax.ts";

const DATA = [String, Array, Number, Map, Set, Date, RegExp, Uint8Array, Function];
const TYPEOF = new Map<string, ("string" | "float" | "bool")[]>([
  ["string", ["string"]],
  ["number", ["float"]],
  ["boolean", ["bool"]],
  ["function", ["float", "string"]],
]);

function standIn(call: ts.CallExpression): Shape {
  const { parent } = call;
  const isTested = ts.isIfStatement(parent) || ts.isPrefixUnaryExpression(parent) ||
    (ts.isConditionalExpression(parent) && parent.condition === call);
  const isSpread = call.arguments.some(ts.isSpreadElement);
  return {
    kind: "function",
    returns: isTested ? { kind: "bool" } : ANY,
    throws: ["Error"],
    ...ts.isAwaitExpression(call.parent) && { async: true },
    ...!isSpread && { names: call.arguments.map((_, at) => `${at}`) },
  };
}

function record(fields: [string, Shape][], optional: boolean): Shape {
  return {
    kind: "record",
    fields: [...new Map(fields)].map(([name, shape]) => ({ name, shape, optional })),
  };
}

/** The types of data that `test` tells from others, if it asks what `name` is. */
function testedTypes(test: ts.Node, name: string): Shape[] {
  if (ts.isCallExpression(test) && dotted(test.expression) === "Array.isArray") {
    return dotted(test.arguments[0]) === name ? [{ kind: "list", of: ANY }] : [];
  }
  if (!ts.isBinaryExpression(test) || !ts.isStringLiteral(test.right)) return [];
  const isOwn = ts.isTypeOfExpression(test.left) && dotted(test.left.expression) === name;
  return (isOwn && TYPEOF.get(test.right.text) || []).map((kind) => ({ kind }));
}

/** A function that asks what its parameter is has a use for other types, too. */
export function implied(parameter: ts.ParameterDeclaration, path: string, project: Project): Shape {
  const { name, parent } = parameter, used = usedAs(parameter, path, project);
  if (used.kind === "any" || !ts.isIdentifier(name)) return used;
  const others = descendants(parent).flatMap((node) => testedTypes(node, name.text));
  return others.length > 0 ? { kind: "union", of: [used, ...others] } : used;
}

function usedAs(parameter: ts.ParameterDeclaration, path: string, project: Project): Shape {
  const { name, parent: owner } = parameter;
  if (ts.isArrayBindingPattern(name)) return { kind: "list", of: ANY };
  const inside = descendants(owner);
  const callOf = (callee: string, nodes = inside): ts.CallExpression | undefined =>
    nodes.filter(ts.isCallExpression).find((it) => dotted(it.expression) === callee);
  if (ts.isObjectBindingPattern(name)) {
    const fields = name.elements.filter((it) => !it.dotDotDotToken).flatMap(
      (it): [string, Shape][] => {
        const key = nameOf(it.propertyName ?? it.name), call = callOf(dotted(it.name) ?? "");
        return key === undefined ? [] : [[key, call ? standIn(call) : ANY]];
      },
    );
    return record(fields, true);
  }
  // A constructor's parameter goes on being used as a field.
  const field = ts.isConstructorDeclaration(owner) &&
    dotted(inside.filter(isAssignment).find(({ right }) => dotted(right) === name.text)?.left);
  const nodes = field ? descendants(owner.parent) : inside, names = [name.text, field];
  const direct = callOf(name.text) ?? (field && callOf(field, nodes));
  if (direct) return standIn(direct);
  const uses = nodes.filter(ts.isPropertyAccessExpression)
    .filter(({ expression }) => names.includes(dotted(expression) ?? ""));
  const calls = uses.flatMap((it) => callOf(dotted(it)!, nodes) ? [it.name.text] : []);
  if (DATA.some((kind) => calls.every((method) => method in kind.prototype))) return ANY;
  const { module } = sourceAt(path);
  const kind = [...module.nodes.keys()]
    .find((it) =>
      calls.every((method) => module.definitions.get(`${it}.${method}`)?.kind === "method")
    );
  if (kind) return { kind: "instance", type: `${project.inTree(path)}:${module.exportOf(kind)}` };
  return record(
    uses.map((
      it,
    ) => [it.name.text, calls.includes(it.name.text) ? standIn(callOf(dotted(it)!, nodes)!) : ANY]),
    false,
  );
}
