/** Temporary copies of git revisions and of the working tree. The repository is only read. */
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { access, statIfPresent } from "./files.ts";
import { commitOf, git, type Repository } from "./git.ts";
import { ifPossible } from "./if_possible.ts";
import { wayFrom } from "./real_path.ts";
import { withTemporaryFolder } from "./temporary.ts";

export interface Tree {
  root: string;
  /** The folder that stands for the one that the repository was opened in. It may be empty. */
  cwd: string;
  /** The submodules that are not checked out, and so are empty here too. */
  emptySubmodules: string[];
}

/** Stands for the files as they are now, changed or untracked, but for those that git ignores. */
export const WORKING_TREE = undefined;
/** Stands for the files as they are in the index. No commit has this id. */
export const STAGED = "staged";

/** The files that differ from `base` in the commit `head`, or else in the working tree. A renamed one has two paths. */
export async function changedPaths(
  repository: Repository,
  base: string,
  head: string | typeof WORKING_TREE,
): Promise<{ base?: string; head?: string }[]> {
  const how = ["-z", "-M", "--name-status", "--ignore-submodules=dirty", base];
  const args = head === WORKING_TREE
    ? ["diff-index", ...how]
    : head === STAGED
    ? ["diff-index", "--cached", ...how]
    : ["diff-tree", "-r", ...how, head];
  const fields = (await git(repository, [...args, "--"])).split("\0"), paths = [];
  while (fields.length > 1) {
    const [status] = fields.shift()!, from = fields.shift()!;
    const to = status === "R" ? fields.shift()! : from;
    paths.push({ ...status !== "A" && { base: from }, ...status !== "D" && { head: to } });
  }
  const untracked = head === WORKING_TREE ? await others(repository, "--exclude-standard") : [];
  // A file that has only left the index is deleted and untracked at once.
  const deleted = new Map(paths.flatMap((path) => path.head ? [] : [[path.base, path]]));
  for (const path of untracked) {
    if (deleted.has(path)) deleted.get(path)!.head = path;
    else paths.push({ head: path });
  }
  return paths;
}

/** Whether the working tree is just as the commit `base` is. */
export async function isUnchanged(repository: Repository, base: string): Promise<boolean> {
  const edited = await git(repository, [
    "diff",
    "--no-ext-diff",
    "--no-textconv",
    "--raw",
    base,
    "--",
  ], { content: true });
  return edited === "" && (await others(repository, "--exclude-standard")).length === 0;
}

async function others(repository: Repository, ...flags: string[]): Promise<string[]> {
  return (await git(repository, ["ls-files", "--others", "-z", ...flags])).split("\0").filter(
    Boolean,
  );
}

/** What git does not track, and the part of it that git ignores. A folder stands for all that is in it. */
export async function otherPaths(
  repository: Repository,
): Promise<{ untracked: string[]; ignored: string[] }> {
  return {
    untracked: await others(repository, "--directory"),
    ignored: await others(repository, "--directory", "--ignored", "--exclude-standard"),
  };
}

function submoduleAt(repository: Repository, path: string): Repository | undefined {
  const top = join(repository.top, path);
  return ifPossible(() => statIfPresent(join(top, ".git"))) && { ...repository, top };
}

/** Has a link of the tree at `root` that leads into the checkout at `top` lead into that tree. */
function keepInside(top: string, root: string, path: string): void {
  const link = join(root, path), target = ifPossible(() => Deno.readLinkSync(link));
  const way = target && isAbsolute(target) ? wayFrom(top, target) : undefined;
  // What git ignores, such as a data set, is in no tree.
  if (way === undefined || ifPossible(() => Deno.lstatSync(join(root, way))) === undefined) return;
  Deno.removeSync(link);
  Deno.symlinkSync(join(root, way), link);
}

/** Writes out a commit through an `index` of its own, and gives the submodules left empty. */
async function copyCommit(
  repository: Repository,
  commit: string,
  root: string,
  index: string,
): Promise<string[]> {
  const env = { GIT_INDEX_FILE: index, GIT_WORK_TREE: root }, empty: string[] = [];
  if (commit === STAGED) {
    const own = await git(repository, ["rev-parse", "--git-path", "index"]);
    access("read", own, () => Deno.copyFileSync(resolve(repository.top, own), index));
  } else await git(repository, ["read-tree", "--no-recurse-submodules", commit], { env });
  await git(repository, ["checkout-index", "--all", "--force"], { env });
  const listing = await git(repository, ["ls-files", "--stage", "-z"], { env });
  await Deno.remove(index);
  for (const entry of listing.split("\0")) {
    if (entry.startsWith("120000 ")) keepInside(repository.top, root, entry.replace(/^.*?\t/s, ""));
    const [, pinned, path = ""] = /^160000 (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    if (pinned === undefined) continue;
    const inner = submoduleAt(repository, path);
    if (inner === undefined) empty.push(path);
    else {
      const below = await copyCommit(inner, await commitOf(inner, pinned), join(root, path), index);
      empty.push(...below.map((name) => `${path}/${name}`));
    }
  }
  return empty;
}

async function copyWorkingTree(repository: Repository, root: string): Promise<string[]> {
  const args = ["ls-files", "--cached", "--others", "--exclude-standard", "-z"];
  // Sorted, so that a link comes before the tracked files of a folder that it has replaced.
  const paths = [...new Set((await git(repository, args)).split("\0"))].filter(Boolean).sort();
  const empty: string[] = [], made = new Set<string>(), leaves = new Set<string>();
  const links: string[] = [];
  const isReplaced = (folder: string): boolean =>
    folder !== "." && (leaves.has(folder) || isReplaced(dirname(folder)));
  for (const path of paths) {
    const from = join(repository.top, path), to = join(root, path), folder = dirname(path);
    if (isReplaced(folder)) continue;
    const info = access("read", from, () => lstatIfPresent(from));
    if (info === undefined) continue;
    access("read", from, () => {
      if (!made.has(folder)) Deno.mkdirSync(dirname(to), { recursive: true });
      made.add(folder);
      if (info.isDirectory) return Deno.mkdirSync(to, { recursive: true });
      leaves.add(path);
      if (info.isSymlink) links.push(path);
      if (info.isSymlink) Deno.symlinkSync(Deno.readLinkSync(from), to);
      else if (info.isFile) Deno.copyFileSync(from, to);
    });
    if (!info.isDirectory) continue;
    const inner = submoduleAt(repository, path);
    if (inner) empty.push(...(await copyWorkingTree(inner, to)).map((name) => join(path, name)));
    else if (Deno.readDirSync(from).next().done) empty.push(path);
  }
  // A sparse checkout leaves these out of the folder, but not out of the project.
  const skipped = (await git(repository, ["ls-files", "-t", "-z"])).split("\0")
    .flatMap((entry) =>
      entry.startsWith("S ") && !leaves.has(entry.slice(2)) ? entry.slice(2) : []
    );
  if (skipped.length > 0) {
    const how = ["--ignore-skip-worktree-bits", "--force", `--prefix=${root}/`, "--stdin", "-z"];
    await git(repository, ["checkout-index", ...how], {
      input: new TextEncoder().encode(skipped.join("\0")),
    });
  }
  for (const path of links) keepInside(repository.top, root, path);
  return empty;
}

/** A tracked file may have been deleted. */
function lstatIfPresent(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return;
    throw error;
  }
}

/**
 * Gives `work` a tree for each commit, {@link STAGED} or {@link WORKING_TREE}, and removes them
 * however it ends. They hold no `.git`. Their paths have one length, and end in the name of the checkout.
 */
export function withTrees<T>(
  repository: Repository,
  commits: readonly (string | typeof WORKING_TREE)[],
  work: (trees: Tree[]) => Promise<T>,
): Promise<T> {
  return withTemporaryFolder("crosscheck-trees-", async (folder) => {
    const trees: Tree[] = [];
    for (const [index, commit] of commits.entries()) {
      const root = join(folder, `${index}`, basename(repository.top) || "tree");
      const cwd = join(root, repository.prefix, ".");
      Deno.mkdirSync(root, { recursive: true });
      const emptySubmodules = commit === WORKING_TREE
        ? await copyWorkingTree(repository, root)
        : await copyCommit(repository, commit, root, join(folder, "index"));
      access("write", cwd, () => Deno.mkdirSync(cwd, { recursive: true }));
      trees.push({ root, cwd, emptySubmodules });
    }
    return await work(trees);
  });
}
