/**
 * The one reader of JavaScript and TypeScript: a process that holds the TypeScript compiler, and
 * answers a line of JSON for each line that it is sent. It runs none of the user's code.
 */
import { dirname } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import type { Outline, Snippets } from "../../outline.ts";
import type { Questions } from "../compiler.ts";
import { Builder } from "./build.ts";
import { callsIn } from "./calls.ts";
import { describe } from "./describe.ts";
import { describeType } from "./kinds.ts";
import { Project } from "./project.ts";
import { forTests } from "./seeds.ts";
import { sourceAt } from "./sources.ts";
import { parse } from "./syntax.ts";

const trees = new Map<string, { project: Project; builder: Builder }>();

function treeAt(root: string): { project: Project; builder: Builder } {
  if (!trees.has(root)) {
    const project = new Project(root);
    trees.set(root, { project, builder: new Builder(project, process.cwd()) });
  }
  return trees.get(root)!;
}

function outline(root: string, path: string): Outline {
  const { project } = treeAt(root), source = sourceAt(path), { error } = source;
  if (error) return { definitions: [], stars: [], error };
  const inTree = (file: string): string => project.inTree(file);
  const resolved = source.imports.flatMap((name) => {
    const file = project.resolve(path, name);
    return file ? [[name, inTree(file)]] : [];
  });
  const own = project.packageOf(dirname(path));
  const inside = own && !inTree(own.folder).startsWith("..") ? own : undefined;
  return {
    ...source.module.outline,
    resolved: Object.fromEntries(resolved),
    aliases: project.aliasesOf(path),
    package: inside && { name: inside.name, entries: project.entriesOf(inside).map(inTree) },
  };
}

function calls(root: string, { path, pieces }: Snippets, names: string[]): unknown {
  const name = /\.[cm]?[jt]sx?$/.test(path) ? path : "snippet.ts", { project } = treeAt(root);
  return callsIn(pieces.map((text) => parse(name, text)), names).map((call) => {
    const file = call.module && project.resolve(`${root}/${path}`, call.module);
    return { ...call, file: file && project.inTree(file) };
  });
}

const ANSWERS: { [Name in keyof Questions]: (...args: Parameters<Questions[Name]>) => unknown } = {
  outline,
  calls,
  describe: (root, path, name) => describe(path, name, treeAt(root).project),
  build: (root, paths) => treeAt(root).builder.build(paths),
  type: (root, path, type) => describeType(path, type, treeAt(root).project),
  forTests: (root, probes, functions) => forTests(probes, functions, treeAt(root).project),
  forget: () => trees.clear(),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line) as [keyof Questions, ...unknown[]];
  try {
    console.log(JSON.stringify({ answer: Reflect.apply(ANSWERS[name], undefined, args) }));
  } catch (error) {
    const problem = error instanceof RangeError ? "it is nested too deeply" : `${error}`;
    console.log(JSON.stringify({ problem }));
  }
}
