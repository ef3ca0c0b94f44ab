/** The types of a function's parameters, imported ones included, as the compiler works them out. */
import { dirname, join } from "node:path";
import ts from "typescript";
import type { Shape, ShapeField } from "../../../workers/types.ts";
import { parameterName } from "./outline.ts";
import { type Project, SOURCE } from "./project.ts";

/** Only what names the types that a case can hold. The whole library takes a second to read. */
const LIBRARY = ["es5", "es2015.collection", "es2015.iterable"].map((name) => `lib.${name}.d.ts`);
const MAX_DEPTH = 5, MAX_FIELDS = 60, MAX_TYPES = 1500;

export const ANY: Shape = { kind: "any" };
const BY_FLAG: [ts.TypeFlags, Shape][] = [
  [ts.TypeFlags.StringLike, { kind: "string" }],
  [ts.TypeFlags.NumberLike, { kind: "float" }],
  [ts.TypeFlags.BooleanLike, { kind: "bool" }],
  [ts.TypeFlags.BigIntLike, { kind: "bigint" }],
  [ts.TypeFlags.Null, { kind: "none" }],
  [ts.TypeFlags.VoidLike, { kind: "undefined" }],
  [ts.TypeFlags.NonPrimitive, { kind: "dict", key: { kind: "string" }, value: ANY }],
];
const BY_NAME = new Map<string, Shape>(Object.entries({
  Date: { kind: "datetime" },
  RegExp: { kind: "regex" },
  Uint8Array: { kind: "bytes" },
  String: { kind: "string" },
  Number: { kind: "float" },
  Object: ANY,
}));

const files = new Map<string, ts.SourceFile | undefined>();

export function programOf(path: string, project: Project): ts.Program {
  const options: ts.CompilerOptions = {
    ...{ lib: LIBRARY, types: [], allowJs: true, strictNullChecks: true, noEmit: true },
    ...{ module: ts.ModuleKind.Preserve, jsx: ts.JsxEmit.Preserve, libReplacement: false },
  };
  const usual = ts.createCompilerHost(options, true);
  return ts.createProgram([path], options, {
    ...usual,
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
    getSourceFile(name, ...rest) {
      // Node's and the browser's own types, which packages refer to, are as large as the library.
      const isLibrary = /[\\/]@types[\\/]node[\\/]/.test(name) ||
        (dirname(name) === usual.getDefaultLibLocation!() &&
          !/lib\.(es5|es2015\.(collection|iterable|symbol))\./.test(name));
      if (!files.has(name)) {
        files.set(name, isLibrary ? undefined : usual.getSourceFile(name, ...rest));
      }
      return files.get(name);
    },
    resolveModuleNameLiterals: (names, from) =>
      names.map(({ text }) => {
        const own = project.isOwn(from) ? project.resolve(from, text) : undefined;
        const extension = own && SOURCE.exec(own)?.[0];
        return extension
          ? { resolvedModule: { resolvedFileName: join(own), extension } }
          : ts.resolveModuleName(text, from, options, usual);
      }),
  });
}

function union(shapes: Shape[]): Shape {
  const of = [...new Map(shapes.map((shape) => [JSON.stringify(shape), shape])).values()];
  const values = of.flatMap((shape) => shape.kind === "literal" ? shape.values : []);
  if (of.length > 0 && of.every(({ kind }) => kind === "literal")) {
    return { kind: "literal", values };
  }
  return of.length > 1 ? { kind: "union", of } : of[0] ?? ANY;
}

export class Shapes {
  readonly #checker: ts.TypeChecker;
  readonly #inside: ts.Type[] = [];
  #left = MAX_TYPES;

  constructor(checker: ts.TypeChecker) {
    this.#checker = checker;
  }

  /** One for each parameter, over all the overloads. */
  parameters(signatures: readonly ts.Signature[]): ShapeField[] {
    const lists = signatures.map(({ parameters }) =>
      parameters.map((it, at) => this.#parameter(it, at))
    );
    const longest = lists.toSorted((a, b) => b.length - a.length)[0] ?? [];
    return longest.map(({ name }, at) => ({
      name,
      shape: union(lists.flatMap((list) => list[at]?.shape ?? [])),
      optional: lists.some((list) => list[at]?.optional ?? true),
    }));
  }

  #parameter(symbol: ts.Symbol, at: number): ShapeField {
    const node = symbol.valueDeclaration, type = this.#checker.getTypeOfSymbol(symbol);
    if (!node || !ts.isParameter(node)) {
      return { name: symbol.name, shape: this.of(type), optional: false };
    }
    // JavaScript's parameters are all optional to the compiler, unless JSDoc gives their types.
    const isTyped = node.type ?? ts.getJSDocType(node);
    const optional = Boolean(node.initializer ?? node.questionToken ?? node.dotDotDotToken) ||
      (isTyped !== undefined && this.#checker.isOptionalParameter(node));
    const shape = this.of(type, optional);
    const item = node.dotDotDotToken && (shape.kind === "list" ? shape.of : ANY);
    return { name: parameterName(node, at), shape: item ?? shape, optional };
  }

  /** If it is `optional`, leaving it out stands for `undefined`. */
  of(type: ts.Type, optional = false): Shape {
    if (type.isUnion()) {
      const present = type.types.filter(({ flags }) =>
        !optional || !(flags & ts.TypeFlags.Undefined)
      );
      return union(present.map((each) => this.of(each)));
    }
    if (type.isStringLiteral() || type.isNumberLiteral()) {
      return { kind: "literal", values: [type.value] };
    }
    const plain = (type.isIntersection() ? type.types : [type])
      .map((part) => BY_FLAG.find(([flags]) => part.flags & flags)?.[1]).find(Boolean);
    if (plain) return plain;
    if (type.flags & ts.TypeFlags.Instantiable) {
      const bound = this.#checker.getBaseConstraintOfType(type);
      return bound && bound !== type ? this.of(bound) : ANY;
    }
    const isObject = type.flags & ts.TypeFlags.StructuredType;
    if (
      !isObject || this.#inside.includes(type) || this.#inside.length >= MAX_DEPTH ||
      this.#left-- < 0
    ) {
      return isObject ? { kind: "opaque", name: type.getSymbol()?.name ?? "object" } : ANY;
    }
    this.#inside.push(type);
    const shape = this.#object(type);
    this.#inside.pop();
    return shape;
  }

  #object(type: ts.Type): Shape {
    const checker = this.#checker, symbol = type.getSymbol();
    const name = symbol?.name.replace(/^Readonly/, "") ?? "";
    const given = (): Shape[] =>
      checker.getTypeArguments(type as ts.TypeReference).map((it) => this.of(it));
    if (checker.isTupleType(type)) return { kind: "tuple", items: given() };
    if (symbol && symbol.flags & ts.SymbolFlags.Class) {
      const makers = checker.getTypeOfSymbol(symbol).getConstructSignatures();
      const declared = nameOfClass(symbol);
      return { kind: "record", class: declared, fields: this.parameters(makers.slice(-1)) };
    }
    if (/^(Array|Iterable|ArrayLike|Set|Map)$/.test(name)) {
      const [first = ANY, second = ANY] = given();
      if (name === "Map") return { kind: "map", key: first, value: second };
      return { kind: name === "Set" ? "set" : "list", of: first };
    }
    if (BY_NAME.has(name)) return BY_NAME.get(name)!;
    if (
      name === "Function" ||
      type.getCallSignatures().length + type.getConstructSignatures().length > 0
    ) {
      return { kind: "opaque", name: "function" };
    }
    const values = type.getStringIndexType() ?? type.getNumberIndexType();
    const properties = type.getProperties().slice(0, MAX_FIELDS);
    if (values || properties.length === 0) {
      return { kind: "dict", key: { kind: "string" }, value: values ? this.of(values) : ANY };
    }
    const fields = properties.map((each) => {
      const optional = (each.flags & ts.SymbolFlags.Optional) !== 0;
      return { name: each.name, shape: this.of(checker.getTypeOfSymbol(each), optional), optional };
    });
    return { kind: "record", fields };
  }
}

/** A class that is a default export has its own name all the same. */
function nameOfClass({ name, valueDeclaration }: ts.Symbol): string {
  return (valueDeclaration as ts.ClassLikeDeclaration | undefined)?.name?.text ?? name;
}
