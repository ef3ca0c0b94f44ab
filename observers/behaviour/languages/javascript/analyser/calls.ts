/** The calls with literal arguments in a test, a document or a comment. */
import ts from "typescript";
import type { Call } from "../../outline.ts";
import { type Constants, evaluate, itemsOf, memberOf, New, tagged, UNKNOWN } from "./literals.ts";
import {
  accessOf,
  bare,
  childrenOf,
  dotted,
  type Imported,
  importsOf,
  isAssignment,
  isFunction,
  nameOf,
  required,
} from "./syntax.ts";

const MAX_SCOPES = 300;

function bind(target: ts.Node, value: unknown, scope: Constants): void {
  const name = dotted(target);
  if (name) scope.set(name, value);
  else if (ts.isVariableDeclarationList(target)) bind(target.declarations[0]!.name, value, scope);
  else if (ts.isArrayBindingPattern(target)) bindEach(target.elements, value, scope);
  else if (ts.isObjectBindingPattern(target)) {
    for (const each of target.elements) {
      bind(each.name, memberOf(value, nameOf(each.propertyName ?? each.name)), scope);
    }
  }
}

function bindEach(targets: readonly ts.Node[], row: unknown, scope: Constants): void {
  targets.forEach((each, at) => {
    if (!ts.isBindingElement(each) && !ts.isParameter(each)) return;
    const isRest = each.dotDotDotToken && Array.isArray(row);
    bind(each.name, isRest ? row.slice(at) : memberOf(row, `${at}`), scope);
  });
}

/** The rows of a table that are data: one that is not costs only itself. */
function rowsOf(given: ts.Node | undefined, scope: Constants): unknown[] {
  const table = given && bare(given);
  if (!table) return [];
  if (ts.isArrayLiteralExpression(table)) {
    return table.elements.flatMap((each) => itemsOf([each], scope) ?? []);
  }
  if (ts.isTemplateExpression(table)) {
    const names = table.head.text.match(/[\w$]+/g) ?? ["_"];
    const cells = table.templateSpans.map(({ expression }) => evaluate(expression, scope));
    return [...Map.groupBy(cells, (_, at) => Math.floor(at / names.length)).values()]
      .filter((row) => !row.includes(UNKNOWN))
      .map((row) => Object.fromEntries(names.map((name, column) => [name, row[column]])));
  }
  const isEntries = ts.isCallExpression(table) && dotted(table.expression) === "Object.entries";
  const value = evaluate(isEntries ? table.arguments[0] : table, scope);
  return isEntries ? Object.entries(Object(value)) : Array.isArray(value) ? value : [];
}

/** A scope for each row of a table. */
function over(
  table: ts.Node | undefined,
  scopes: Constants[],
  take: (row: unknown, scope: Constants) => void,
): Constants[] {
  return scopes.values().flatMap((scope) => {
    const rows = rowsOf(table, scope);
    return (rows.length > 0 ? rows : [UNKNOWN]).values().map((row) => {
      const own = new Map(scope);
      take(row, own);
      return own;
    });
  }).take(MAX_SCOPES).toArray();
}

/** The table over which a call runs its function, and whether each row is a list of arguments. */
function tableOf({ expression: callee }: ts.CallExpression): [ts.Node | undefined, boolean] {
  const access = accessOf(callee);
  if (/^(forEach|map)$/.test(access?.name ?? "")) return [access!.owner, false];
  const [runner, table] = ts.isTaggedTemplateExpression(callee)
    ? [callee.tag, callee.template]
    : ts.isCallExpression(callee)
    ? [callee.expression, callee.arguments[0]]
    : [];
  return [/\.(each|for)$/.test(dotted(runner) ?? "") ? table : undefined, true];
}

class Finder {
  readonly found: Call[] = [];
  readonly #imports = new Map<string, Imported>();
  readonly #names: Set<string>;

  constructor(names: string[]) {
    this.#names = new Set(names);
  }

  /** With no `given` arguments, `callee` is only read, as a getter is. */
  #call(callee: ts.Node, given: readonly ts.Node[] | undefined, scopes: Constants[]): void {
    const access = accessOf(callee), direct = required(callee);
    const [first = "", ...rest] = (dotted(callee) ?? access?.name ?? "").split(".");
    const from = direct ?? this.#imports.get(first);
    const name = [from?.name ?? first, ...direct ? [] : rest].filter(Boolean).join(".") ||
      (from ? "default" : "");
    const last = name.split(".").at(-1)!;
    // A class that is a default export goes by the name that the test gives it.
    const isClass = last === "default" && /^[A-Z]/.test(first) && this.#names.has(first);
    for (const scope of isClass || this.#names.has(last) ? scopes : []) {
      const items = itemsOf(given ?? [], scope), on = evaluate(access?.owner, scope);
      if (!items) continue;
      const args = items.map(tagged);
      if (isClass && given) this.found.push({ name: first, args });
      if (on instanceof New) this.found.push({ name: last, on: tagged(on), args });
      else if (given) this.found.push({ name, module: from?.module, args });
    }
  }

  visit(node: ts.Node, scopes: Constants[]): void {
    for (const [local, from] of importsOf(node)) this.#imports.set(local, from);
    const callee = ts.isCallOrNewExpression(node) ? node.expression : undefined;
    if (ts.isCallOrNewExpression(node)) this.#call(node.expression, node.arguments ?? [], scopes);
    else if (ts.isPropertyAccessExpression(node)) this.#call(node, undefined, scopes);
    const [table, spread] = ts.isCallExpression(node) ? tableOf(node) : [];
    for (const child of childrenOf(node)) {
      if (child === callee) this.visit(accessOf(child)?.owner ?? child, scopes);
      else if (ts.isForOfStatement(node) && child === node.statement) {
        this.visit(
          child,
          over(node.expression, scopes, (row, it) => bind(node.initializer, row, it)),
        );
      } // What a set-up assigns is there for the tests that follow.
      else if (!isFunction(child) || /^before/.test(dotted(callee) ?? "")) {
        this.visit(child, scopes);
      } else {
        const take = (row: unknown, scope: Constants): void =>
          bindEach(
            child.parameters,
            row === UNKNOWN || (spread && Array.isArray(row)) ? row : [row],
            scope,
          );
        this.visit(child, over(table, scopes, take));
      }
    }
    const [target, value] = ts.isVariableDeclaration(node)
      ? [node.name, node.initializer]
      : isAssignment(node)
      ? [node.left, node.right]
      : [];
    for (const scope of target ? scopes : []) bind(target!, evaluate(value, scope), scope);
  }
}

/** `files` share one scope. The parser reads on past what is not code, such as a call's output. */
export function callsIn(files: ts.SourceFile[], names: string[]): Call[] {
  const finder = new Finder(names), scopes = [new Map()];
  for (const file of files) finder.visit(file, scopes);
  return finder.found;
}
