/** Temporary copies of git revisions and of the working tree. The repository is only read. */
import { isUtf8 } from "node:buffer";
import { basename, dirname, join, resolve } from "node:path";
import { CannotRun } from "./exit.ts";
import { access, statIfPresent } from "./files.ts";
import { ifPossible } from "./if_possible.ts";
import { run } from "./process.ts";
import { withTemporaryFolder } from "./temporary.ts";

export interface Repository {
  top: string;
  /** The way from `top` to the folder that it was opened in: empty, or ending in a slash. */
  prefix: string;
  signal?: AbortSignal;
}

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

/** A hook is started with these, which would lead every question to its own repository and index. */
const INHERITED = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;
/** Each would write in the repository, run something of the user's, or leave files out. */
const SETTINGS = ["splitIndex=false", "fsmonitor=", "sparseCheckout=false", "hooksPath=/dev/null"]
  .flatMap((setting) => ["-c", `core.${setting}`]);
const DEEPEN = "This clone is shallow: run git fetch --unshallow, or check out with fetch-depth: 0";

/** What git prints. If it fails, `explain` is given its complaint and words the error. */
async function git(
  { top, signal }: Pick<Repository, "top" | "signal">,
  args: string[],
  { env, explain }: {
    env?: Record<string, string>;
    explain?(complaint: string): string | Promise<string>;
  } = {},
): Promise<string> {
  const own = Object.entries(Deno.env.toObject()).filter(([name]) => !INHERITED.test(name));
  const { ending, stdout, stderr } = await run(
    ["git", "--no-optional-locks", ...SETTINGS, ...args],
    { cwd: top, signal, clearEnv: true, env: { ...Object.fromEntries(own), ...env } },
  );
  signal?.throwIfAborted();
  if (ending.kind === "not found") throw new CannotRun("git is not installed");
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  if (ending.kind !== "exited" || ending.code !== 0) {
    const complaint = decoder.decode(stderr).trim().split("\n")[0] || ending.kind;
    throw new CannotRun(await explain?.(complaint) ?? `git ${args[0]} failed: ${complaint}`);
  }
  const text = decoder.decode(stdout);
  if (isUtf8(stdout)) return text.replace(/\n$/, "");
  const name = text.split("\0").find((path) => path.includes("\ufffd"));
  throw new CannotRun(`cannot copy ${name}: its name is not UTF-8`);
}

export async function openRepository(folder: string, signal?: AbortSignal): Promise<Repository> {
  const ask = (what: string): Promise<string> =>
    git({ top: folder, signal }, ["rev-parse", what], {
      explain: (complaint) =>
        `comparing revisions needs a git checkout, but git says: ${complaint}`,
    });
  return { top: await ask("--show-toplevel"), prefix: await ask("--show-prefix"), signal };
}

/** `problem`, and its remedy if history is missing. */
async function orShallow(repository: Repository, problem: string): Promise<string> {
  const shallow = await git(repository, ["rev-parse", "--is-shallow-repository"]) === "true";
  return shallow ? `${problem}. ${DEEPEN}` : problem;
}

/** The branch that may be meant by a name that is none: its remote's copy, or the other trunk. */
async function branchLike(repository: Repository, name: string): Promise<string | undefined> {
  const format = "--format=%(refname:lstrip=2)";
  const branches = (await git(repository, ["for-each-ref", format, "refs/heads", "refs/remotes"]))
    .split("\n");
  const other = name.replace(/\b(main|master)$/, (trunk) => trunk === "main" ? "master" : "main");
  return [`origin/${name}`, other, `origin/${other}`].find((like) => branches.includes(like));
}

/** The id of the commit that a branch, a tag or any other revision names. */
export async function commitOf(repository: Repository, revision: string): Promise<string> {
  const explain = async (): Promise<string> => {
    const problem = `${revision} is not a commit of the repository at ${repository.top}`;
    const like = await branchLike(repository, revision);
    return await orShallow(repository, like ? `${problem}, but ${like} is` : problem);
  };
  const verify = (name: string): Promise<string> =>
    git(repository, ["rev-parse", "--verify", "--quiet", "--end-of-options", name], { explain });
  // In two steps, since a suffix would become part of a search such as `:/fix`.
  const object = await verify(revision);
  if (object.startsWith("^")) throw new CannotRun(await explain());
  return await verify(`${object}^{commit}`);
}

/** The commit at which two revisions parted. */
export async function mergeBase(repository: Repository, a: string, b: string): Promise<string> {
  const commits = [await commitOf(repository, a), await commitOf(repository, b)];
  return await git(repository, ["merge-base", ...commits], {
    explain: () => orShallow(repository, `${a} and ${b} have no commit in common`),
  });
}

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
      if (info.isSymlink) Deno.symlinkSync(Deno.readLinkSync(from), to);
      else if (info.isFile) Deno.copyFileSync(from, to);
    });
    if (!info.isDirectory) continue;
    const inner = submoduleAt(repository, path);
    if (inner) empty.push(...(await copyWorkingTree(inner, to)).map((name) => join(path, name)));
    else if (Deno.readDirSync(from).next().done) empty.push(path);
  }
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
