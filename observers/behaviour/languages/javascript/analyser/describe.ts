/** What the source of a function says about its inputs. */
import ts from "typescript";
import type { Description, FunctionParameter, ShapeField } from "../../../workers/types.ts";
import { callsIn } from "./calls.ts";
import { descendants, evaluate, literalOf, patternOf, tagged, UNKNOWN } from "./literals.ts";
import { parameterName, parametersOf } from "./outline.ts";
import type { Project } from "./project.ts";
import { ANY, typesOf } from "./shapes.ts";
import { type ParsedFile, sourceAt } from "./sources.ts";
import { EXPORT } from "./steps.ts";
import { accessOf, childrenOf, dotted, isFunction, parse } from "./syntax.ts";
import { implied } from "./usage.ts";

const MAX_LITERALS = 500, MAX_HOPS = 20;

export interface Found {
  path: string;
  /** Its name in that file's outline. */
  name: string;
}

/** Follows exports, imports and base classes to the definition that a name stands for. */
export function find(path: string, parts: string[], project: Project, hops = 0): Found | undefined {
  if (hops > MAX_HOPS || !/\.[cm]?[jt]sx?$/.test(path)) return undefined;
  const { definitions, stars } = sourceAt(path).module, [first = "default", ...rest] = parts;
  const go = (module: string | undefined, names: string[]): Found | undefined => {
    const other = module === undefined ? path : project.resolve(path, module);
    const [name = "default", ...more] = names.filter(Boolean);
    return other === undefined
      ? undefined
      : find(other, [module ? EXPORT + name : name, ...more], project, hops + 1);
  };
  const whole = definitions.get(parts.join(".")), own = definitions.get(first);
  if (whole && !whole.to) return { path, name: whole.name };
  if (whole?.to) return go(whole.to.module, whole.to.name.split("."));
  if (own?.to) return go(own.to.module, [...own.to.name.split("."), ...rest]);
  if (own?.bases?.[0]) return go(undefined, [...own.bases[0].split("."), ...rest]);
  if (own || !first.startsWith(EXPORT)) return undefined;
  const name = first.slice(EXPORT.length);
  return stars.map((star) => go(star, [name, ...rest])).find(Boolean) ??
    go(undefined, [name, ...rest]);
}

/** `undefined` if they are not known. A class takes what its constructor does. */
export function parametersAt(found: Found, project: Project): FunctionParameter[] | undefined {
  const { module } = sourceAt(found.path),
    own = module.nodes.get(found.name);
  const isClass = own !== undefined && ts.isClassLike(own);
  const maker = isClass ? find(found.path, [found.name, "constructor"], project) : found;
  if (!maker) return [];
  const node = sourceAt(maker.path).module.nodes.get(maker.name);
  return isFunction(node)
    ? parametersOfNode(maker.path, node, typesOf(found.path, own!, project), project)
    : undefined;
}

/** `types` are those that the compiler gives. */
export function parametersOfNode(
  path: string,
  node: ts.FunctionLikeDeclaration,
  types: ShapeField[],
  project: Project,
): FunctionParameter[] | undefined {
  const declared = parametersOf(node), { module } = sourceAt(path);
  if (declared.length === 0 && descendants(node).some((it) => dotted(it) === "arguments")) {
    return undefined;
  }
  return declared.map((each, at) => {
    const given = evaluate(each.initializer, module.constants),
      { shape = ANY, optional } = types[at] ?? {};
    return {
      name: parameterName(each, at),
      kind: each.dotDotDotToken ? "rest" : "positional",
      optional: Boolean(optional || each.initializer || each.dotDotDotToken),
      shape: shape.kind === "any" ? implied(each, path, project) : shape,
      ...given !== UNKNOWN && { default: tagged(given) },
    };
  });
}

const spelled = new WeakMap<ts.Node, Pick<Description, "literals" | "patterns">>();

function spelledIn(
  node: ts.Node,
  { module }: ParsedFile,
): Pick<Description, "literals" | "patterns"> {
  if (spelled.has(node)) return spelled.get(node)!;
  const code = childrenOf(node).filter((it) => !ts.isImportDeclaration(it)).flatMap(descendants);
  const literals = code.flatMap((it) => {
    // A property that is read may be the key of an option.
    const isRead = ts.isPropertyAccessExpression(it) && !ts.isCallExpression(it.parent);
    const key = isRead && !/^(length|exports)$/.test(accessOf(it)!.name!)
      ? it.name.text
      : undefined;
    return literalOf(it, module.constants) ?? key ?? [];
  });
  const patterns = code.flatMap((it) => patternOf(it, module.constants) ?? []);
  return spelled.set(node, { literals, patterns }).get(node)!;
}

/** The calls of `names`, with plain data, that a file's comments show. */
function examplesIn({ file }: ParsedFile, names: string[]): Description["examples"] {
  const starts = new Set(descendants(file).map(({ pos }) => pos));
  const comments = [...starts].flatMap((at) => ts.getLeadingCommentRanges(file.text, at) ?? [])
    .map(({ pos, end }) => file.text.slice(pos, end).replace(/^\s*\*/gm, ""));
  const calls = comments.flatMap((text) =>
    [...text.matchAll(/[\w$]+(?=\()/g)].filter(([name]) => names.includes(name))
      .flatMap(({ index }) => callsIn([parse("example.ts", text.slice(index))], names).slice(0, 1))
  );
  return calls.filter(({ args }) => args.length > 0 && !JSON.stringify(args).includes('"$":"new"'))
    .map(({ args }) => [{ args }]);
}

export function describe(path: string, name: string, project: Project): Description {
  const [first, ...rest] = name.split("."), found = find(path, [EXPORT + first, ...rest], project);
  const source = sourceAt(found?.path ?? path), node = found && source.module.nodes.get(found.name);
  const parts = [...node ? [node] : [], source.file].map((each) => spelledIn(each, source));
  const isMethod = found && source.module.definitions.get(found.name)!.kind === "method";
  const owner = isMethod ? find(path, [EXPORT + first, ...rest.slice(0, -1)], project) : undefined;
  const parameters = found && parametersAt(found, project);
  if (owner) {
    const type = `${project.inTree(owner.path)}:${
      sourceAt(owner.path).module.exportOf(owner.name)
    }`;
    const shape = { kind: "instance", type } as const;
    parameters?.unshift({ name: "this", kind: "positional", optional: false, shape });
  }
  const names = [name, found?.name ?? name].map((each) => each.split(/[. ]/).at(-1)!);
  const isShown = !isMethod && names.some((each) => source.file.text.includes(`${each}(`));
  return {
    parameters,
    member: owner && /^[\w$]+$/.test(rest.at(-1)!)
      ? { [ts.isAccessor(node!) ? "get" : "method"]: rest.at(-1) }
      : undefined,
    examples: isShown ? examplesIn(source, names) : [],
    literals: [...new Set(parts.flatMap(({ literals }) => literals))].slice(0, MAX_LITERALS).map(
      tagged,
    ),
    patterns: [...new Set(parts.flatMap(({ patterns }) => patterns))],
  };
}
