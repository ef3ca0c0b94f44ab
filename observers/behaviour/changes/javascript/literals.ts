/** The value of an expression that only spells out data. */
import { isNumber, isObject, toDouble } from "../../../../core/json/value.ts";
import { tagOf, type Value } from "../../../../core/replay/value.ts";
import { numberValue } from "../../drivers/describe/tokens.ts";
import { dotted, nameOf, type Syntax } from "./syntax.ts";

export type Scope = Map<string, Value>;

const MAX_SIZE = 2000;
const UNDEFINED = { $: "undefined" };
const NUMBERS = new Map<string, unknown>([
  ["NaN", NaN],
  ["Infinity", Infinity],
  ...Object.entries({ Number, Math }).flatMap(([name, owner]) =>
    Object.entries(Object.getOwnPropertyDescriptors(owner))
      .map(([key, { value }]): [string, unknown] => [`${name}.${key}`, value])
  ),
]);
const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "**": (a, b) => a ** b,
  "<<": (a, b) => a << b,
};

function numberOf(value: Value | undefined): number | undefined {
  if (isNumber(value)) return toDouble(value);
  if (tagOf(value) !== "float") return undefined;
  return { inf: Infinity, "-inf": -Infinity }[(value as { v: string }).v] ?? NaN;
}

function arithmetic(operator: string, left?: Value, right?: Value): Value | undefined {
  if (operator === "+" && typeof left === "string" && typeof right === "string") {
    return left.length + right.length > MAX_SIZE ? undefined : left + right;
  }
  const a = numberOf(left), b = numberOf(right), apply = ARITHMETIC[operator];
  return a === undefined || b === undefined || !apply ? undefined : numberValue(apply(a, b));
}

export function itemsOf(nodes: Syntax[] | undefined, scope: Scope): Value[] | undefined {
  const items: Value[] = [];
  for (const node of nodes ?? []) {
    const many = node?.type === "SpreadElement";
    const value = node ? evaluate(many ? node.argument : node, scope) : UNDEFINED;
    if (value === undefined || (many && !Array.isArray(value))) return undefined;
    items.push(...(many ? value as Value[] : [value]));
  }
  return items.length > MAX_SIZE ? undefined : items;
}

function objectOf({ properties = [] }: Syntax, scope: Scope): Value | undefined {
  const entries: [string, Value | undefined][] = [];
  for (const { key, computed, value, argument } of properties) {
    const item = evaluate(argument ?? value as Syntax, scope), name = nameOf(key, computed);
    if (argument && isObject(item) && !tagOf(item)) entries.push(...Object.entries(item));
    else if (item === undefined || name === undefined || name === "$") return undefined;
    else entries.push([name, item]);
  }
  return Object.fromEntries(entries);
}

function made(name: string, args: Value[]): Value | undefined {
  const [first = []] = args;
  if (name === "Date") {
    const plain = args.length > 0 && args.every((each) => typeof each !== "object");
    const [year = 0, ...rest] = args as number[];
    const text = plain && new Date(rest.length > 0 ? Date.UTC(year, ...rest) : year).toJSON();
    return text ? { $: "datetime", v: text } : undefined;
  }
  if (name === "Set" && Array.isArray(first)) return { $: "set", v: first };
  const pairs = Array.isArray(first) && first.every((p) => Array.isArray(p) && p.length === 2);
  if (name === "Map" && pairs) return { $: "map", v: first };
  return { $: "new", class: name, args };
}

function called(node: Syntax, scope: Scope): Value | undefined {
  const args = itemsOf(node.arguments, scope), name = dotted(node.callee);
  if (!args) return undefined;
  if (node.type === "NewExpression") return name && made(name.split(".").at(-1)!, args);
  if (name === "Math.pow") return arithmetic("**", args[0], args[1]);
  if (name === "Object.freeze") return args[0];
  const [times] = args;
  if (nameOf(node.callee!.property) !== "repeat" || typeof times !== "number") return undefined;
  const text = evaluate(node.callee!.object, scope);
  const small = typeof text === "string" && times >= 0 && text.length * times <= MAX_SIZE;
  return small ? text.repeat(times) : undefined;
}

export function memberOf(owner: Value | undefined, key: string | undefined): Value | undefined {
  const holds = Array.isArray(owner) || (isObject(owner) && !tagOf(owner));
  if (!holds || key === undefined) return undefined;
  return Object.hasOwn(owner, key) ? (owner as Record<string, Value>)[key] : UNDEFINED;
}

/** `undefined` if it is not data. */
export function evaluate(node: Syntax | undefined, scope: Scope): Value | undefined {
  switch (node?.type) {
    case "Literal":
      if (node.regex) return { $: "regex", v: [node.regex.pattern, node.regex.flags] };
      if (node.bigint) return { $: "bigint", v: node.bigint };
      return node.number ? numberValue(Number(node.number)) : node.value as Value ?? null;
    case "TemplateLiteral": {
      const parts = itemsOf(node.expressions, scope);
      if (!parts || parts.some((part) => typeof part === "object")) return undefined;
      return node.quasis!.map(({ cooked = "" }, at) => `${cooked}${parts[at] ?? ""}`).join("");
    }
    case "Identifier":
    case "MemberExpression": {
      const name = dotted(node) ?? "", known = NUMBERS.get(name);
      if (scope.has(name)) return scope.get(name);
      if (typeof known === "number") return numberValue(known);
      if (name === "undefined") return UNDEFINED;
      return memberOf(evaluate(node.object, scope), nameOf(node.property, node.computed));
    }
    case "UnaryExpression": {
      const { operator, argument } = node;
      if (operator === "-" && argument!.bigint) return { $: "bigint", v: `-${argument!.bigint}` };
      if (operator !== "-" && operator !== "+") return operator === "void" ? UNDEFINED : undefined;
      return arithmetic("*", operator === "-" ? -1 : 1, evaluate(argument, scope));
    }
    case "BinaryExpression":
      return arithmetic(node.operator!, evaluate(node.left, scope), evaluate(node.right, scope));
    case "ArrayExpression":
      return itemsOf(node.elements, scope);
    case "ObjectExpression":
      return objectOf(node, scope);
    case "NewExpression":
    case "CallExpression":
      return called(node, scope);
  }
}
