/** The types of a function's parameters, from TypeScript or JSDoc, as `deno doc` reads them. */
import { pathToFileURL } from "node:url";
import { ifPossible } from "../../../../host/if_possible.ts";
import { run } from "../../../../host/process.ts";
import { projectFlags } from "../launch.ts";
import { environment } from "../limits.ts";
import type { Shape, ShapeField } from "../types.ts";

/** The output of `deno doc --json` is large and unversioned, so a surprise only costs the hints. */
// deno-lint-ignore no-explicit-any
type Node = any;

export type Hint = Omit<ShapeField, "name">;

export const ANY: Shape = { kind: "any" };
const PLAIN = new Map<string, Shape>(Object.entries({
  string: { kind: "string" },
  number: { kind: "float" },
  boolean: { kind: "bool" },
  bigint: { kind: "bigint" },
  null: { kind: "none" },
  undefined: { kind: "undefined" },
  object: { kind: "dict", key: { kind: "string" }, value: ANY },
  date: { kind: "datetime" },
  regexp: { kind: "regex" },
  uint8array: { kind: "bytes" },
}));

function union(of: Shape[]): Shape {
  const values = of.flatMap((shape) => shape.kind === "literal" ? shape.values : []);
  if (of.every(({ kind }) => kind === "literal")) return { kind: "literal", values };
  return of.length === 1 ? of[0]! : { kind: "union", of };
}

function fieldsOf(shapes: Shape[]): ShapeField[] {
  return shapes.flatMap((shape) => shape.kind === "record" ? shape.fields : []);
}

export class Declared {
  readonly #symbols: Map<string, Node[]>;
  readonly #inside: string[] = [];

  constructor(symbols: Node[]) {
    this.#symbols = new Map(symbols.map(({ name, declarations }) => [name, declarations]));
  }

  static async read(path: string, signal?: AbortSignal): Promise<Declared> {
    const flags = ["--json", "--private", "--no-remote", "--no-npm", ...projectFlags(path)];
    const { stdout } = await run([Deno.execPath(), "doc", ...flags, pathToFileURL(path).href], {
      ...environment(),
      timeoutMs: 10_000,
      signal,
    });
    const files: Node = ifPossible(() => JSON.parse(new TextDecoder().decode(stdout)).nodes) ?? {};
    return new Declared(Object.values<Node>(files).flatMap(({ symbols = [] }) => symbols));
  }

  /** One for each parameter, over all the overloads of `function` or `Class.method`. */
  parameters(name: string): Hint[] {
    const [first, method] = name.split("."), found = this.#symbols.get(first!) ?? [];
    const all: Node[] = found.flatMap((each) => {
      if (each.kind !== "class") return [each];
      if (!method) return (each.def.constructors ?? []).map((def: Node) => ({ ...def, def }));
      return (each.def.methods ?? []).filter((one: Node) => one.name === method)
        .map((one: Node) => ({ ...one, def: one.functionDef }));
    }).filter(({ def }) => def?.params);
    const overloads = all.filter(({ def }) => !def.hasBody);
    const lists = (overloads.length > 0 ? overloads : all).map((each) => this.#signature(each));
    const longest = Math.max(0, ...lists.map(({ length }) => length));
    return Array.from({ length: longest }, (_, at) => ({
      shape: union(lists.flatMap((list) => list[at] ? [list[at].shape] : [])),
      optional: lists.some((list) => list[at]?.optional ?? true),
    }));
  }

  #signature({ def, jsDoc }: Node): ShapeField[] {
    const tags: Node[] = (jsDoc?.tags ?? []).filter(({ kind }: Node) => kind === "param");
    for (const { name, constraint } of def.typeParams ?? []) {
      this.#symbols.set(name, [{ kind: "typeAlias", def: { tsType: constraint } }]);
    }
    return (def.params ?? []).filter(({ name }: Node) => name !== "this").map((given: Node) => {
      const { name, tsType, optional } = given.left ?? given.arg ?? given;
      const tag = tags.find((each) => each.name === name);
      const shape = this.#shape(tag?.tsType ?? given.tsType ?? tsType);
      const keys = tags.filter((each) => each.name.startsWith(`${name}.`))
        .map((each) => ({ ...each, name: each.name.slice(name.length + 1) }));
      return {
        name,
        shape: keys.length > 0
          ? this.#record({ properties: keys })
          : given.kind === "rest" && shape.kind === "list"
          ? shape.of
          : shape,
        optional: Boolean(optional || tag?.optional || given.kind === "assign"),
      };
    });
  }

  #record({ properties = [], indexSignatures = [], extends: bases = [] }: Node): Shape {
    if (indexSignatures.length > 0) {
      return {
        kind: "dict",
        key: { kind: "string" },
        value: this.#shape(indexSignatures[0].tsType),
      };
    }
    const own = properties.map(({ name, tsType, optional = false }: Node) => (
      { name, shape: this.#shape(tsType), optional }
    ));
    return { kind: "record", fields: [...fieldsOf(bases.map(this.#shape)), ...own] };
  }

  /** The shape of a type that the file declares. */
  named(name: string): Shape {
    const { kind, def } = this.#symbols.get(name)?.at(-1) ?? {};
    if (!def || this.#inside.includes(name) || this.#inside.length > 4) return ANY;
    this.#inside.push(name);
    let shape: Shape, next = 0;
    if (kind === "interface") shape = this.#record(def);
    else if (kind === "class") {
      const made = def.constructors?.at(-1),
        fields = made ? this.#signature({ ...made, def: made }) : [];
      shape = { kind: "record", class: name, fields: fields.filter((field) => field.name) };
    } else if (kind === "enum") {
      const values = def.members.map(({ init }: Node) =>
        init?.value?.string ?? (next = (init?.value?.number ?? next) + 1) - 1
      );
      shape = { kind: "literal", values };
    } else shape = this.#shape(def.tsType);
    this.#inside.pop();
    return shape;
  }

  #reference({ typeName, typeParams = [] }: Node): Shape {
    const [first = ANY, second = ANY]: Shape[] = typeParams.map(this.#shape);
    const name = typeName.replace(/^Readonly(?=.)|\.$/, "");
    if (this.#symbols.has(typeName)) return this.named(typeName);
    if (["Array", "Iterable", "ArrayLike"].includes(name)) return { kind: "list", of: first };
    if (name === "Set") return { kind: "set", of: first };
    if (name === "Map") return { kind: "map", key: first, value: second };
    if (name === "Record") return { kind: "dict", key: first, value: second };
    if (name === "Function") return { kind: "opaque", name };
    if (["Readonly", "Required", "NonNullable"].includes(name)) return first;
    if (name === "Partial" && first.kind === "record") {
      return { ...first, fields: first.fields.map((field) => ({ ...field, optional: true })) };
    }
    return PLAIN.get(name.toLowerCase()) ?? ANY;
  }

  readonly #shape = (type: Node): Shape => {
    const { kind, value } = type ?? {};
    switch (kind) {
      case "keyword":
        return PLAIN.get(value) ?? ANY;
      case "literal": {
        const only = value.string ?? value.number ?? value.boolean;
        if (value.kind === "template") return { kind: "string" };
        return only === undefined || value.kind === "bigInt"
          ? ANY
          : { kind: "literal", values: [only] };
      }
      case "array":
        return { kind: "list", of: this.#shape(value) };
      case "tuple":
        return { kind: "tuple", items: value.map(this.#shape) };
      case "union":
        return union(value.map(this.#shape));
      case "intersection": {
        const parts: Shape[] = value.map(this.#shape);
        return parts.find(({ kind }) => kind !== "record") ??
          { kind: "record", fields: fieldsOf(parts) };
      }
      case "parenthesized":
      case "optional":
        return this.#shape(value);
      case "typeOperator":
        return value.operator === "readonly" ? this.#shape(value.tsType) : { kind: "string" };
      case "typeLiteral":
        return this.#record(value);
      case "typeRef":
        return this.#reference(value);
      case "fnOrConstructor":
        return { kind: "opaque", name: "function" };
      default:
        return ANY;
    }
  };
}
