/** The value of an expression that only spells out data. Nothing of the user's is called. */
import ts from "typescript";
import type { Value } from "../../../../../core/replay/value.ts";
import { encode } from "../worker/values.ts";
import { accessOf, bare, childrenOf, dotted, nameOf } from "./syntax.ts";

export type Constants = Map<string, unknown>;

/** Stands for what is not data. */
export const UNKNOWN = Symbol("unknown");

/** A call of a class. */
export class New {
  class: string;
  args: unknown[];

  constructor(name: string, args: unknown[]) {
    this.class = name;
    this.args = args;
  }
}

const MAX_SIZE = 2000, MAX_LENGTH = 200;
const KEYWORDS = new Map<ts.SyntaxKind, unknown>([
  [ts.SyntaxKind.TrueKeyword, true],
  [ts.SyntaxKind.FalseKeyword, false],
  [ts.SyntaxKind.NullKeyword, null],
]);
const GLOBALS: Constants = new Map(Object.entries({ NaN, Infinity, undefined }));
for (const [name, owner] of Object.entries({ Number, Math })) {
  for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
    if (typeof value === "number") GLOBALS.set(`${name}.${key}`, value);
  }
}
const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "**": (a, b) => a ** b,
  "<<": (a, b) => a << b,
};

/** `value` as JSON.stringify is to write it, with its tags, and each number as it is spelled. */
export function tagged(value: unknown): Value {
  const { rawJSON } = JSON as unknown as { rawJSON(text: string): unknown };
  const revive = (_key: string, part: Value, context?: { source: string }): unknown => {
    if (typeof part === "number") return rawJSON(context!.source);
    const { $, class: name, v } = Object(part);
    return $ === "object" && name === New.name ? { $: "new", ...v } : part;
  };
  return JSON.parse(encode(value), revive);
}

function arithmetic(operator: string, a: unknown, b: unknown): unknown {
  if (operator === "+" && typeof a === "string" && typeof b === "string") {
    return a.length + b.length > MAX_SIZE ? UNKNOWN : a + b;
  }
  const apply = ARITHMETIC[operator];
  return apply && typeof a === "number" && typeof b === "number" ? apply(a, b) : UNKNOWN;
}

export function itemsOf(nodes: readonly ts.Node[], scope: Constants): unknown[] | undefined {
  const items = nodes.flatMap((node) => {
    if (!ts.isSpreadElement(node)) return [evaluate(node, scope)];
    const many = evaluate(node.expression, scope);
    return Array.isArray(many) ? many : [UNKNOWN];
  });
  return items.length > MAX_SIZE || items.includes(UNKNOWN) ? undefined : items;
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return Array.isArray(value) || (value as object | undefined)?.constructor === Object;
}

export function memberOf(owner: unknown, key: string | undefined): unknown {
  if (!isPlain(owner) || key === undefined) return UNKNOWN;
  return Object.hasOwn(owner, key) ? owner[key] : undefined;
}

function objectOf({ properties }: ts.ObjectLiteralExpression, scope: Constants): unknown {
  const entries = properties.flatMap((each): [string | undefined, unknown][] => {
    if (ts.isSpreadAssignment(each)) {
      const spread = evaluate(each.expression, scope);
      return isPlain(spread) ? Object.entries(spread) : [[undefined, UNKNOWN]];
    }
    const value = ts.isPropertyAssignment(each) ? each.initializer : each;
    return [[
      nameOf(each.name),
      evaluate(ts.isShorthandPropertyAssignment(value) ? value.name : value, scope),
    ]];
  });
  const isData = entries.every(([key, value]) => key !== undefined && value !== UNKNOWN);
  return isData ? Object.fromEntries(entries) : UNKNOWN;
}

function made(name: string, args: unknown[]): unknown {
  const [first = [], ...rest] = args;
  if (name === "Date") {
    if (args.length === 0 || args.some((each) => !/number|string/.test(typeof each))) {
      return UNKNOWN;
    }
    return new Date(
      rest.length > 0 ? Date.UTC(first as number, ...rest as number[]) : first as string,
    );
  }
  if (name === "Set" && Array.isArray(first)) return new Set(first);
  if (name === "Map" && Array.isArray(first) && first.every(Array.isArray)) {
    return new Map(first as [unknown, unknown][]);
  }
  return new New(name, args);
}

function called(node: ts.CallExpression | ts.NewExpression, scope: Constants): unknown {
  const args = itemsOf(node.arguments ?? [], scope), name = dotted(node.expression);
  if (!args) return UNKNOWN;
  if (ts.isNewExpression(node)) return name ? made(name.split(".").at(-1)!, args) : UNKNOWN;
  if (name === "Math.pow") return arithmetic("**", args[0], args[1]);
  if (name === "Object.freeze") return args[0];
  const access = accessOf(node.expression), [times] = args;
  if (access?.name !== "repeat" || typeof times !== "number" || times < 0) return UNKNOWN;
  const text = evaluate(access.owner, scope);
  return typeof text === "string" && (text.length + 1) * times <= MAX_SIZE
    ? text.repeat(times)
    : UNKNOWN;
}

function regexOf({ text }: ts.RegularExpressionLiteral): unknown {
  const end = text.lastIndexOf("/");
  try {
    return new RegExp(text.slice(1, end), text.slice(end + 1));
  } catch {
    return UNKNOWN;
  }
}

/** {@link UNKNOWN} if it is not data. */
export function evaluate(given: ts.Node | undefined, scope: Constants): unknown {
  if (given === undefined) return UNKNOWN;
  const node = bare(given), name = dotted(node) ?? "", access = accessOf(node);
  if (KEYWORDS.has(node.kind)) return KEYWORDS.get(node.kind);
  for (const known of [scope, GLOBALS]) if (known.has(name)) return known.get(name);
  if (access) return memberOf(evaluate(access.owner, scope), access.name);
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (ts.isBigIntLiteral(node)) return BigInt(node.text.slice(0, -1));
  if (ts.isRegularExpressionLiteral(node)) return regexOf(node);
  if (ts.isVoidExpression(node) || ts.isOmittedExpression(node)) return undefined;
  if (ts.isArrayLiteralExpression(node)) return itemsOf(node.elements, scope) ?? UNKNOWN;
  if (ts.isObjectLiteralExpression(node)) return objectOf(node, scope);
  if (ts.isCallOrNewExpression(node)) return called(node, scope);
  if (ts.isTemplateExpression(node)) {
    const parts = itemsOf(node.templateSpans.map(({ expression }) => expression), scope);
    if (!parts || parts.some((part) => typeof part === "object")) return UNKNOWN;
    return node.head.text +
      parts.map((part, at) => part + node.templateSpans[at]!.literal.text).join("");
  }
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken) {
    const value = evaluate(node.operand, scope);
    return typeof value === "number" || typeof value === "bigint" ? -value : UNKNOWN;
  }
  if (!ts.isBinaryExpression(node) || !(node.operatorToken.getText() in ARITHMETIC)) return UNKNOWN;
  const right = evaluate(node.right, scope);
  if (right === UNKNOWN) return UNKNOWN;
  return arithmetic(node.operatorToken.getText(), evaluate(node.left, scope), right);
}

/** The number, short string or key that one node spells out, if it does. */
export function literalOf(node: ts.Node, scope: Constants): number | string | undefined {
  const isKeyed = ts.isObjectLiteralElementLike(node) && ts.isObjectLiteralExpression(node.parent);
  const isValue = ts.isLiteralExpression(node) || ts.isPrefixUnaryExpression(node) ||
    ts.isBinaryExpression(node);
  const value = isKeyed || (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent))
    ? nameOf("propertyName" in node && node.propertyName || node.name)
    : ts.isTemplateLiteralToken(node)
    ? node.text
    : isValue && evaluate(node, scope);
  const isShort = typeof value === "string" && value.length <= MAX_LENGTH;
  return isShort || Number.isFinite(value) ? value as number | string : undefined;
}

/** The regular expression that one node spells out, if it does. */
export function patternOf(node: ts.Node, scope: Constants): string | undefined {
  if (ts.isRegularExpressionLiteral(node)) return node.text.slice(1, node.text.lastIndexOf("/"));
  const isCall = ts.isCallOrNewExpression(node) && dotted(node.expression) === "RegExp";
  const pattern = isCall && evaluate(node.arguments?.[0], scope);
  return typeof pattern === "string" ? pattern : undefined;
}

/** `node`, and all that runs inside it. */
export function descendants(node: ts.Node): ts.Node[] {
  const found = [node];
  for (const each of found) found.push(...childrenOf(each));
  return found.sort((a, b) => a.pos - b.pos);
}
