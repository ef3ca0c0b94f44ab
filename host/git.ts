/** The one place that runs git, and how revisions are named. The repository is only read. */
import { isUtf8 } from "node:buffer";
import { CannotRun } from "./exit.ts";
import { MAX_OUTPUT, run } from "./process.ts";

export interface Repository {
  top: string;
  /** The way from `top` to the folder that it was opened in: empty, or ending in a slash. */
  prefix: string;
  signal?: AbortSignal;
}

interface GitOptions {
  env?: Record<string, string>;
  /** Set to see the repository as the user's own git would, even in a hook or under `GIT_DIR`. */
  inherit?: boolean;
  input?: Uint8Array;
  /** An exit code besides 0 that is an answer, such as grep's 1 for no match. */
  accepts?: number;
  /** Set where the output is the text of files: it is given whole, and may be in any encoding. */
  content?: boolean;
  /** Words the error, given git's complaint. */
  explain?(complaint: string): string | Promise<string>;
}

/** A hook is started with these, which would lead every question to its own repository and index. */
const INHERITED = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;
/** Each would write in the repository, run something of the user's, or leave files out. */
const SETTINGS = ["splitIndex=false", "fsmonitor=", "sparseCheckout=false", "hooksPath=/dev/null"]
  .flatMap((setting) => ["-c", `core.${setting}`]);
const DEEPEN = "This clone is shallow: run git fetch --unshallow, or check out with fetch-depth: 0";

function withoutInherited(): Record<string, string> {
  return Object.fromEntries(
    Object.entries(Deno.env.toObject()).filter(([name]) => !INHERITED.test(name)),
  );
}

/** Git ran, and failed. */
export class GitFailed extends CannotRun {}

/** What git prints, without its last line break. */
export async function git(
  { top, signal }: Pick<Repository, "top" | "signal">,
  args: string[],
  { env, inherit, input, accepts = 0, content, explain }: GitOptions = {},
): Promise<string> {
  const { ending, stdout, stderr } = await run(
    ["git", "--no-optional-locks", ...SETTINGS, ...args],
    {
      cwd: top,
      signal,
      input,
      clearEnv: !inherit,
      env: { ...!inherit && withoutInherited(), ...env },
    },
  );
  signal?.throwIfAborted();
  if (ending.kind === "not found") throw new GitFailed("git is not installed");
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  if (ending.kind !== "exited" || ![0, accepts].includes(ending.code)) {
    const complaint = ending.kind === "overflowed"
      ? `it printed more than ${MAX_OUTPUT >> 20} MiB`
      : decoder.decode(stderr).trim().split("\n")[0] || ending.kind;
    throw new GitFailed(await explain?.(complaint) ?? `git ${args[0]} failed: ${complaint}`);
  }
  const text = decoder.decode(stdout);
  if (content) return text;
  if (isUtf8(stdout)) return text.replace(/\n$/, "");
  const name = text.split("\0").find((path) => path.includes("\ufffd"));
  throw new CannotRun(`cannot copy ${name}: its name is not UTF-8`);
}

/** For a `catch`: gives `instead` if git failed, and rethrows all else, such as an interruption. */
export function orElse<T>(instead: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof GitFailed) return instead;
    throw error;
  };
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

/** For `GOOD..BAD`, the commit GOOD and then each first parent on the way to BAD, with its subject. */
export async function commitsBetween(
  repository: Repository,
  good: string,
  bad: string,
): Promise<Map<string, { subject: string; isMerge: boolean }>> {
  const from = await commitOf(repository, good), to = await commitOf(repository, bad);
  if (from === to || await mergeBase(repository, from, to) !== from) {
    throw new CannotRun(`${good} must come before ${bad} in its history`);
  }
  const log = (...range: string[]): Promise<string> =>
    git(repository, [
      "log",
      "--no-show-signature",
      "--first-parent",
      "--reverse",
      "--format=%H:%P:%s",
      ...range,
      "--",
    ], { content: true });
  const lines = (await log("-1", from) + await log(`${from}..${to}`)).trimEnd().split("\n");
  return new Map(lines.map((line) => {
    const [commit, parents, ...subject] = line.split(":");
    return [commit!, { subject: subject.join(":"), isMerge: parents!.includes(" ") }];
  }));
}

/** The commit at which two revisions parted. */
export async function mergeBase(repository: Repository, a: string, b: string): Promise<string> {
  const commits = [await commitOf(repository, a), await commitOf(repository, b)];
  return await git(repository, ["merge-base", ...commits], {
    explain: () => orShallow(repository, `${a} and ${b} have no commit in common`),
  });
}
