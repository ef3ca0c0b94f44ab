/** Says how the objects of one of the project's classes are made, and what can be done with them. */
import { join } from "node:path";
import ts from "typescript";
import type { TypeDescription, Usage } from "../../../workers/types.ts";
import { find, type Found, parametersAt, parametersOfNode } from "./describe.ts";
import { descendants } from "./literals.ts";
import type { Project } from "./project.ts";
import { typesOf } from "./shapes.ts";
import { sourceAt } from "./sources.ts";
import { EXPORT } from "./steps.ts";
import { dotted, hasModifier, isFunction, isHidden } from "./syntax.ts";

const MAX_FACTORIES = 2;

const isPublic = (name: string, node: ts.Node): boolean =>
  /^[a-z$][\w$]*$/i.test(name) && name !== "constructor" && !isHidden(node);

function makersOf({ path, name }: Found, project: Project): Usage[] {
  const { definitions, nodes } = sourceAt(path).module;
  const isHeir = (other: string): boolean =>
    other === name ||
    (definitions.get(other)?.bases ?? []).some((it) => it !== other && isHeir(it));
  const canMake = (kind: string): boolean => {
    const made = nodes.get(`${kind}.constructor`);
    return !hasModifier(nodes.get(kind)!, ts.SyntaxKind.AbstractKeyword) &&
      !(made && isHidden(made));
  };
  const builds = (node: ts.Node): boolean =>
    ts.isNewExpression(node) && dotted(node.expression) === name &&
    (ts.isReturnStatement(node.parent) || ts.isArrowFunction(node.parent));
  const [own, ...heirs] = [name, ...[...nodes.keys()].filter((it) => it !== name && isHeir(it))];
  const factories = [...nodes].filter(([other, node]) =>
    definitions.get(other)!.kind === "function" && isPublic(other.split(".").at(-1)!, node) &&
    (other.startsWith(`${name}.`) || definitions.has(EXPORT + other)) &&
    descendants(node).some(builds)
  ).map(([other]) => other).slice(0, MAX_FACTORIES);
  return [...[own!].filter(canMake), ...factories, ...heirs.filter(canMake)].map((maker) => {
    const [first, ...rest] = maker.split("."), exported = sourceAt(path).module.exportOf(first!);
    const call = `${project.inTree(path)}:${[exported, ...rest].join(".")}`;
    return { call, parameters: parametersAt({ path, name: maker }, project) };
  });
}

function ofFunction(path: string, node: ts.FunctionLikeDeclaration, project: Project): Usage {
  return { parameters: parametersOfNode(path, node, typesOf(path, node, project), project) };
}

function membersOf({ path, name }: Found, project: Project, depth = 0): Usage[] {
  const { definitions, nodes } = sourceAt(path).module;
  const own = [...nodes].flatMap(([other, node]): Usage[] => {
    const key = other.slice(name.length + 1);
    const isMethod = other.startsWith(`${name}.`) && definitions.get(other)!.kind === "method";
    if (!isMethod || !isPublic(key, node) || !isFunction(node)) return [];
    return [
      ts.isAccessor(node)
        ? { get: key, parameters: [] }
        : { method: key, ...ofFunction(path, node, project) },
    ];
  });
  const [base] = definitions.get(name)!.bases ?? [];
  const above = base && depth < 5 ? classAt(path, base.split("."), project) : undefined;
  const inherited = above ? membersOf(above, project, depth + 1) : [];
  const keyOf = ({ method, get }: Usage): string | undefined => method ?? get;
  return [...own, ...inherited.filter((it) => !own.map(keyOf).includes(keyOf(it)))];
}

function classAt(path: string, parts: string[], project: Project): Found | undefined {
  const found = find(path, parts, project);
  return found && sourceAt(found.path).module.nodes.has(found.name) ? found : undefined;
}

/** `type` is a class of the file at `home`, `PATH:CLASS`, or `PATH:LINE:COLUMN` inside a function. */
export function describeType(
  home: string,
  type: string,
  project: Project,
): TypeDescription | undefined {
  const [, file, line, column] = /^(.*):(\d+):(\d+)$/s.exec(type) ?? [];
  if (file !== undefined) {
    const path = join(project.root, file), source = sourceAt(path).file;
    const at = source.getPositionOfLineAndCharacter(Number(line) - 1, Number(column));
    const node = descendants(source).filter(isFunction).findLast((it) =>
      it.getStart() < at && at < it.end
    );
    return node && { makers: [], members: [ofFunction(path, node, project)] };
  }
  const colon = type.lastIndexOf(":"),
    path = colon < 0 ? home : join(project.root, type.slice(0, colon));
  const found = classAt(path, [EXPORT + type.slice(colon + 1)], project);
  return found && { makers: makersOf(found, project), members: membersOf(found, project) };
}
