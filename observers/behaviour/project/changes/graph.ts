/** Which definitions use which, among the files that a tree has read. */
import { MAIN_CODE, MODULE_CODE } from "../../languages/outline.ts";
import type { Meaning, Node, ProjectFiles } from "./tree.ts";

export const CONSTRUCTORS = ["__init__", "constructor", "__new__", "__post_init__"];
/** A method that operators and built-ins call without naming it. */
const IMPLICIT = /^(__\w+__|\[.*\]|toString|valueOf|toJSON)$/;
/** Base classes that call no method of their heirs. */
const PASSIVE_BASES = /\b(object|ABC|Protocol|NamedTuple)$|(Error|Exception|Warning)$/;

/** Valid until its tree reads more files. */
export class Graph {
  readonly #tree: ProjectFiles;
  readonly #edges = new Map<Node, Node[]>();
  readonly #near = new Map<string, Node[]>();
  readonly #fed = new Map<string, Map<Node, Node[]>>();
  readonly #members = new Map<Node, string[]>();
  readonly #implicits = new Map<Node, Node[]>();

  constructor(tree: ProjectFiles) {
    this.#tree = tree;
  }

  members(owner: Node, wanted = /./): Node[] {
    if (!this.#members.has(owner)) this.#members.set(owner, this.#tree.memberNames(owner));
    return this.#members.get(owner)!.filter((name) => wanted.test(name))
      .flatMap((name) => this.#tree.member(owner, name) ?? []);
  }

  #implicit(owner: Node): Node[] {
    if (!this.#implicits.has(owner)) this.#implicits.set(owner, this.#calledUnnamed(owner));
    return this.#implicits.get(owner)!;
  }

  /**
   * The members that any use of a class may call. A base from a dependency, such as a stream, calls
   * the private methods that the class itself never does.
   */
  #calledUnnamed(owner: Node): Node[] {
    const tree = this.#tree, named = this.members(owner, IMPLICIT);
    const hasForeignBase = tree.lineage(owner).some(({ path, definition: { bases = [] } }) =>
      bases.some((name) => !PASSIVE_BASES.test(name) && !tree.meaning(path, name).node)
    );
    if (!hasForeignBase) return named;
    const steps = this.members(owner).flatMap(({ definition }) => definition.steps);
    const uses = new Set(steps.flatMap((step) => step.uses));
    const isUncalled = ({ definition: { kind, name } }: Node): boolean =>
      kind === "method" && !uses.has(`self.${name.split(".").at(-1)}`);
    return [...named, ...this.members(owner, /^_[^_]/).filter(isUncalled)];
  }

  #reached({ via, node, module }: Meaning): Node[] {
    const tree = this.#tree;
    if (node) return [...via, node, ...node.definition.bases ? this.#implicit(node) : []];
    if (!module) return via;
    // A module that is used whole is its default export, or else all that it has.
    const names = tree.offeredNames(module);
    const all = (names.includes("default") ? ["default"] : names)
      .map((name) => tree.offered(module, [name]));
    return [...via, ...all.flatMap((each) => [...each.via, ...each.node ? [each.node] : []])];
  }

  /** The members of a file's own classes, and of those in the files that it imports from. */
  #membersNear(path: string): Node[] {
    const tree = this.#tree;
    if (!this.#near.has(path)) {
      const files = tree.nodes(path).map((node) => tree.follow(node))
        .flatMap(({ node, module }) => node?.path ?? module ?? []);
      const nodes = [...new Set([path, ...files])].flatMap((file) => tree.nodes(file));
      this.#near.set(path, nodes.filter(({ definition }) => definition.name.includes(".")));
    }
    return this.#near.get(path)!;
  }

  /** What one name in `node` may stand for. */
  used(node: Node, use: string): Node[] {
    const tree = this.#tree, owner = tree.owner(node) ?? (node.definition.bases && node);
    const [first, name, ...rest] = use.split(".");
    if (first === "") {
      return this.#membersNear(node.path).filter(({ definition }) => definition.name.endsWith(use));
    }
    if (first !== "self" && first !== "super") return this.#reached(tree.meaning(node.path, use));
    if (!owner) return name ? this.#reached(tree.offered(node.path, [name, ...rest])) : [];
    if (!name && first === "self") return [owner, ...this.#implicit(owner)];
    const after = first === "super" ? tree.owner({ ...node, heir: undefined }) : undefined;
    const member = tree.member(owner, name ?? "constructor", after);
    return member ? this.#reached(tree.follow(member, rest)) : [];
  }

  /** For each table of a file, what fills it on import: the module's code, or a decorator. */
  #feeders(path: string): Map<Node, Node[]> {
    if (this.#fed.has(path)) return this.#fed.get(path)!;
    const tree = this.#tree, fed = new Map<Node, Node[]>();
    const tablesOf = (node: Node | undefined): Node[] =>
      (node?.definition.steps ?? []).flatMap(({ uses }) => uses)
        .flatMap((use) => tree.node(path, use.split(".")[0]!) ?? [])
        .filter(({ definition }) => definition.kind === "value" || definition.kind === "made");
    for (const node of tree.nodes(path)) {
      const tables = (node.definition.decorators ?? []).flatMap((name) => {
        const [first, member] = name.split("."), root = tree.node(path, first!);
        return member && root && root.definition.kind !== "alias" ? [root] : tablesOf(root);
      });
      for (const table of tables) fed.set(table, [...fed.get(table) ?? [], node]);
    }
    this.#fed.set(path, fed);
    return fed;
  }

  edges(node: Node): Node[] {
    if (this.#edges.has(node)) return this.#edges.get(node)!;
    const tree = this.#tree, { path, definition: { kind, name, steps, bases } } = node;
    const uses = new Set(steps.flatMap((step) => step.uses));
    if (bases) CONSTRUCTORS.forEach((each) => uses.add(`self.${each}`));
    const found = [...uses].filter((use) => !bases?.includes(use))
      .flatMap((use) => this.used(node, use));
    if (bases) {
      found.push(
        ...tree.lineage(node),
        ...bases.flatMap((each) => tree.meaning(path, each).via),
      );
    }
    // A name that is computed may be any of them.
    const receiver = uses.has("getattr") && uses.has("self") && tree.owner(node);
    if (receiver) found.push(...this.members(receiver));
    if (uses.has("globals")) found.push(...tree.nodes(path));
    if (kind === "alias") {
      const { via, node: final } = tree.follow(node);
      found.push(...via, ...final ? [final] : []);
    } else if (name !== MAIN_CODE) {
      const owner = kind === "method" ? tree.owner(node) : undefined;
      found.push(...this.#feeders(path).get(node) ?? [], ...owner ? [owner] : []);
    }
    // The module's own statements may alter any table that they name.
    const code = kind === "value" || kind === "made" ? tree.node(path, MODULE_CODE) : undefined;
    const names = (use: string): boolean => use === name || use.startsWith(`${name}.`);
    if (code?.definition.steps.some((step) => step.uses.some(names))) found.push(code);
    this.#edges.set(node, [...new Set(found)].filter((each) => each !== node));
    return this.#edges.get(node)!;
  }

  /** Every node of the files that are read, inherited members included. */
  all(): Node[] {
    const own = [...this.#tree.outlines.keys()].flatMap((path) => this.#tree.nodes(path));
    const classes = own.filter(({ definition }) => definition.bases?.length);
    return [...new Set([...own, ...classes.flatMap((node) => this.members(node))])];
  }

  /** All that can reach one of `seeds`, and those themselves. */
  users(isSeed: (node: Node) => boolean): Set<Node> {
    const users = new Map<Node, Node[]>(), all = new Set(this.all());
    for (const node of all) {
      for (const used of this.edges(node)) {
        all.add(used);
        if (users.has(used)) users.get(used)!.push(node);
        else users.set(used, [node]);
      }
    }
    const found = new Set([...all].filter(isSeed));
    for (const node of found) users.get(node)?.forEach((user) => found.add(user));
    return found;
  }

  /** All that `start` reaches through nodes that pass, nearest first, with the hops to each. */
  reach(start: Node, passes: (node: Node, hops: number) => boolean): Map<Node, number> {
    const found = new Map([[start, 0]]);
    for (const [node, hops] of found) {
      for (const next of this.edges(node)) {
        if (!found.has(next) && passes(next, hops + 1)) found.set(next, hops + 1);
      }
    }
    return found;
  }
}
