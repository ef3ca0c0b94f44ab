/** The two revisions of a change, as temporary trees. */
import { Buffer } from "node:buffer";
import { join, resolve } from "node:path";
import { commitOf, mergeBase, openRepository } from "../../../host/git.ts";
import { ifPossible } from "../../../host/if_possible.ts";
import { changedPaths, STAGED, withTrees, WORKING_TREE } from "../../../host/trees.ts";
import type { Checkout, Request } from "../request.ts";
import type { ChangedPath } from "./changes/mod.ts";
import { isInstalled, projectPython } from "./installed.ts";

function* filesIn(root: string, folder = ""): Generator<string> {
  for (const { name, isDirectory } of Deno.readDirSync(join(root, folder))) {
    yield* isDirectory ? filesIn(root, `${folder}${name}/`) : [folder + name];
  }
}

/** What a file holds, or where in its tree a link leads. */
function contentOf(root: string, path: string): Buffer {
  const file = join(root, path), isLink = Deno.lstatSync(file).isSymlink;
  return isLink
    ? Buffer.from(Deno.readLinkSync(file).replace(root, ""))
    : Buffer.from(Deno.readFileSync(file));
}

/**
 * What differs between the trees as they will run, which git does not list for a submodule or a file
 * that it assumes unchanged. `listed` is what git does list, and gives the renames.
 */
function differing([base, head]: string[], listed: ChangedPath[]): ChangedPath[] {
  const before = new Set(filesIn(base!)), after = new Set(filesIn(head!));
  const renamed = listed.filter((it) =>
    before.has(it.base!) && !after.has(it.base!) && after.has(it.head!) && !before.has(it.head!)
  );
  for (const each of renamed) {
    before.delete(each.base!);
    after.delete(each.head!);
  }
  const differs = (path: string): boolean => {
    const a = contentOf(base!, path), b = contentOf(head!, path);
    if (a.equals(b)) return false;
    const [x, y] = [a, b].map((bytes) => bytes.toString("latin1").replaceAll("\r\n", "\n"));
    if (x !== y || listed.some((it) => it.head === path)) return true;
    // Git converted the line ends of only one copy.
    ifPossible(() => Deno.writeFileSync(join(base!, path), b));
    return false;
  };
  return [
    ...renamed,
    ...[...before.difference(after)].map((path) => ({ base: path })),
    ...[...after.difference(before)].map((path) => ({ head: path })),
    ...[...after.intersection(before)].filter(differs).map((path) => ({ base: path, head: path })),
  ].sort((a: ChangedPath, b: ChangedPath) => (a.head ?? a.base)! < (b.head ?? b.base)! ? -1 : 1);
}

export async function withCheckout<T>(
  { folder, base, head, staged, python, ownFiles = [], signal }: Request,
  work: (checkout: Checkout) => Promise<T>,
): Promise<T> {
  const repository = await openRepository(folder, signal), { top } = repository;
  const commits: Checkout["commits"] = [
    await mergeBase(repository, base, head ?? "HEAD"),
    head === undefined ? undefined : await commitOf(repository, head),
  ];
  const sources = [commits[0], commits[1] ?? (staged ? STAGED : WORKING_TREE)] as const;
  const own = ownFiles.map((path) => resolve(folder, path));
  const listed = await changedPaths(repository, ...sources);
  return await withTrees(repository, sources, (trees) => {
    const roots = trees.map(({ root }) => root);
    return work({
      repository,
      trees,
      commits,
      paths: [
        ...differing(roots, listed),
        ...listed.filter(({ head }) => trees[1]!.emptySubmodules.includes(head!)),
      ].filter((it) =>
        !isInstalled(top, (it.head ?? it.base)!) && !own.includes(join(top, (it.head ?? it.base)!))
      ),
      python: python ?? projectPython(repository),
    });
  });
}
