/** The repository and commit that a folder is checked out from. */
import { type Answer, ask } from "./probe.ts";

export interface Checkout {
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

function omitted(why: string): Checkout {
  return { warning: `the context has no source, because ${why}` };
}

function failure(answer: Answer | undefined): Checkout {
  return omitted(answer ? `git says: ${answer.stderr.split("\n")[0]}` : "git is not installed");
}

export function describeCheckout(folder: string): Checkout {
  const git = (...args: string[]): Answer | undefined =>
    ask("git", ["--no-optional-locks", "-C", folder, ...args]);
  const top = git("rev-parse", "--show-toplevel");
  if (!top?.success) return failure(top);
  const commit = git("rev-parse", "--verify", "--quiet", "HEAD")?.stdout;
  if (!commit) return omitted("the repository has no commit yet");
  if (commit.length !== 40) return omitted("the repository does not use 40-digit commit ids");
  const status = git("status", "--porcelain", "--untracked-files=normal");
  if (!status?.success) return failure(status);

  const remotes = git("remote")?.stdout.split("\n") ?? [];
  const remote = remotes.includes("origin") ? "origin" : remotes[0];
  const address = remote ? git("config", "--get", `remote.${remote}.url`)?.stdout : undefined;
  const repository = publicAddress(address ?? "") ?? (top.stdout.split("/").at(-1) || "unnamed");
  const dirty = status.stdout !== "", example = status.stdout.split("\n")[0]!.slice(3);
  return {
    source: { repository, commit, dirty },
    warning: dirty
      ? `the tree is dirty (${example}), so commit ${commit.slice(0, 12)} may not be what ran`
      : undefined,
  };
}
