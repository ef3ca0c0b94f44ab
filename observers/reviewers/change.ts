/** Reads a change from git, file by file. The repository is only read. */
import type { Pack } from "../../core/review/pack.ts";
import { isCode } from "../../core/secrets/files.ts";
import { CannotRun } from "../../host/exit.ts";
import { commitOf, git, mergeBase, orElse, type Repository } from "../../host/git.ts";
import { untrackedFiles } from "./untracked.ts";

export type Change = Pick<Pack, "base" | "head" | "files" | "omitted">;

/** Whatever the user's git is set to do, one change gives one diff, and no program of theirs runs. */
const DIFF = [
  ...["-c", "diff.suppressBlankEmpty=false", "diff", "-O/dev/null"],
  ...["--no-ext-diff", "--no-textconv", "--no-color", "--no-relative", "--find-renames"],
  ...["--diff-algorithm=myers", "--indent-heuristic", "--inter-hunk-context=0"],
  ...["--submodule=short", "--ignore-submodules=dirty"],
];
const CONTEXT_LINES = 25;
/** So many lines of context that a diff holds both versions whole. */
export const WHOLE_FILE = 1e9;
const STATUSES = { A: "added", D: "deleted", R: "renamed" } as const;

function read(repository: Repository, ...args: string[]): Promise<string> {
  return git(repository, args, {
    content: true,
    // In a pre-commit hook, the inherited index holds what is about to be committed.
    inherit: true,
    env: { GIT_DIFF_OPTS: "" },
    explain: (complaint) => `git cannot give the diff: ${complaint}`,
  });
}

/** The text of a file in a commit, which is empty if it is not there. */
export function textAt(repository: Repository, commit: string, path: string): Promise<string> {
  return read(repository, "cat-file", "blob", `${commit}:${path}`).catch(
    orElse(""),
  );
}

/** The diff of a text file that an attribute or a stray NUL makes binary, which would hide it from the reviewer. */
async function hiddenText(
  repository: Repository,
  range: string[],
  paths: string[],
  context: number,
): Promise<string[] | undefined> {
  const attribute = await read(repository, "check-attr", "-z", "diff", "--", ...paths);
  const isProgram = paths.some(isCode);
  if (!isProgram && !attribute.includes("\0diff\0unset\0")) return undefined;
  const words = [...DIFF, "--text", `-U${context}`, ...range, "--", ...paths];
  const patch = await read(repository, "--literal-pathspecs", ...words).catch(
    orElse("\ufffd"),
  );
  // UTF-16 has a NUL in every other place, and secrets could not be found in it.
  const unreadable = isProgram ? /\ufffd|(\0.){4}/s : /[\0\ufffd]/;
  return unreadable.test(patch) ? undefined : linesOf(patch);
}

/** A file's hunks, and what git says of its mode and of its being binary. */
function linesOf(patch: string): string[] {
  const all = patch.replace(/\n$/, "").split("\n");
  const first = all.findIndex((line) => line.startsWith("@@"));
  return all.filter((line, at) => (first >= 0 && at >= first) || /^(\w+ mode|Binary)/.test(line));
}

/** The files that `git diff` shows for `range`, which is its last arguments. */
export async function diffOf(
  repository: Repository,
  range: string[],
  context = CONTEXT_LINES,
): Promise<Pick<Change, "files" | "omitted">> {
  const whole = await read(
    repository,
    ...DIFF,
    "--raw",
    "-z",
    `-U${context}`,
    ...range,
    "--",
  );
  const [listing = "", ...rest] = whole.split("\0\0");
  const fields = listing.split("\0").values(), files: Change["files"] = [];
  const patches = `\n${rest.join("\0\0")}`.split("\ndiff --git ").slice(1).values();
  const omitted: Change["omitted"] = [];
  for (const entry of whole === "" ? [] : fields) {
    const letter = entry.split(" ").at(-1)![0]!;
    const from = letter === "R" ? fields.next().value : undefined, path = fields.next().value!;
    if (letter === "U" || entry.startsWith("::")) {
      throw new CannotRun(`${path} has a merge conflict. Resolve it first`);
    }
    // A file that became a link is shown as deleted and then added.
    const shown = [...patches.take(letter === "T" ? 2 : 1)].flatMap(linesOf);
    const lines = shown.some((line) => line.startsWith("Binary"))
      ? await hiddenText(repository, range, [from ?? [], path].flat(), context)
      : shown;
    const status = STATUSES[letter as keyof typeof STATUSES] ?? "modified";
    if (lines === undefined) omitted.push({ path, reason: "binary" });
    else files.push({ path, status, from, diff: lines.map((line) => `${line}\n`).join("") });
  }
  return { files, omitted };
}

/** `A..B`, `A...B` from where they parted, or `REV`, which is `REV...HEAD`. */
export async function committedChange(
  repository: Repository,
  range: string,
  context?: number,
): Promise<Change> {
  const [, from = range, dots, to] = /^(.*?)(\.\.\.?)(.*)$/s.exec(range) ?? [];
  const head = await commitOf(repository, to || "HEAD");
  const base = dots === ".."
    ? await commitOf(repository, from || "HEAD")
    : await mergeBase(repository, from || "HEAD", head);
  return { base, head, ...await diffOf(repository, [base, head], context) };
}

/** What is staged, what is not, or all that the working tree has gained `since` it left a revision. */
export async function uncommittedChange(
  repository: Repository,
  which: "staged" | "unstaged" | { since: string },
  context?: number,
): Promise<Change> {
  const head = typeof which === "string" ? which : "working tree";
  const base = await mergeBase(
    repository,
    typeof which === "string" ? "HEAD" : which.since,
    "HEAD",
  );
  if (head === "staged") {
    return { base, head, ...await diffOf(repository, ["--cached", base], context) };
  }
  const tracked = await diffOf(repository, head === "unstaged" ? [] : [base], context);
  const { files, omitted } = await untrackedFiles(repository);
  return {
    base,
    head,
    files: [...tracked.files, ...files],
    omitted: [...tracked.omitted, ...omitted],
  };
}
