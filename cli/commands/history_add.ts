/** The `history add` command. */
import { ADD_PARAMETERS, type AddOptions, entryOf } from "../../api/history/add.ts";
import { sourceOf } from "../../api/read/source.ts";
import { subjectOf } from "../../core/measure/lanes.ts";
import { within } from "../../core/refusal.ts";
import { few } from "../../core/wording.ts";
import { CannotRun } from "../../host/exit.ts";
import { commitOf, openRepository, orElse } from "../../host/git.ts";
import { inputName, readDocument } from "../../host/input.ts";
import { mayUse } from "../../host/permissions.ts";
import type { Command } from "../command.ts";
import { storeEntries } from "../history_file.ts";
import { warn } from "../output.ts";
import { openSource } from "../sources.ts";

/** The commit that `revision` names in the checkout around us, if there is one and git may be run. */
async function resolved(revision: string): Promise<string | undefined> {
  if (!mayUse({ name: "run" }) || !mayUse({ name: "env" })) return undefined;
  return await openRepository(".").then((it) => commitOf(it, revision)).catch(orElse(undefined));
}

/** A name that git does not know is kept as a label, unless it means nothing outside a checkout. */
async function commitNamed(revision: string): Promise<string> {
  const commit = await resolved(revision);
  if (commit !== undefined || !/^HEAD$|^@$|[~^]/.test(revision)) return commit ?? revision;
  throw new CannotRun(`cannot tell which commit ${revision} is. Run this in a checkout, with -A`);
}

const { history: _, ...parameters } = ADD_PARAMETERS;

export const command: Command<Omit<AddOptions, "history">> = {
  about:
    "Add one run to a history, or start one. FILE is any file that compare reads, or a bundle.",
  operands: [2, 2],
  parameters,
  epilogue:
    `It is safe against crashes and against other writers. The same file for the same commit counts once.

Example:
  deno run -A cli.ts history add history.jsonl results.json`,
  async run([history, path = ""], options): Promise<number> {
    const source = path === "-" ? sourceOf(readDocument(path)) : openSource(path);
    const commit = options.commit && await commitNamed(options.commit);
    const time = options.time ?? new Date().toISOString();
    const { entry, warnings } = within(
      inputName(path),
      () => entryOf(source, { ...options, commit, time }),
    );
    entry.commit ??= await resolved("HEAD");
    const code = storeEntries(
      history!,
      [entry],
      options,
      entry.commit ? ` of ${entry.commit}` : " without a commit",
    );
    const failed = entry.failures.map(subjectOf);
    warn([...warnings, ...failed.length > 0 ? [`Kept as failed: ${few(failed, 5)}.`] : []]);
    return code;
  },
};
