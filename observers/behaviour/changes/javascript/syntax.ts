/** The ESTree nodes that the parser gives, without types, and without members that are false. */

type Child =
  | "argument"
  | "callee"
  | "declaration"
  | "exported"
  | "expression"
  | "id"
  | "imported"
  | "init"
  | "key"
  | "left"
  | "local"
  | "object"
  | "parameter"
  | "property"
  | "quasi"
  | "right"
  | "source"
  | "superClass"
  | "tag";
type Children =
  | "arguments"
  | "declarations"
  | "decorators"
  | "elements"
  | "expressions"
  | "params"
  | "properties"
  | "quasis"
  | "specifiers";

export interface Syntax extends Partial<Record<Child, Syntax> & Record<Children, Syntax[]>> {
  type: string;
  range: [number, number];
  body?: Syntax | Syntax[];
  /** A literal's own value, or a member's node. */
  value?: unknown;
  name?: string;
  kind?: string;
  operator?: string;
  cooked?: string;
  number?: string;
  bigint?: string;
  regex?: { pattern: string; flags: string };
  computed?: boolean;
  static?: boolean;
}

export function isSyntax(value: unknown): value is Syntax {
  return typeof (value as Syntax | undefined)?.type === "string";
}

export function childrenOf(node: Syntax): Syntax[] {
  return Object.values(node).flat().filter(isSyntax).sort((a, b) => a.range[0] - b.range[0]);
}

export function isFunction(node: Syntax | undefined): boolean {
  return /^(Arrow)?Function(Expression|Declaration)$/.test(node?.type ?? "");
}

/** The statements of a program or a function, or the members of a class. */
export function bodyOf({ body }: Syntax): Syntax[] {
  if (body === undefined || Array.isArray(body)) return body ?? [];
  return body.type === "BlockStatement" || body.type === "ClassBody" ? bodyOf(body) : [];
}

/** The name that a key, a property or a specifier spells out. */
export function nameOf(node: Syntax | undefined, computed = false): string | undefined {
  if (typeof node?.value === "string") return node.value;
  if (computed) return node?.number;
  return node?.type === "PrivateIdentifier" ? `#${node.name}` : node?.name ?? node?.number;
}

export function dotted(node: Syntax | undefined): string | undefined {
  if (node?.type === "Identifier") return node.name;
  if (node?.type === "ThisExpression") return "this";
  if (node?.type === "Super") return "super";
  if (node?.type !== "MemberExpression") return undefined;
  const owner = dotted(node.object), name = nameOf(node.property, node.computed);
  return owner && name && `${owner}.${name}`;
}

/** The names that a pattern binds. */
export function boundBy(node: Syntax | undefined): string[] {
  if (!node) return [];
  if (node.type === "Identifier") return [node.name!];
  const parts = node.properties ?? node.elements ?? node.declarations ??
    [node.id ?? node.left ?? node.argument ?? node.parameter ?? node.value as Syntax];
  return parts.flatMap(boundBy);
}

export interface Imported {
  module: string;
  /** Dotted, and empty for the module itself. */
  name: string;
}

/** What `require("m").a` or `await import("m")` stands for. */
export function required(node: Syntax | undefined): Imported | undefined {
  if (node?.type === "AwaitExpression") return required(node.argument);
  if (node?.type === "MemberExpression") {
    const owner = required(node.object), name = nameOf(node.property, node.computed);
    return owner && name ? within(owner, name) : undefined;
  }
  const asked = dotted(node?.callee) === "require" ? node!.arguments?.[0] : node?.source;
  return typeof asked?.value === "string" ? { module: asked.value, name: "" } : undefined;
}

function within({ module, name }: Imported, member: string): Imported {
  return { module, name: name ? `${name}.${member}` : member };
}

/** The names that an import, or a declarator with `require`, binds. */
export function importsOf(node: Syntax): [local: string, from: Imported][] {
  if (node.type === "ImportDeclaration") {
    return (node.specifiers ?? []).map(({ type, local, imported }) => [local!.name!, {
      module: node.source!.value as string,
      name: type === "ImportDefaultSpecifier" ? "default" : nameOf(imported) ?? "",
    }]);
  }
  const from = node.type === "VariableDeclarator" ? required(node.init) : undefined;
  if (!from) return [];
  if (node.id!.name) return [[node.id!.name, from]];
  return (node.id!.properties ?? []).filter(({ key }) => key).flatMap(({ key, value }) =>
    boundBy(value as Syntax).map((local): [string, Imported] => [local, within(from, nameOf(key)!)])
  );
}
