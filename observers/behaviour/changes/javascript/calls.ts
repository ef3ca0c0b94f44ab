/** The calls with literal arguments in a test or a document. */
import { isObject } from "../../../../core/json/value.ts";
import { tagOf, type Value } from "../../../../core/replay/value.ts";
import type { Call } from "../outline.ts";
import { evaluate, itemsOf, memberOf, type Scope } from "./literals.ts";
import {
  boundBy,
  childrenOf,
  dotted,
  type Imported,
  importsOf,
  isFunction,
  nameOf,
  required,
  type Syntax,
} from "./syntax.ts";

const MAX_SCOPES = 300;

function bind(target: Syntax | undefined, value: Value | undefined, scope: Scope): void {
  if (!target) return;
  const name = dotted(target);
  if (value === undefined) (name ? [name] : boundBy(target)).forEach((each) => scope.delete(each));
  else if (name) scope.set(name, value);
  else if (target.elements) {
    for (const [at, each] of target.elements.entries()) {
      if (each?.argument && Array.isArray(value)) bind(each.argument, value.slice(at), scope);
      else bind(each, memberOf(value, `${at}`), scope);
    }
  } else if (target.properties) {
    for (const { key, value: inner } of target.properties) {
      bind(inner as Syntax, memberOf(value, nameOf(key)), scope);
    }
  } else bind(target.left ?? target.declarations?.[0]?.id, value, scope);
}

/** The rows of a table that are data: one that is not costs only itself. */
function rowsOf(table: Syntax | undefined, scope: Scope): Value[] {
  if (table?.elements) return table.elements.flatMap((each) => itemsOf([each], scope) ?? []);
  if (table?.quasis) {
    const names = table.quasis[0]!.cooked?.match(/[\w$]+/g) ?? ["_"], rows: Value[] = [];
    const cells = (table.expressions ?? []).map((cell) => evaluate(cell, scope));
    for (let at = 0; at < cells.length; at += names.length) {
      rows.push(Object.fromEntries(names.map((name, column) => [name, cells[at + column]])));
    }
    return rows;
  }
  const entries = dotted(table?.callee) === "Object.entries";
  const value = evaluate(entries ? table!.arguments![0] : table, scope);
  if (entries && isObject(value)) return Object.entries(value) as Value[];
  return Array.isArray(value) ? value : [];
}

/** A scope for each row of a table. */
function over(table: Syntax | undefined, scopes: Scope[], into: Syntax[], spread = false): Scope[] {
  const found: Scope[] = [], target: Syntax = { type: "Row", range: [0, 0], elements: into };
  for (const scope of scopes) {
    const rows = rowsOf(table, scope).map((row) => spread && Array.isArray(row) ? row : [row]);
    for (const row of rows.length > 0 ? rows : [undefined]) {
      if (found.length >= MAX_SCOPES) return found;
      found.push(new Map(scope));
      bind(target, row, found.at(-1)!);
    }
  }
  return found;
}

class Finder {
  readonly found: Call[] = [];
  readonly #imports = new Map<string, Imported>();
  readonly #names: Set<string>;

  constructor(names: string[]) {
    this.#names = new Set(names);
  }

  #call(callee: Syntax, given: Syntax[] | undefined, scopes: Scope[]): void {
    const spelt = dotted(callee) ?? nameOf(callee.property) ?? "";
    const [first = "", ...rest] = spelt.split("."), direct = required(callee);
    const from = direct ?? this.#imports.get(first);
    const name = [from?.name ?? first, ...direct ? [] : rest].filter(Boolean).join(".") ||
      (from ? "default" : "");
    // A class that is a default export goes by the name that the test gives it.
    const last = name.split(".").at(-1)!;
    if (last === "default" && /^[A-Z]/.test(first) && this.#names.has(first)) {
      const all = scopes.map((scope) => itemsOf(given, scope));
      this.found.push(...all.flatMap((args) => args && given ? [{ name: first, args }] : []));
    }
    if (!this.#names.has(last)) return;
    for (const scope of scopes) {
      const args = itemsOf(given, scope), on = evaluate(callee.object, scope);
      if (args && tagOf(on) === "new") this.found.push({ name: last, on, args });
      else if (args && given) this.found.push({ name, module: from?.module, args });
    }
  }

  visit(node: Syntax, scopes: Scope[]): void {
    const { type, callee, arguments: args = [] } = node;
    for (const [local, from] of importsOf(node)) this.#imports.set(local, from);
    if (callee) this.#call(callee, args, scopes);
    else if (type === "MemberExpression") this.#call(node, undefined, scopes);
    const each = /\.(each|for)$/.test(dotted(callee?.callee ?? callee?.tag) ?? "");
    const loop = /^(forEach|map)$/.test(nameOf(callee?.property) ?? "");
    const table = each
      ? callee!.quasi ?? callee!.arguments?.[0]
      : loop
      ? callee!.object
      : undefined;
    for (const child of childrenOf(node)) {
      if (child === callee && child.object) this.visit(child.object, scopes);
      else if (type === "ForOfStatement" && child === node.body) {
        this.visit(child, over(node.right, scopes, [node.left!]));
      } else if (!isFunction(child)) this.visit(child, scopes);
      // What a set-up assigns is there for the tests that follow.
      else if (/^before/.test(dotted(callee) ?? "")) this.visit(child, scopes);
      else this.visit(child, over(table, scopes, child.params ?? [], each));
    }
    if (type === "VariableDeclarator" || type === "AssignmentExpression") {
      for (const scope of scopes) {
        bind(node.id ?? node.left, evaluate(node.init ?? node.right, scope), scope);
      }
    }
  }
}

export function callsIn(programs: Syntax[], names: string[]): Call[] {
  const finder = new Finder(names), scopes = [new Map()];
  for (const program of programs) finder.visit(program, scopes);
  return finder.found;
}
