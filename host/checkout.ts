/** The repository and commit that a folder is checked out from. */
import { git, GitFailed, orElse } from "./git.ts";

export interface CheckoutInfo {
  /** Absent where there is no commit to name. */
  source?: { repository: string; commit: string; dirty: boolean };
  warning?: string;
}

/** A remote's address without user, password or query, or `undefined` if it may be a local path. */
export function publicAddress(remote: string): string | undefined {
  const url = /^((?:https?|ssh|git|git\+ssh|ftps?):\/\/)(?:.*@)?([^@?#]+)/is.exec(
    // An @ in a query would otherwise be taken for the end of a password.
    remote.replace(/^([^/]*\/\/[^/]*\/[^?#@]*)[?#].*$/s, "$1"),
  );
  if (url) return url[1]! + url[2]!;
  // The form user@host:path. One letter before the colon is a Windows drive.
  return /^(?:[^/\\]*@)?([\w-][\w.-]+:(?!:|\/\/)[^@\\]+)$/.exec(remote)?.[1];
}

function omitted(why: string): CheckoutInfo {
  return { warning: `the context has no source, because ${why}` };
}

async function describe(folder: string): Promise<CheckoutInfo> {
  const explain = (complaint: string): string => `git says: ${complaint}`;
  const ask = async (...args: string[]): Promise<string> =>
    (await git({ top: folder }, args, { inherit: true, content: true, explain })).trimEnd();
  const top = await ask("rev-parse", "--show-toplevel");
  const commit = await ask("rev-parse", "--verify", "--quiet", "HEAD").catch(orElse(""));
  if (!commit) return omitted("the repository has no commit yet");
  if (commit.length !== 40) return omitted("the repository does not use 40-digit commit ids");
  const status = await ask("status", "--porcelain", "--untracked-files=normal");

  const remotes = (await ask("remote")).split("\n");
  const remote = remotes.includes("origin") ? "origin" : remotes[0];
  const address = await ask("config", "--get", `remote.${remote}.url`).catch(orElse(""));
  const repository = publicAddress(address) ?? (top.split("/").at(-1) || "unnamed");
  const dirty = status !== "", example = status.split("\n")[0]!.slice(3);
  return {
    source: { repository, commit, dirty },
    warning: dirty
      ? `the tree is dirty (${example}), so commit ${commit.slice(0, 12)} may not be what ran`
      : undefined,
  };
}

export function describeCheckout(folder: string): Promise<CheckoutInfo> {
  return describe(folder).catch((error) => {
    if (error instanceof GitFailed) return omitted(error.message);
    throw error;
  });
}
