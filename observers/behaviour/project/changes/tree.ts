/** One revision's source: the outlines read so far, and what a name in one of them stands for. */
import { join, posix } from "node:path";
import { Folder } from "./folder.ts";
import { Modules } from "./modules.ts";
import { type Definition, EXPORT, type Outline, unreadable } from "../../languages/outline.ts";
import type { Readers } from "../../languages/readers.ts";
import { languageOf } from "./roles.ts";

/** A definition in its file. An inherited member is a node of its own, whose `heir` is its class. */
export interface Node {
  path: string;
  definition: Definition;
  heir?: Node;
}

/** Where a name leads: to a `node`, a `module`, or with neither, nowhere in this tree. */
export interface Meaning {
  /** The aliases and owners on the way. */
  via: Node[];
  node?: Node;
  module?: string;
}

const MAX_LENGTH = 2_000_000, MAX_ROUNDS = 8, MAX_HOPS = 40;

export class ProjectFiles {
  readonly folder: Folder;
  readonly modules: Modules;
  readonly outlines = new Map<string, Outline>();
  readonly #readers: Readers;
  readonly #nodes = new Map<string, Map<string, Node>>();
  readonly #inherited = new Map<Node, Map<Definition, Node>>();
  /** The files that a look-up needed and did not have. */
  #wanted = new Set<string>();

  constructor(root: string, readers: Readers, signal?: AbortSignal) {
    this.folder = new Folder(root, signal);
    this.modules = new Modules(this.folder, this.outlines);
    this.#readers = readers;
  }

  /** Reads files of several trees with one start of each parser. */
  static async load(...wishes: [ProjectFiles, Iterable<string>][]): Promise<void> {
    const sources = wishes.flatMap(([tree, paths]) =>
      [...new Set(paths)].filter((path) => !tree.outlines.has(path)).flatMap((path) => {
        const text = tree.folder.text(path), file = join(tree.folder.root, path);
        if (text !== undefined && text.length <= MAX_LENGTH) {
          return [{ tree, root: tree.folder.root, path, file, text }];
        }
        tree.#keep(path, unreadable(text ? "it is too long to read" : "it cannot be opened"));
        return [];
      })
    );
    const outlines = await wishes[0]![0].#readers.outlines(sources);
    sources.forEach(({ tree, path }, at) => tree.#keep(path, outlines[at]!));
  }

  #keep(path: string, outline: Outline): void {
    this.outlines.set(path, outline);
    const nodes = outline.definitions.map((definition) => ({ path, definition }));
    this.#nodes.set(path, new Map(nodes.map((node) => [node.definition.name, node])));
  }

  /** What `ask` gives once the files that it needs are read, or `rounds` of them. */
  async settled<T>(ask: () => T, rounds = MAX_ROUNDS): Promise<T> {
    for (;; rounds--) {
      this.#wanted = new Set();
      const answer = ask();
      if (this.#wanted.size === 0 || rounds === 0) return answer;
      await ProjectFiles.load([this, this.#wanted]);
    }
  }

  outline(path: string): Outline | undefined {
    const known = this.outlines.get(path);
    if (!known && languageOf(path) && this.folder.hasFile(path)) this.#wanted.add(path);
    return known;
  }

  nodes(path: string): Node[] {
    return [...this.#nodes.get(path)?.values() ?? []];
  }

  node(path: string, name: string): Node | undefined {
    return this.outline(path) && this.#nodes.get(path)!.get(name);
  }

  /** The class or object of which `node` is a member. */
  owner({ path, definition: { name }, heir }: Node): Node | undefined {
    return heir ?? (name.includes(".") ? this.node(path, name.replace(/\.[^.]*$/, "")) : undefined);
  }

  /** A class and then its bases, as far as they are in this tree. */
  lineage(node: Node, seen = new Set<Node>()): Node[] {
    if (seen.has(node)) return [];
    seen.add(node);
    const bases = (node.definition.bases ?? []).filter((name) =>
      !name.startsWith(`${node.definition.name}.`)
    )
      .flatMap((name) => this.meaning(node.path, name).node ?? []);
    return [node, ...bases.flatMap((base) => this.lineage(base, seen))];
  }

  /** A member of `owner`, own or inherited; with `after`, from a base beyond that class. */
  member(owner: Node, name: string, after?: Node): Node | undefined {
    const lineage = this.lineage(owner);
    for (const each of lineage.slice(after ? lineage.indexOf(after) + 1 : 0)) {
      const found = this.node(each.path, `${each.definition.name}.${name}`);
      if (!found) continue;
      if (each === owner) return found;
      const known = this.#inherited.get(owner) ?? new Map<Definition, Node>();
      this.#inherited.set(owner, known);
      if (!known.has(found.definition)) known.set(found.definition, { ...found, heir: owner });
      return known.get(found.definition);
    }
  }

  memberNames(owner: Node): string[] {
    const names = this.lineage(owner).flatMap(({ path, definition: { name: prefix } }) =>
      this.outlines.get(path)!.definitions.filter(({ name }) => name.startsWith(`${prefix}.`))
        .map(({ name }) => name.slice(prefix.length + 1).split(".")[0]!)
    );
    return [...new Set(names)];
  }

  /** The files all of whose names `path` takes over. */
  starred(path: string): string[] {
    return (this.outline(path)?.stars ?? []).flatMap((star) =>
      this.modules.resolve(path, star) ?? []
    );
  }

  /** Goes on from `node` to its member `rest`. */
  follow(node: Node, rest: string[] = [], via: Node[] = []): Meaning {
    const { path, definition: { to, kind } } = node;
    if (via.length > MAX_HOPS) return { via };
    const member = rest.length > 0 ? this.member(node, rest[0]!) : undefined;
    if (member) return this.follow(member, rest.slice(1), via);
    if (kind !== "alias") return rest.length === 0 ? { via, node } : { via: [...via, node] };
    const parts = [...to!.name.split(".").filter(Boolean), ...rest], onwards = [...via, node];
    if (to!.module === undefined) return this.#inside(path, parts, onwards);
    const module = this.modules.resolve(path, to!.module);
    return module ? this.offered(module, parts, onwards) : { via: onwards };
  }

  #inside(path: string, parts: string[], via: Node[]): Meaning {
    const node = this.node(path, parts[0]!);
    if (node && !via.includes(node)) return this.follow(node, parts.slice(1), via);
    return languageOf(path) === "python" ? this.offered(path, parts, via) : { via };
  }

  /** What a dotted name stands for inside a file. */
  meaning(path: string, name: string): Meaning {
    return this.#inside(path, name.split("."), []);
  }

  /** What a dotted name stands for to those who import a file. */
  offered(path: string, parts: string[], via: Node[] = [], seen = new Set<string>()): Meaning {
    const [first, ...rest] = parts, python = languageOf(path) === "python";
    if (first === undefined) return { via, module: path };
    const node = this.node(path, python ? first : EXPORT + first), starred = seen.size > 0;
    if (node && !via.includes(node)) return this.follow(node, rest, via);
    seen.add(path);
    for (const other of first === "default" ? [] : this.starred(path)) {
      const found = seen.has(other) ? undefined : this.offered(other, parts, via, seen);
      if (found && (found.node || found.module || found.via.length > via.length)) return found;
    }
    if (starred) return { via };
    if (python) {
      const below = path.endsWith("__init__.py") &&
        this.modules.pythonAt(posix.join(path, "..", first));
      return below ? this.offered(below, rest, via) : { via };
    }
    // CommonJS has one object for the module and its default export.
    if (first === "default") return this.outline(path) ? this.offered(path, rest, via) : { via };
    const whole = this.node(path, `${EXPORT}default`);
    const found = whole && !via.includes(whole) ? this.follow(whole, parts, via) : undefined;
    return found?.node ? found : { via };
  }

  /** The names that those who import a file can use. */
  offeredNames(path: string, seen = new Set<string>()): string[] {
    if (seen.has(path)) return [];
    seen.add(path);
    const prefix = languageOf(path) === "python" ? "" : EXPORT;
    const own = (this.outline(path)?.definitions ?? [])
      .filter(({ name, kind }) => name.startsWith(prefix) && kind !== "code")
      .map(({ name }) => name.slice(prefix.length).split(".")[0]!);
    const starred = this.starred(path).flatMap((other) =>
      this.outline(other)?.all ??
        this.offeredNames(other, seen).filter((name) => name !== "default")
    );
    return [...new Set([...own, ...starred])];
  }
}
