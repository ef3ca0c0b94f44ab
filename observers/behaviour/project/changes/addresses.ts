/** The names by which a function can be called from outside, and how public each is. */
import { CONSTRUCTORS, type Graph } from "./graph.ts";
import { isIndex } from "./modules.ts";
import { EXPORT, isCallable } from "../../languages/outline.ts";
import { languageOf } from "./roles.ts";
import type { Meaning, Node, ProjectFiles } from "./tree.ts";
import type { Place } from "./types.ts";

export interface Address extends Place {
  node: Node;
  via: Node[];
  /** Otherwise it is internal: other files of its package may import it, but nobody else should. */
  open: boolean;
}

const PRIVATE = /^(_(?!_\w+__$)|#|\[)/;
const MAX_DEPTH = 3;

/** `undefined` if the name is only an import. */
export function isOpen(
  tree: ProjectFiles,
  path: string,
  name: string,
  own: boolean,
): boolean | undefined {
  if (languageOf(path) !== "python") {
    const entries = tree.modules.packageOf(path)?.entries ?? [];
    return entries.length > 0 ? entries.includes(path) : !/(^|\/)(_|internals?\/)/.test(path);
  }
  const listed = tree.outline(path)?.all?.includes(name);
  if (!own && !(listed ?? isIndex(path))) return undefined;
  return listed !== false && !/(^|\/)_(?!_init__\.py$)/.test(path);
}

/** The callable names of one file. */
export function addressesIn(tree: ProjectFiles, graph: Graph, path: string): Address[] {
  const found: Address[] = [], python = languageOf(path) === "python";
  const add = (parts: string[], { node, via, module }: Meaning, open: boolean): void => {
    const last = parts.at(-1)!;
    if (PRIVATE.test(last) || CONSTRUCTORS.includes(last) || parts.length > MAX_DEPTH) return;
    if (node && isCallable(node.definition)) {
      found.push({ path, name: parts.join("."), node, via, open });
    }
    const inner = node && graph.members(node).length > 0 ? tree.memberNames(node) : [];
    const names = module && !python ? tree.offeredNames(module) : inner;
    for (const name of names) add([...parts, name], tree.offered(path, [...parts, name]), open);
  };
  for (const name of tree.offeredNames(path)) {
    const meaning = tree.offered(path, [name]), own = tree.node(path, name)?.definition;
    const open = isOpen(tree, path, name, own !== undefined && own.to?.module === undefined);
    if (open !== undefined) add([name], meaning, open);
  }
  return found;
}

/** What a driver would find under a name, exported or not. */
export function meaningAt(tree: ProjectFiles, { path, name }: Place): Meaning {
  const offered = tree.offered(path, name.split("."));
  return offered.node || offered.via.length > 0 ? offered : tree.meaning(path, name);
}

export function placeOf({ path, definition }: Node): Place {
  return { path, name: definition.name.replace(EXPORT, "") };
}
