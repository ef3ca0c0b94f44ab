/** The project's files as its tests are to run them: with probes, and with a note of each call. */
import { join } from "node:path";
import ts from "typescript";
import type { CallEntry } from "../seeds.ts";
import { find } from "./describe.ts";
import { parametersOf } from "./outline.ts";
import { withProbes } from "./probes.ts";
import { type Project, SOURCE } from "./project.ts";
import { sourceAt } from "./sources.ts";
import { EXPORT } from "./steps.ts";
import { isFunction, isHidden, nameOf } from "./syntax.ts";

const MAX_CLASS_FILES = 20;

/** Linters, the type checker and coverage tools would object to the probes. */
const QUIET = "/* eslint-disable */ /* istanbul ignore file */ /* c8 ignore start */\n" +
  "// deno-lint-ignore-file\n// @ts-nocheck\n";

/** These hand over to the test recorder. Deno's tests may have no leave to write, so they print a probe. */
const REPORTERS = `
function crosscheck$test(number) {
  var self = crosscheck$test, all = globalThis;
  self.note = self.note || (all.process && all.process.crosscheck);
  if (self.note) return self.note(number, all);
  if (self[number] || !all.Deno) return;
  self[number] = all.Deno.stdout.writeSync(new TextEncoder().encode("\\x1eprobe " + number + "\\n"));
}
function crosscheck$call(entry, self, args) {
  var process = globalThis.process;
  if (process && process.crosscheckCall) process.crosscheckCall(entry, self, args, crosscheck$call);
}
function crosscheck$made(target, made) {
  var process = globalThis.process;
  return process && process.crosscheckMade ? process.crosscheckMade(target, made) : made;
}
`;

/** The code for what was passed. An arrow function has only its parameters to show it. */
function passedTo(node: ts.FunctionLikeDeclaration): string {
  const rebuilt = (each: ts.ParameterDeclaration | ts.ArrayBindingElement): string => {
    if (ts.isOmittedExpression(each)) return "";
    const { name } = each, spread = each.dotDotDotToken ? "..." : "";
    const key = ts.isBindingElement(each) && each.propertyName
      ? `${each.propertyName.getText()}:`
      : "";
    if (ts.isIdentifier(name)) return spread + key + name.text;
    const parts = [...name.elements].map(rebuilt);
    return spread + key + (ts.isArrayBindingPattern(name) ? `[${parts}]` : `{${parts}}`);
  };
  return ts.isArrowFunction(node) ? `[${parametersOf(node).map(rebuilt)}]` : "arguments";
}

/** A constructor has no `this` until it has called that of its base. */
function startOf(node: ts.FunctionLikeDeclaration): ts.Node | undefined {
  const base = ts.isConstructorDeclaration(node) &&
    node.parent.heritageClauses?.some(({ token }) => token === ts.SyntaxKind.ExtendsKeyword);
  if (!base) return node.body;
  return (node.body as ts.Block).statements.find((it) => /^super\s*\(/.test(it.getText()));
}

/** The calls that note each of `targets`, and each constructor and public method of the file. */
function entriesIn(
  path: string,
  targets: Map<string, number>,
  project: Project,
): Map<ts.Node, string> {
  const { module } = sourceAt(path), entries = new Map<ts.Node, string>();
  for (const [name, node] of module.nodes) {
    const [owner = "", member] = name.split("."),
      isMethod = module.definitions.get(name)!.kind === "method";
    const type = `${project.inTree(path)}:${module.exportOf(owner)}`,
      start = isFunction(node) && startOf(node);
    const target = targets.get(member === "constructor" ? owner : name);
    const isPublic = /^[a-z$]/i.test(member ?? "") && !isHidden(node);
    if (!start || !(isMethod && isPublic || target !== undefined) || ts.isSetAccessor(node)) {
      continue;
    }
    const entry: CallEntry = !isMethod
      ? { target }
      : member === "constructor"
      ? { target, type, name: owner }
      : {
        target,
        [ts.isGetAccessor(node) ? "get" : "method"]: member,
        // An object of a class with no constructor is first seen in a method.
        ...!find(path, [owner, "constructor"], project) &&
          !module.definitions.get(owner)?.bases?.length &&
          { type, name: owner },
      };
    const self = isMethod ? "this" : "null";
    entries.set(
      start,
      `crosscheck$call(${JSON.stringify(entry)},${self},${passedTo(node as never)})`,
    );
  }
  return entries;
}

/** The function that writes out `node` only to return it, if `node` is a function. */
function returnerOf(node: ts.Node): ts.Node | undefined {
  const { parent } = node;
  const isReturned = isFunction(node) &&
    (ts.isReturnStatement(parent) || (ts.isArrowFunction(parent) && parent.body === node));
  return isReturned ? ts.findAncestor(parent, isFunction) : undefined;
}

/** The nearest files with classes that `paths` import, if only for their types. Arguments come from there. */
function classFilesNear(paths: string[], project: Project): string[] {
  const importsOf = (path: string): string[] => {
    const { file, imports } = sourceAt(path);
    const typed = file.statements.filter(ts.isImportDeclaration).map((it) => it.moduleSpecifier);
    return [...imports, ...typed.map((it) => nameOf(it)!)]
      .flatMap((name) => project.resolve(path, name) ?? []).filter((it) => SOURCE.test(it));
  };
  const near = [...new Set(paths.flatMap(importsOf))];
  return [...new Set([...near, ...near.flatMap(importsOf)])].filter((path) =>
    !sourceAt(path).error && !project.inTree(path).startsWith("..") &&
    sourceAt(path).module.nodes.values().some(ts.isClassLike)
  ).slice(0, MAX_CLASS_FILES);
}

/** `probes` are `path:line:column`. Both they and the `functions` are known by their place in the list. */
export function forTests(
  probes: string[],
  functions: [string, string][],
  project: Project,
): [path: string, text: string][] {
  const files = new Map<string, { numbers: Map<string, number>; targets: Map<string, number> }>();
  const fileAt = (path: string) =>
    files.get(path) ?? files.set(path, { numbers: new Map(), targets: new Map() }).get(path)!;
  probes.forEach((place, number) => {
    const [, path, probe] = /^(.*[jt]sx?):(\d+:\d+)$/s.exec(place) ?? [];
    if (path) fileAt(join(project.root, path)).numbers.set(probe!, number);
  });
  functions.forEach(([path, name], number) => {
    const [first, ...rest] = name.split(".");
    const found = find(join(project.root, path), [EXPORT + first, ...rest], project);
    if (found && !fileAt(found.path).targets.has(found.name)) {
      fileAt(found.path).targets.set(found.name, number);
    }
  });
  const withTargets = [...files].flatMap(([path, { targets }]) => targets.size > 0 ? path : []);
  classFilesNear(withTargets, project).forEach(fileAt);
  return [...files].map(([path, { numbers, targets }]) => {
    const callOf = (probe: string) =>
      numbers.has(probe) ? `crosscheck$test(${numbers.get(probe)})` : undefined;
    const { file, module } = sourceAt(path);
    const byNode = new Map([...targets].map(([name, at]) => [module.nodes.get(name), at]));
    const made = (node: ts.Node): string | undefined => {
      const returner = returnerOf(node), target = returner && byNode.get(returner);
      return target === undefined ? undefined : `crosscheck$made(${target},`;
    };
    const text = withProbes(file, callOf, made, entriesIn(path, targets, project));
    return [project.inTree(path), text.replace(/^(#!.*\n)?/, `$1${QUIET}`) + REPORTERS];
  });
}
