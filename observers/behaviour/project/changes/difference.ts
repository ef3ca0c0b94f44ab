/** The definitions that the changed files add, alter and remove. */
import { posix } from "node:path";
import { sha256 } from "../../../../core/sha256.ts";
import { ifPossible } from "../../../../host/if_possible.ts";
import { importedBySource } from "./imported.ts";
import { placeOf } from "./addresses.ts";
import { type Edit, editedWords, editOf } from "./edits.ts";
import { literally } from "./folder.ts";
import type { Definition } from "../../languages/outline.ts";
import { EXTENSIONS, languageOf, roleOf } from "./roles.ts";
import { type Node, ProjectFiles } from "./tree.ts";
import type { ChangedFile, ChangedPath } from "./types.ts";

/** A document that source may read, as it does a prompt. README.md and its like are only mentioned. */
const TEMPLATE = /(^|\/)(?!readme|change)[a-z_][^/]*\.(md|mdx|rst|svg)$/;

/** The file that an import of base's `path` finds in head, as when a module becomes a package. */
function successor(base: ProjectFiles, head: ProjectFiles, path: string): string | undefined {
  if (languageOf(path) === "python") {
    const name = path.replace(/^(.*\/)?src\/|(\/__init__)?\.py$/g, "").replaceAll("/", ".");
    return head.modules.resolve(path, name);
  }
  const stem = (file: string): string => file.replace(/(\/index)?\.\w+$/, "");
  const isEntry = (tree: ProjectFiles, file: string): boolean =>
    tree.modules.packageOf(file)?.entries[0] === file;
  const read = [...head.outlines.keys()].filter((file) => languageOf(file) === "javascript");
  const name = base.modules.packageOf(path)?.name;
  return read.find((file) => stem(file) === stem(path)) ??
    read.find((file) =>
      isEntry(base, path) && isEntry(head, file) && head.modules.packageOf(file)!.name === name
    );
}

/** A deleted module and its added successor are one renamed file, however little they share. */
function withSuccessors(
  base: ProjectFiles,
  head: ProjectFiles,
  paths: ChangedPath[],
): ChangedPath[] {
  const added = new Set(paths.flatMap((each) => each.base ? [] : [each.head]));
  const joined = paths.map((each) => {
    const next = !each.head && languageOf(each.base!) && successor(base, head, each.base!);
    return next && added.delete(next) ? { ...each, head: next } : each;
  });
  return joined.filter((each) => each.base || added.has(each.head));
}

/** Whether two JSON texts are alike in the one member that is imported, such as a package's version. */
function keepsMember(texts: (string | undefined)[], name: string): boolean {
  const [before, after] = texts.map((text) =>
    ifPossible(() => JSON.parse(text!)[name.split(".")[0]!])
  );
  return before !== undefined && JSON.stringify(before) === JSON.stringify(after);
}

export class Difference {
  readonly base: ProjectFiles;
  readonly head: ProjectFiles;
  readonly files: ChangedFile[];
  /** By path and name, since files with one text share their definitions. */
  readonly #edits = new Map<string, Edit>();
  readonly #removed = new Set<string>();
  readonly #toBase = new Map<string, string>();
  readonly #toHead = new Map<string, string>();

  private constructor(
    base: ProjectFiles,
    head: ProjectFiles,
    paths: ChangedPath[],
    promoted: string[],
  ) {
    const roleIn = (path: string): ReturnType<typeof roleOf> =>
      promoted.includes(path) ? { role: "source", language: languageOf(path) } : roleOf(path);
    this.base = base;
    this.head = head;
    // What stops being source is source removed, and what becomes it is source added.
    const apart = withSuccessors(base, head, paths).flatMap(({ base, head }): ChangedPath[] =>
      base && head && roleIn(base).language !== roleIn(head).language
        ? [{ base }, { head }]
        : [{ base, head }]
    );
    this.files = apart.map((each) => {
      const path = (each.head ?? each.base)!;
      if (each.base && each.head) {
        this.#toBase.set(each.head, each.base);
        this.#toHead.set(each.base, each.head);
      }
      return { ...each, path, ...roleIn(path) };
    });
  }

  static async of(
    base: ProjectFiles,
    head: ProjectFiles,
    paths: ChangedPath[],
  ): Promise<Difference> {
    const wishes = await Promise.all((["base", "head"] as const).map(async (side) => {
      const tree = { base, head }[side],
        code = paths.flatMap((it) => it[side] ?? []).filter(languageOf);
      const sources = code.filter((path) => roleOf(path).role === "source");
      // Head decides for a file that both sides have.
      const others = code.filter((path) =>
        !sources.includes(path) && !/\.d\.[cm]?ts$/.test(path) &&
        (side === "head" || !head.folder.hasFile(path))
      );
      return { sources, promoted: await importedBySource(tree, others) };
    }));
    const promoted = wishes.flatMap((it) => it.promoted);
    await ProjectFiles.load(
      ...[base, head].map((
        tree,
        side,
      ): [ProjectFiles, string[]] => [tree, [
        ...wishes[side]!.sources,
        ...promoted.filter((path) => tree.folder.hasFile(path)),
      ]]),
    );
    const made = new Difference(base, head, paths, promoted);
    for (const file of made.files.filter(({ role }) => role === "source")) {
      await made.#compare(file);
    }
    made.#followMoves();
    await made.#readersOfData();
    return made;
  }

  async #compare(file: ChangedFile): Promise<void> {
    for (const side of ["base", "head"] as const) {
      const reason = file[side] && this[side].outlines.get(file[side])!.error;
      if (reason) file.unreadable = { side, reason };
    }
    if (file.unreadable) return;
    const { base, head } = this, before = this.#edits.size + this.#removed.size;
    const old = base.nodes(file.base ?? ""), now = head.nodes(file.head ?? "");
    const byName = (nodes: Node[]): Map<string, Definition> =>
      new Map(nodes.map(({ definition }) => [definition.name, definition]));
    const olds = byName(old), nows = byName(now);
    for (const node of now) {
      const edit = editOf(olds.get(node.definition.name), node.definition);
      if (edit) this.#edits.set(keyOf(node), edit);
    }
    for (const node of old) if (!nows.has(node.definition.name)) this.#removed.add(keyOf(node));
    const stars = file.head ? head.starred(file.head) : [];
    const dropped = (file.base ? base.starred(file.base) : [])
      .filter((path) => !stars.includes(this.inHead(path)));
    await ProjectFiles.load([base, dropped.filter((path) => base.folder.hasFile(path))]);
    for (const node of dropped.flatMap((path) => base.nodes(path))) this.#removed.add(keyOf(node));
    const listed = (tree: ProjectFiles, path = ""): string => {
      const { stars, all } = tree.outlines.get(path) ?? {};
      return `${stars ?? ""} ${all?.toSorted() ?? ""}`;
    };
    file.cosmetic = before === this.#edits.size + this.#removed.size &&
      listed(base, file.base) === listed(head, file.head) &&
      (file.base === file.head || old.length + now.length === 0);
    // Importers of its old name are affected, though its definitions are not.
    if (file.head && file.base !== file.head) {
      for (const node of old) this.#removed.add(keyOf(node));
    }
  }

  /** A definition that went to another file has changed only in what it does there. */
  #followMoves(): void {
    const removed = this.files.flatMap(({ base }) => this.base.nodes(base ?? "")).filter((it) =>
      this.isRemoved(it)
    );
    const byName = new Map(removed.map(({ definition }) => [definition.name, definition]));
    for (const node of this.files.flatMap(({ head }) => this.head.nodes(head ?? ""))) {
      const { name, kind } = node.definition, old = byName.get(name);
      const was = this.base.nodes(this.inBase(node.path)).find((it) => it.definition.name === name);
      if (!old || kind === "alias" || !this.editOf(node) || was?.definition.kind === kind) continue;
      this.#edits.set(keyOf(node), editOf(old, node.definition) ?? { steps: [], removed: [] });
    }
  }

  /** A statement that names a changed data file has changed with it. */
  async #readersOfData(): Promise<void> {
    const data = this.files.filter(({ role, path }) =>
      role === "data" || (role === "test" && path.endsWith(".json")) ||
      (role === "other" && TEMPLATE.test(path))
    );
    const names = data.map(({ path }) => posix.basename(path));
    const found = await this.head.folder.grep(
      names.map(literally),
      Object.values(EXTENSIONS).flat(),
    );
    const paths = found.filter((path) => roleOf(path).role === "source");
    await ProjectFiles.load([this.head, paths]);
    const nodes = paths.flatMap((path) => this.head.nodes(path));
    for (const file of data) {
      const isNamed = (text: unknown): boolean =>
        typeof text === "string" && posix.basename(text) === posix.basename(file.path);
      for (const node of nodes) {
        const { to, steps: all } = node.definition;
        const steps = all.filter(({ literals }) =>
          isNamed(to?.module) || (file.role !== "test" && literals.some(isNamed))
        );
        if (steps.length === 0) continue;
        const texts = [
          this.base.folder.text(file.base ?? ""),
          this.head.folder.text(file.head ?? ""),
        ];
        if (isNamed(to?.module) && keepsMember(texts, to!.name)) continue;
        const form = sha256(texts[1] ?? "");
        this.touch(node, {
          steps,
          removed: [{ ...steps[0]!, form, literals: editedWords(texts) }],
        });
        (file.namedBy ??= []).push(placeOf(node));
      }
    }
  }

  /** Counts a node of head as changed, because what it depends on has. */
  touch(node: Node, edit: Edit = { steps: [], removed: [] }): void {
    if (!this.editOf(node)) this.#edits.set(keyOf(node), edit);
  }

  editOf(node: Node): Edit | undefined {
    return this.#edits.get(keyOf(node));
  }

  /** Whether head lacks a node of base, at least under that name. */
  isRemoved(node: Node): boolean {
    return this.#removed.has(keyOf(node));
  }

  inBase(path: string): string {
    return this.#toBase.get(path) ?? path;
  }

  inHead(path: string): string {
    return this.#toHead.get(path) ?? path;
  }
}

function keyOf({ path, definition }: Node): string {
  return `${path}\0${definition.name}`;
}
