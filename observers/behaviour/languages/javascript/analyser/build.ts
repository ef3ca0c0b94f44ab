/** Compiles a file and all of the project that it imports, for a worker to load. */
import { writeFileSync } from "node:fs";
import { dirname, extname, relative, sep } from "node:path";
import ts from "typescript";
import { type Built, builtPath, type ClassFacts } from "../worker/built.ts";
import { descendants } from "./literals.ts";
import { parameterName, parametersOf } from "./outline.ts";
import { withProbes } from "./probes.ts";
import { type Project, SOURCE } from "./project.ts";
import { type ParsedFile, sourceAt } from "./sources.ts";
import { EXPORT } from "./steps.ts";
import { bare, boundBy, childrenOf, isFunction, isHidden, isType, nameOf } from "./syntax.ts";

const { CommonJS, ESNext, Node16, NodeNext } = ts.ModuleKind;

/** By all that they depend on, so that a file which two trees have alike is compiled once. */
const compiled = new Map<string, string>();
let probes = 0;

function hasTopLevelAwait(node: ts.Node): boolean {
  return ts.isAwaitExpression(node) ||
    (!isFunction(node) && childrenOf(node).some(hasTopLevelAwait));
}

function formatOf(path: string, { file }: ParsedFile, project: Project): Built["format"] {
  if (/\.[cm][jt]s$/.test(path)) return extname(path)[1] === "c" ? "commonjs" : "module";
  const { module } = project.optionsOf(dirname(path)), settings = project.packageOf(dirname(path));
  const isTyped = /\.tsx?$/.test(path), isModule = ts.isExternalModule(file);
  if (!isTyped && !isModule) return settings?.type === "module" ? "module" : "commonjs";
  if (isTyped && module === CommonJS) return "commonjs";
  const isCommon = module !== undefined && module >= Node16 && module <= NodeNext;
  const assigns = file.statements.some((it) => ts.isExportAssignment(it) && it.isExportEquals);
  const needsModule = /\bimport\.meta\b/.test(file.text) || hasTopLevelAwait(file);
  if (settings?.type === "module" || needsModule) return "module";
  return isTyped && (isCommon || assigns || !isModule || /\b(require\(|__dirname)/.test(file.text))
    ? "commonjs"
    : "module";
}

/** The names of the values that a file exports, or `undefined` if they cannot all be known. */
function exportsOf(path: string, project: Project, seen = new Set<string>()): string[] | undefined {
  if (seen.has(path)) return [];
  if (!SOURCE.test(path)) return undefined;
  seen.add(path);
  const { module } = sourceAt(path);
  const own = [...module.definitions.values()]
    .filter(({ name, to }) => name.startsWith(EXPORT) && (!to || isValue(path, to, project, seen)))
    .map(({ name }) => name.slice(EXPORT.length).split(".")[0]!);
  const starred = module.stars.map((name) => project.resolve(path, name))
    .map((other) => other && exportsOf(other, project, seen));
  seen.delete(path);
  return starred.every(Boolean) ? [...own, ...starred.flat() as string[]] : undefined;
}

/** Whether a name of a file, or of a module that it imports, may be more than a type. */
function isValue(
  path: string,
  { module, name }: { module?: string; name: string },
  project: Project,
  seen = new Set<string>(),
): boolean {
  if (!/\.[cm]?tsx?$/.test(path)) return true;
  if (module === undefined) {
    const source = sourceAt(path), own = source.module.definitions.get(name);
    if (own) return !own.to?.module || isValue(path, own.to, project, seen);
    return !source.file.statements.some((it) => isType(it) && boundBy(it).includes(name));
  }
  const other = project.resolve(path, module);
  if (!name || !other || !/\.[cm]?tsx?$/.test(other) || seen.has(other)) return true;
  const { definitions, stars } = sourceAt(other).module, own = definitions.get(EXPORT + name);
  const further = new Set(seen).add(other);
  if (own) return !own.to || isValue(other, own.to, project, further);
  return stars.some((star) => isValue(other, { module: star, name }, project, further));
}

/** One file alone cannot show that a name which it exports again is a type, as `tsc` would see. */
function withoutTypeExports(types: Set<string>): ts.TransformerFactory<ts.SourceFile> {
  return (context) => (file) => {
    const visit = (node: ts.Node): ts.Node | undefined => {
      if (ts.isExportSpecifier(node)) return types.has(node.name.text) ? undefined : node;
      const holds = ts.isExportDeclaration(node) || ts.isNamedExports(node);
      return holds ? ts.visitEachChild(node, visit, context) : node;
    };
    return ts.visitEachChild(file, visit, context);
  };
}

function classesOf({ file, module }: ParsedFile, path: string): Record<string, ClassFacts> {
  return Object.fromEntries(
    descendants(file).flatMap((node) => {
      const isMaker = ts.isFunctionDeclaration(node) && /^[A-Z]/.test(node.name?.text ?? "");
      if (!isMaker && !ts.isClassLike(node)) return [];
      const members = ts.isClassLike(node) ? [...node.members] : [];
      const made = isMaker ? node : members.findLast(ts.isConstructorDeclaration);
      const name = node.name?.text ?? boundBy(node.parent)[0] ?? "default";
      const facts: ClassFacts = {
        parameters: made && parametersOf(made).map(parameterName),
        hidden: [...members, ...made?.parameters ?? []].filter(isHidden).flatMap((it) =>
          nameOf(it.name) ?? []
        ),
        ownMethods: members.filter(ts.isPropertyDeclaration)
          .filter(({ initializer }) => isFunction(initializer && bare(initializer)))
          .flatMap((it) => nameOf(it.name) ?? []),
        type: `${path}:${module.exportOfClass(node) ?? name}`,
      };
      return [[name, facts]];
    }),
  );
}

function compile(path: string, format: Built["format"], project: Project): string {
  const source = sourceAt(path), name = relative(project.root, path).replaceAll(sep, "/");
  const { target = ts.ScriptTarget.ES2022, jsx, ...given } = project.optionsOf(dirname(path));
  const isKept = jsx === undefined || jsx === ts.JsxEmit.Preserve || jsx === ts.JsxEmit.ReactNative;
  const compilerOptions: ts.CompilerOptions = {
    ...Object.fromEntries(Object.entries(given).filter(([key]) => EMIT_OPTIONS.test(key))),
    // No runtime has the decorators and the `using` that the newest target leaves as they are.
    target: Math.min(target, ts.ScriptTarget.ES2022),
    jsx: isKept ? ts.JsxEmit.ReactJSX : jsx,
    module: format === "module" ? ESNext : CommonJS,
  };
  const types = [...format === "module" ? source.module.definitions.values() : []]
    .filter((it) => it.name.startsWith(EXPORT) && it.to && !isValue(path, it.to, project))
    .map((it) => it.name.slice(EXPORT.length));
  const key = JSON.stringify([name, compilerOptions, types, source.file.text]);
  if (compiled.has(key)) return compiled.get(key)!;
  const callOf = (probe: string): string =>
    `crosscheck$(${probes++},${JSON.stringify(`${name}:${probe}`)})`;
  const thrown = ({ parent }: ts.Node): string | undefined =>
    parent && ts.isThrowStatement(parent) ? "crosscheck$.threw(" : undefined;
  let code = withProbes(source.file, callOf, thrown).replace(/^#!/, "//");
  if (
    !/\.[cm]?js$/.test(path) ||
    (path.endsWith(".js") && source.file.text.includes("</") &&
      descendants(source.file).some(ts.isJsxOpeningLikeElement))
  ) {
    const transformers = { before: [withoutTypeExports(new Set(types))] };
    const fileName = `source${extname(path).replace(/^\.js$/, ".jsx").replace(/^\.[cm]/, ".")}`;
    code = ts.transpileModule(code, { compilerOptions, fileName, transformers }).outputText;
  }
  const scope = `crosscheck$.scope(${
    JSON.stringify(name)
  }, (crosscheck$name) => eval(crosscheck$name), ${JSON.stringify(classesOf(source, name))});`;
  // The inner function lets a script declare its own `module` or `require`.
  code = format === "module" ? `${code}\n;${scope}` : `(() => {${code}\n;${scope}})()`;
  compiled.set(key, code);
  return code;
}

const EMIT_OPTIONS =
  /^(jsx\w+|\w*[dD]ecorator\w*|useDefineForClassFields|esModuleInterop|verbatimModuleSyntax|strict|alwaysStrict|downlevelIteration)$/;

export class Builder {
  readonly #project: Project;
  readonly #folder: string;
  readonly #done = new Set<string>();

  constructor(project: Project, folder: string) {
    this.#project = project;
    this.#folder = folder;
  }

  /** A file that does not parse is left for the runtime to refuse. */
  build(entries: string[]): void {
    const project = this.#project, waiting = new Set(entries);
    for (const path of waiting) {
      if (this.#done.has(path) || !SOURCE.test(path)) continue;
      this.#done.add(path);
      const source = sourceAt(path), format = formatOf(path, source, project), { error } = source;
      const code = error
        ? `throw new SyntaxError(${
          JSON.stringify(`${relative(project.root, path)}, ${error.replace("SyntaxError: ", "")}`)
        });`
        : compile(path, format, project);
      const jsx = [...code.matchAll(/"([^"\n]+\/jsx(?:-dev)?-runtime)"/g)].map(([, name]) => name!);
      const found = [...source.imports, ...jsx].map((name) => [name, project.resolve(path, name)]);
      const imports: Built["imports"] = Object.fromEntries(found.filter(([, file]) => file));
      Object.values(imports).forEach((file) => waiting.add(file));
      const names = format === "module" ? [] : exportsOf(path, project) ?? [];
      writeFileSync(
        builtPath(this.#folder, path),
        JSON.stringify({ format, code, imports, names }),
      );
    }
  }
}
