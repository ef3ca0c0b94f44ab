/** What follows from the definitions that a change removes. */
import { type Address, meaningAt } from "./addresses.ts";
import type { Difference } from "./difference.ts";
import { isIndex } from "./modules.ts";
import { languageOf } from "./roles.ts";
import { spread } from "./spread.ts";
import { type Node, ProjectFiles } from "./tree.ts";
import type { Changes } from "./types.ts";

export interface Removals {
  gone: Changes["gone"];
  /** Base's files that import something removed. */
  importers: string[];
  limits: string[];
}

/** Also marks as changed whatever in head used a removed definition, or now stands in for one. */
export async function removals(difference: Difference): Promise<Removals> {
  const { base, head } = difference;
  const isRemoved = (node: Node): boolean => difference.isRemoved(node);
  // A name that is now bound to something else may have stopped being a function.
  const isSeed = (node: Node): boolean => {
    if (isRemoved(node)) return true;
    const path = difference.inHead(node.path), { name, kind } = node.definition;
    const now = head.outlines.has(path) ? head.node(path, name) : undefined;
    return now !== undefined && difference.editOf(now) !== undefined &&
      (now.definition.kind !== kind || kind === "alias" ||
        `${now.definition.bases}` !== `${node.definition.bases}`);
  };
  const read = [...base.outlines.keys()].flatMap((path) => base.nodes(path));
  if (!read.some(isSeed)) return { gone: [], importers: [], limits: [] };
  const { graph, affected, addresses, limits } = await spread(base, isSeed);
  const users = [...affected].filter((node) => graph.edges(node).some(isRemoved));
  const inHead = ({ path, name }: Address) => ({ path: difference.inHead(path), name });
  const lost = addresses.filter(({ node, via }) =>
    [node, ...via, ...[base.owner(node) ?? []].flat()].some(isSeed)
  );
  const paths = users.map(({ path }) => difference.inHead(path));
  await ProjectFiles.load([head, paths.filter((path) => head.folder.hasFile(path))]);
  const meanings = await head.settled(() => lost.map((each) => meaningAt(head, inHead(each))));
  const moved = (node: Node): boolean =>
    head.node(difference.inHead(node.path), node.definition.name) !== undefined;
  const stillResolves = (node: Node): boolean => {
    const { node: final, module } = head.follow(node);
    return final !== undefined || module !== undefined;
  };
  for (const user of users) {
    const node = head.node(difference.inHead(user.path), user.definition.name);
    const vanished = graph.edges(user).some((used) => isRemoved(used) && !moved(used));
    if (node && (vanished || (node.definition.to && !stillResolves(node)))) difference.touch(node);
  }
  const missing = new Set<Address>();
  lost.forEach((address, at) => {
    const { node, via } = meanings[at]!, last = via.at(-1)?.definition;
    if (node && !moved(address.node)) difference.touch(node);
    // What comes from outside the tree, or from a base class there, may well be a function.
    const module = last?.to?.module, path = via.at(-1)?.path;
    const outside = module !== undefined && !module.startsWith(".") &&
      !head.modules.resolve(path!, module);
    const opaque = last?.kind === "value" || last?.kind === "made";
    const unread = head.outlines.get(inHead(address).path)?.error !== undefined ||
      (module !== undefined && head.outlines.get(head.modules.resolve(path!, module) ?? "")?.error);
    if (
      !node && !outside && !unread && !(opaque && last.steps.some(({ uses }) => uses.length > 0))
    ) {
      missing.add(address);
    }
  });
  const open = addresses.filter(({ open, node }) => open && node.definition.kind !== "made");
  const gone = [...Map.groupBy(open, ({ node }) => node).values()].flatMap((group) => {
    // If a package offers it, that is the name that counts.
    const offered = group.filter(({ path }) => isIndex(path));
    const names = (offered.length > 0 ? offered : group).filter((each) => missing.has(each));
    return names.slice(0, 1);
  });
  const isMember = ({ path, name }: Address): boolean =>
    gone.some((owner) => owner.path === path && name.startsWith(`${owner.name}.`));
  const inherited = ({ node }: Address): boolean =>
    node.heir !== undefined &&
    gone.some((own) => !own.node.heir && own.node.definition === node.definition);
  return {
    gone: gone.filter((each) => !isMember(each) && !inherited(each)).map((address) => ({
      language: languageOf(address.path)!,
      base: { path: address.path, name: address.name },
      head: inHead(address),
    })),
    importers: users.filter(({ definition }) => definition.to?.module).map(({ path }) => path),
    limits,
  };
}
