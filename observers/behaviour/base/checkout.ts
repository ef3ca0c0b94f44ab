/** The two revisions of a change, as temporary trees. */
import { Buffer } from "node:buffer";
import { join, resolve } from "node:path";
import { ifPossible } from "../../../host/if_possible.ts";
import { commitOf, mergeBase, openRepository } from "../../../host/git.ts";
import { changedPaths, otherPaths, STAGED, withTrees, WORKING_TREE } from "../../../host/trees.ts";
import type { ChangedPath } from "../changes/mod.ts";
import { isInstalled, lend, projectPython } from "./installed.ts";
import type { Checkout, Request } from "./request.ts";

/** Git also lists a file that was only touched, since it is not let refresh its index. */
function isUntouched({ base, head }: ChangedPath, roots: string[]): boolean {
  if (base === undefined || base !== head) return false;
  const [a, b] = roots.map((root) => ifPossible(() => Deno.readFileSync(join(root, base))));
  return a !== undefined && b !== undefined && Buffer.compare(a, b) === 0;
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
      paths: listed.filter((path) =>
        !isUntouched(path, roots) && !isInstalled(top, path.head ?? path.base!) &&
        !own.includes(join(top, path.head ?? path.base!))
      ),
      python: python ?? projectPython(repository),
      async install() {
        const others = await otherPaths(repository);
        for (const root of roots) lend(top, root, others);
      },
    });
  });
}
