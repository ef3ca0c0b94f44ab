/** The types of a function's parameters, imported ones included, as the compiler works them out. */
import { dirname, join } from "node:path";
import ts from "typescript";
import type { Shape, ShapeField } from "../../../workers/types.ts";
import { parameterName } from "./outline.ts";
import { type Project, SOURCE } from "./project.ts";
import { sourceAt } from "./sources.ts";
import { hasModifier, isFunction, isHidden, parse } from "./syntax.ts";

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

/** The browser's whole library is large, so its everyday classes are declared here by name alone. */
const WEB = "/crosscheck-web.d.ts";
const WEB_TYPES = ["URL", "URLSearchParams", "Headers", "Request", "Response"]
  .map((name) => `interface ${name} { readonly is${name}: true }`).join("\n");

const files = new Map<string, ts.SourceFile | undefined>([[WEB, parse(WEB, WEB_TYPES)]]);
const programs = new Map<string, ts.Program>();

/** The same node in another parse of its file. */
function twinOf(node: ts.Node, within: ts.Node): ts.Node | undefined {
  if (within.kind === node.kind && within.pos === node.pos) return within;
  return ts.forEachChild(
    within,
    (it) => it.pos <= node.pos && node.end <= it.end ? twinOf(node, it) : undefined,
  );
}

/** What the compiler knows of the parameters of a function or a class in the file at `path`. */
export function typesOf(path: string, node: ts.Node, project: Project): ShapeField[] {
  if (!/\.[cm]?tsx?$/.test(path) && !/@(param|type)\s*\{/.test(node.getSourceFile().text)) {
    return [];
  }
  if (!programs.has(path)) programs.set(path, programOf(path, project));
  const program = programs.get(path)!, checker = program.getTypeChecker();
  const shapes = new Shapes(checker, project);
  const twin = twinOf(node, program.getSourceFile(path)!) as ts.NamedDeclaration;
  const symbol = twin.name && checker.getSymbolAtLocation(twin.name);
  const type = symbol ? checker.getTypeOfSymbol(symbol) : checker.getTypeAtLocation(twin);
  if (ts.isClassLike(node)) return shapes.parameters(type.getConstructSignatures().slice(-1));
  const own = isFunction(twin) && checker.getSignatureFromDeclaration(twin);
  const overloads = ts.isAccessor(twin) ? [] : type.getCallSignatures();
  return shapes.parameters(overloads.length > 0 ? overloads : own ? [own] : []);
}

function programOf(path: string, project: Project): ts.Program {
  const options: ts.CompilerOptions = {
    ...{ lib: LIBRARY, types: [], allowJs: true, strictNullChecks: true, noEmit: true },
    ...{ module: ts.ModuleKind.Preserve, jsx: ts.JsxEmit.Preserve, libReplacement: false },
  };
  const usual = ts.createCompilerHost(options, true);
  return ts.createProgram([path, WEB], options, {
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

class Shapes {
  readonly #project: Project;
  readonly #checker: ts.TypeChecker;
  readonly #inside: ts.Type[] = [];
  #left = MAX_TYPES;

  constructor(checker: ts.TypeChecker, project: Project) {
    this.#project = project;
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
    if (checker.isTupleType(type)) return { kind: "tuple", items: given(), hinted: true };
    const declared = symbol?.valueDeclaration, home = symbol?.declarations?.[0]?.getSourceFile();
    if (home?.fileName === WEB) return { kind: "instance", type: name };
    if (
      declared && ts.isClassLike(declared) && !home!.isDeclarationFile &&
      this.#project.isOwn(home!.fileName)
    ) {
      const own = sourceAt(home!.fileName).module.exportOfClass(declared);
      const instance = {
        kind: "instance",
        type: `${this.#project.inTree(home!.fileName)}:${own}`,
      } as const;
      const isAbstract = hasModifier(declared, ts.SyntaxKind.AbstractKeyword);
      return isAbstract ? { ...instance, otherwise: this.#record(type) } : instance;
    }
    if (/^(Promise|PromiseLike|ArrayBuffer|WeakMap|WeakSet)$/.test(name)) {
      return { kind: "opaque", name };
    }
    if (/^(Array|Iterable|ArrayLike|Set|Map)$/.test(name)) {
      const [first = ANY, second = ANY] = given();
      if (name === "Map") return { kind: "map", key: first, value: second };
      return { kind: name === "Set" ? "set" : "list", of: first };
    }
    if (BY_NAME.has(name)) return BY_NAME.get(name)!;
    if (type.getConstructSignatures().length > 0) return { kind: "opaque", name: "class" };
    const signature = type.getCallSignatures().at(-1);
    return signature || name === "Function" ? this.#standIn(signature) : this.#record(type);
  }

  #standIn(signature?: ts.Signature): Shape {
    if (!signature) return { kind: "function", returns: ANY, throws: ["Error"] };
    const gives = signature.getReturnType(), awaited = this.#checker.getAwaitedType(gives) ?? gives;
    const { parameters } = signature, last = parameters.at(-1)?.valueDeclaration;
    const takesAny = last && ts.isParameter(last) && last.dotDotDotToken;
    return {
      kind: "function",
      returns: this.of(awaited),
      throws: ["Error"],
      ...gives.getSymbol()?.name === "Promise" && { async: true },
      ...!takesAny && { names: parameters.map(({ name }) => name) },
    };
  }

  #record(type: ts.Type): Shape {
    const checker = this.#checker;
    const values = type.getStringIndexType() ?? type.getNumberIndexType();
    const properties = type.getProperties().filter(({ name, valueDeclaration: node }) =>
      !/^(#|__[#@])/.test(name) && !(node && isHidden(node))
    ).slice(0, MAX_FIELDS);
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
