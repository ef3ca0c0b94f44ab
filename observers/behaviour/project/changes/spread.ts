/** Reads outwards from some definitions, file by file, until all that uses them is known. */
import { type Address, addressesIn } from "./addresses.ts";
import { literally } from "./folder.ts";
import { Graph } from "./graph.ts";
import { EXTENSIONS, languageOf, roleOf } from "./roles.ts";
import { type Node, ProjectFiles } from "./tree.ts";

export interface Spread {
  graph: Graph;
  affected: Set<Node>;
  /** Of the affected nodes, and of those that an affected alias leads to. */
  addresses: Address[];
  limits: string[];
}

const MAX_FILES = 1000;
/** Such a file may be affected through a name that it never spells. */
const TAKES_ALL = "(import|export) +\\*|(\\.\\.\\.|exports *=) *require";
/** Up to this many importers are read here. More are sifted faster by a second search. */
const FEW = 200;

/** The names in `path` through which an importer may be affected. */
function affectedNames(
  tree: ProjectFiles,
  graph: Graph,
  path: string,
  affected: Set<Node>,
): string[] {
  const touched = (node: Node): boolean =>
    affected.has(node) || graph.members(node).some((member) => affected.has(member));
  return tree.offeredNames(path).filter((name) => {
    const { via, node, module } = tree.offered(path, [name]);
    const whole = module !== undefined && tree.nodes(module).some((each) => affected.has(each));
    return whole || [...via, ...node ? [node] : []].some(touched);
  });
}

/** The unread source files that may import one of the given names from its file. */
async function importers(tree: ProjectFiles, names: Map<string, string[]>): Promise<string[]> {
  const found: string[] = [];
  for (const [language, group] of Map.groupBy(names, ([path]) => languageOf(path)!)) {
    const patterns = group.flatMap(([path]) => tree.modules.importPatterns(path));
    const words = group.flatMap(([, each]) => each);
    const mention = `(^|[^A-Za-z0-9_])(${
      words.map(literally).join("|")
    })([^A-Za-z0-9_]|$)|${TAKES_ALL}`;
    const paths = (await tree.folder.grep(patterns, EXTENSIONS[language]))
      .filter((path) => !tree.outlines.has(path));
    const pattern = new RegExp(mention), anyName = words.includes("default");
    const mentioning = new Set(
      anyName
        ? paths
        : paths.length > FEW
        ? await tree.folder.grep([mention], EXTENSIONS[language])
        : paths.filter((path) => pattern.test(tree.folder.text(path) ?? "")),
    );
    // An index may pass on a whole module.
    const passesOn = (path: string): boolean => /\bindex\.[cm]?[jt]s$/.test(path);
    found.push(
      ...paths.filter((path) => mentioning.has(path) || passesOn(path))
        .filter((path) => roleOf(path).role === "source"),
    );
  }
  return found;
}

export async function spread(tree: ProjectFiles, isSeed: (node: Node) => boolean): Promise<Spread> {
  const asked = new Set<string>(), limits: string[] = [];
  for (;;) {
    const read = (): Node[] => [...tree.outlines.keys()].flatMap((path) => tree.nodes(path));
    await tree.settled(() =>
      read().forEach((node) =>
        isSeed(node) ? tree.lineage(tree.follow(node).node ?? node) : tree.lineage(node)
      )
    );
    const graph = new Graph(tree), affected = graph.users(isSeed);
    const names = new Map<string, string[]>();
    for (const path of tree.outlines.keys()) {
      const fresh = affectedNames(tree, graph, path, affected)
        .filter((name) => !asked.has(`${path}:${name}`));
      fresh.forEach((name) => asked.add(`${path}:${name}`));
      if (fresh.length > 0) names.set(path, fresh);
    }
    const more = limits.length > 0 ? [] : await importers(tree, names);
    if (more.length === 0) {
      const addresses = [...tree.outlines.keys()].flatMap((path) => addressesIn(tree, graph, path))
        .filter(({ node, via }) => affected.has(node) || via.some(isSeed));
      return { graph, affected, addresses, limits };
    }
    const room = Math.max(0, MAX_FILES - tree.outlines.size);
    if (more.length > room) {
      limits.push(`Callers were sought in ${MAX_FILES} files and no further.`);
    }
    await ProjectFiles.load([tree, more.slice(0, room)]);
  }
}
